package io.github.oidmint.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.faults.Scenario.Step;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.GroupAdmin;
import io.github.oidmint.kafka.TopicAdmin;
import io.github.oidmint.testing.RegistryProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;

/**
 * Makes a fault, takes its cause away again, and does not wait for recovery.
 *
 * @param aim the route whose transactions the signals are timed by
 * @param longOutage the least that {@link Fault#LONG_OUTAGE} lasts
 * @param losesReservations whether {@link Fault#RESET_OFFSETS} deletes them, to see the checker fail
 */
record Saboteur(Rig rig, Rows aim, Duration longOutage, boolean losesReservations) {
    /** How far back a reset goes in each partition. */
    private static final int REPLAYED = 5000;

    /** One batch in half a second, so that even a small map's restore can be caught. */
    private static final List<String> SLOW_RESTORE = List.of(
            "restore.consumer.max.partition.fetch.bytes=1",
            "restore.consumer.fetch.min.bytes=1000000",
            "restore.consumer.fetch.max.wait.ms=500");

    void inflict(Step step) {
        switch (step.fault()) {
            case KILL -> rig.replace(killed(step), List.of());
            case TERMINATE -> rig.replace(stopped(step), List.of());
            case PAUSE -> pausePastSession(step, Moment.IN_TRANSACTION);
            case PAUSE_BEFORE_COMMIT -> pausePastSession(step, Moment.BEFORE_COMMIT);
            case LOST_DISK -> rig.replace(withoutDisk(killed(step)), List.of());
            case KILL_IN_RESTORE -> killInRestore(rig.replace(withoutDisk(killed(step)), SLOW_RESTORE));
            case RESIZE -> resize(step);
            case CUT_OFF -> cutOff(step);
            case LOST_REPLY -> loseReply(step);
            case ADD_PARTITIONS -> addPartitions();
            case RESET_OFFSETS -> resetOffsets();
            case RESERVATIONS_LEADER_KILL -> killBroker(step, Moment.IN_TRANSACTION, any -> leaderOfReservations(step));
            case CONTROLLER_RESTART -> restartController();
            case LEADER_KILL -> killBroker(step, Moment.IN_TRANSACTION, this::leaderOfOutput);
            case COORDINATOR_KILL -> killBroker(step, Moment.BEFORE_COMMIT, TransactionDescription::coordinatorId);
            case BROKER_RESTART -> restart(step.among(rig.brokers.all()));
            case ROLLING_RESTART -> rig.brokers.all().forEach(this::restart);
            case BROKER_PAUSE -> pause(step.among(rig.brokers.all()));
            case TOO_FEW_REPLICAS -> leaveOneBroker(step, () -> {});
            case LONG_OUTAGE -> {
                rig.awaitRecovery();
                leaveOneBroker(step, this::requireLiveButNotReady);
            }
            case REGISTRY_ERRORS -> failRegistry(step, 503);
            case REGISTRY_SILENCE -> failRegistry(step, RegistryProxy.NO_ANSWER);
        }
    }

    /** One of the instances that have begun to work. */
    private Instance victim(Step step) {
        return step.among(rig.awaitValue(
                "an instance at work",
                () -> Optional.of(rig.instances.stream()
                                .filter(instance -> rig.reader.isServedBy(rig.posts, instance))
                                .toList())
                        .filter(working -> !working.isEmpty())));
    }

    private Instance paused(Step step, Moment moment) {
        Instance victim = victim(step);
        moment.pause(rig, victim, aim);
        return victim;
    }

    private Instance killed(Step step) {
        Instance victim = paused(step, Moment.IN_TRANSACTION);
        victim.kill();
        return victim;
    }

    private Instance stopped(Step step) {
        Instance victim = paused(step, Moment.IN_TRANSACTION);
        victim.stop();
        return victim;
    }

    private void pausePastSession(Step step, Moment moment) {
        Instance victim = paused(step, moment);
        // Its partitions can only flow again under another instance.
        rig.awaitFlow();
        victim.resume();
    }

