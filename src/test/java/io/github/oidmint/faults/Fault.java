package io.github.oidmint.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.testing.RegistryProxy;
import java.time.Duration;
import java.time.Instant;

/** What can go wrong. */
enum Fault {
    KILL("kill -9"),
    TERMINATE("SIGTERM"),
    PAUSE("pause past the session"),
    PAUSE_BEFORE_COMMIT("pause past the session, just before a commit"),
    BROKER_RESTART("broker restart"),
    BROKER_KILL("broker kill -9"),
    LONG_BROKER_OUTAGE("broker down for 75 s"),
    REGISTRY_ERRORS("registry 503, new schema"),
    REGISTRY_SILENCE("registry silent, new schema");

    /** Past the 60 s after which Kafka's clients give up by default. */
    private static final Duration LONG_OUTAGE = Duration.ofSeconds(75);

    final String label;

    Fault(String label) {
        this.label = label;
    }

    /** The others need instances that are at work. */
    boolean canOverlap() {
        return switch (this) {
            case BROKER_RESTART, BROKER_KILL, REGISTRY_ERRORS, REGISTRY_SILENCE -> true;
            case KILL, TERMINATE, PAUSE, PAUSE_BEFORE_COMMIT, LONG_BROKER_OUTAGE -> false;
        };
    }

    /** Makes the fault and takes its cause away again. Does not wait for recovery. */
    void inflict(Rig rig, Scenario.Step step) {
        Instance victim = rig.instances.get(step.victim());
        switch (this) {
            case KILL -> {
                Moment.IN_TRANSACTION.pause(rig, victim);
                victim.process.close();
                rig.replace(victim);
            }
            case TERMINATE -> {
                Moment.IN_TRANSACTION.pause(rig, victim);
                victim.stop();
                rig.replace(victim);
            }
            case PAUSE -> pausePastSession(rig, victim, Moment.IN_TRANSACTION);
            case PAUSE_BEFORE_COMMIT -> pausePastSession(rig, victim, Moment.BEFORE_COMMIT);
            case BROKER_RESTART -> {
                stopBroker(rig, step, rig.broker::stop);
                rig.broker.start();
            }
            case BROKER_KILL -> {
                stopBroker(rig, step, rig.broker::close);
                rig.broker.start();
            }
            case LONG_BROKER_OUTAGE -> {
                stopBroker(rig, step, rig.broker::close);
                requireLiveButNotReadyUntil(rig, Instant.now().plus(LONG_OUTAGE));
                rig.broker.start();
            }
            case REGISTRY_ERRORS -> failRegistry(rig, 503, step.registryOutage());
            case REGISTRY_SILENCE -> failRegistry(rig, RegistryProxy.NO_ANSWER, step.registryOutage());
        }
    }

    private static void pausePastSession(Rig rig, Instance victim, Moment moment) {
        moment.pause(rig, victim);
        // Its partitions can only flow again under another instance.
        rig.awaitFlow();
        victim.resume();
    }

    private static void stopBroker(Rig rig, Scenario.Step step, Runnable stop) {
        rig.instances.forEach(Instance::outageBegins);
        if (step.overlaps()) {
            stop.run();
        } else {
            Instance victim = rig.instances.get(step.victim());
            Moment.IN_TRANSACTION.pause(rig, victim);
            stop.run();
            victim.resume();
        }
    }

    private static void requireLiveButNotReadyUntil(Rig rig, Instant end) {
        rig.await(
                "no instance to be ready",
                () -> rig.instances.stream()
                        .allMatch(instance -> instance.get("/health/ready").startsWith("503")));
        rig.holdUntil(
                end,
                () -> rig.instances.forEach(instance -> {
                    assertThat(instance.get("/health/live"))
                            .as(instance.process::err)
                            .startsWith("200");
                    assertThat(instance.get("/health/ready"))
                            .as(instance.process::err)
                            .startsWith("503");
                }));
    }

    private static void failRegistry(Rig rig, int answer, Duration atLeast) {
        Instant end = Instant.now().plus(atLeast);
        rig.instances.forEach(Instance::outageBegins);
        rig.proxy.answer(answer);
        rig.documents.changeSchema();
        rig.await(
                "records to wait for the registry",
                () -> rig.instances.stream()
                        .anyMatch(instance -> instance.get("/health/ready").contains("records are waiting")));
        rig.holdUntil(end, () -> {});
        rig.proxy.answer(RegistryProxy.FORWARD);
    }
}