    private static Instance withoutDisk(Instance ended) {
        try {
            Utils.delete(ended.disk.toFile());
            return ended;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void killInRestore(Instance restoring) {
        rig.await("a restore", () -> {
            String log = restoring.process.err();
            return log.lastIndexOf("Restoring the key map") > log.lastIndexOf("Restored the key map");
        });
        restoring.kill();
        rig.replace(restoring, List.of());
    }

    private void resize(Step step) {
        if (rig.instances.size() < Scenario.INSTANCES) {
            rig.addInstance();
        } else {
            rig.instances.remove(stopped(step));
        }
    }

    /** The instance behind the proxy, once it is at work. */
    private Instance proxied() {
        if (rig.instances.stream().noneMatch(instance -> instance.isProxied)) {
            rig.addInstance();
        }
        return rig.awaitValue(
                "the instance behind the proxy to be at work",
                () -> rig.instances.stream()
                        .filter(instance ->
                                instance.isProxied && rig.reader.isServedBy(rig.posts, instance) && instance.isReady())
                        .findAny());
    }

    /** Unlike a paused instance, it goes on with what it has fetched, and its time-outs run. */
    private void cutOff(Step step) {
        Instance victim = proxied();
        step.among(List.of(Moment.values())).pause(rig, victim, aim);
        rig.brokers.proxy.cut();
        victim.resume();
        rig.awaitFlow();
        assertThat(victim.get("/health/live")).as(victim.process::err).startsWith("200");
        rig.brokers.proxy.mend();
    }

    private void loseReply(Step step) {
        proxied();
        rig.await("a reply to be lost", rig.brokers.proxy.loseReplyToReservation(step.choice() % 2 == 0)::isDone);
    }

    /** Not to the posts, whose keys would then move to other partitions of the output. */
    private void addPartitions() {
        rig.awaitInSync();
        for (Source source : rig.sources) {
            if (!source.equals(rig.posts)) {
                new TopicAdmin(rig.cluster).grow(source.name, source.partitions() + 1);
                source.addPartition();
            }
        }
        rig.awaitFlow();
    }

    /** Not those of key ids, where a replayed delete rightly ends an id. Kafka takes a reset only from an empty group. */
    private void resetOffsets() {
        rig.awaitInSync();
        rig.awaitRecovery();
        rig.whileAllAreStopped(() -> {
            rig.sources.stream().filter(source -> !source.hasKeyIds()).forEach(this::rewind);
            if (losesReservations) {
                ClusterClient.await(rig.cluster
                        .admin()
                        .deleteTopics(List.of(rig.posts.reservations()))
                        .all());
            }
        });
    }

    private void rewind(Source source) {
        String group = source.application();
        rig.await("the group to be empty", () -> !new GroupAdmin(rig.cluster).hasMembers(group));
        Map<TopicPartition, Long> committed = new HashMap<>();
        Map<TopicPartition, Long> earlier = new HashMap<>();
        Map<TopicPartition, OffsetAndMetadata> reset = new HashMap<>();
        ClusterClient.await(rig.cluster
                        .admin()
                        .listConsumerGroupOffsets(group, new ListConsumerGroupOffsetsOptions().requireStable(true))
                        .partitionsToOffsetAndMetadata())
                .forEach((partition, commit) -> {
                    committed.put(partition, commit.offset());
                    earlier.put(partition, Math.max(0, commit.offset() - REPLAYED));
                    reset.put(partition, new OffsetAndMetadata(earlier.get(partition)));
                });
        long replayed = new TopicReader(rig.cluster, IsolationLevel.READ_COMMITTED)
                .read(earlier, committed, rig.checker.of(source)::replayed);
        assertThat(replayed).as("records of %s to read again", source.name).isPositive();
        ClusterClient.await(
                rig.cluster.admin().alterConsumerGroupOffsets(group, reset).all());
    }

    private void restartController() {
        rig.awaitInSync();
        KafkaNode controller = rig.brokers.controller();
        controller.close();
        controller.start();
        rig.await("the controller", controller::hasStarted);
    }

    private int leaderOfReservations(Step step) {
        return step.among(rig.brokers
                        .partitions(List.of(rig.posts.reservations(), aim.reservations()))
                        .toList())
                .leader()
                .id();
    }

    private void killBroker(Step step, Moment moment, Function<TransactionDescription, Integer> which) {
        rig.awaitInSync();
        Instance victim = victim(step);
        KafkaNode broker = rig.brokers.get(which.apply(moment.pause(rig, victim, aim)));
        broker.close();
        victim.resume();
        broker.start();
        rig.await("the broker to be fenced", () -> broker.hasStarted() || rig.brokers.isFenced(broker));
    }

    private int leaderOfOutput(TransactionDescription transaction) {
        return rig.brokers
                .partitions(List.of(aim.output()))
                .filter(info ->
                        transaction.topicPartitions().contains(new TopicPartition(aim.output(), info.partition())))
                .findFirst()
                .orElseThrow()
                .leader()
                .id();
    }

    private void restart(KafkaNode broker) {
        rig.awaitInSync();
        broker.stop();
        broker.start();
    }

    /** It wakes in the belief that it still leads and coordinates. */
    private void pause(KafkaNode broker) {
        rig.awaitInSync();
        broker.signal("STOP");
        rig.await("the broker to be fenced", () -> rig.brokers.isFenced(broker));
        broker.signal("CONT");
    }

    private void leaveOneBroker(Step step, Runnable meanwhile) {
        rig.awaitInSync();
        List<KafkaNode> two = new ArrayList<>(rig.brokers.all());
        two.remove(step.among(two));
        rig.outage(() -> {
            two.forEach(KafkaNode::close);
            rig.await(
                    "one replica in sync",
                    () -> rig.brokers
                            .partitions(List.of(aim.output()))
                            .allMatch(partition -> partition.isr().size() == 1));
            meanwhile.run();
            two.forEach(KafkaNode::start);
            rig.awaitInSync();
        });
    }

    private void requireLiveButNotReady() {
        Instant end = Instant.now().plus(longOutage);
        Runnable check = () -> rig.instances.forEach(instance -> {
            assertThat(instance.get("/health/live")).as(instance.process::err).startsWith("200");
            assertThat(instance.get("/health/ready")).as(instance.process::err).startsWith("503");
        });
        rig.await(
                "no instance to be ready",
                () -> rig.instances.stream()
                        .allMatch(instance -> instance.get("/health/ready").contains("unavailable")));
        check.run();
        rig.holdUntil(end, check);
    }

    private void failRegistry(Step step, int answer) {
        // One that is only starting would exit, and not wait.
        victim(step);
        Instant end = Instant.now().plus(step.registryOutage());
        rig.outage(() -> {
            rig.proxy.answer(answer);
            rig.posts.changeSchema();
            rig.await(
                    "records to wait for the registry",
                    () -> rig.instances.stream()
                            .anyMatch(instance -> instance.get("/health/ready").contains("records are waiting")));
            rig.holdUntil(end, () -> {});
            rig.proxy.answer(RegistryProxy.FORWARD);
        });
    }
}
