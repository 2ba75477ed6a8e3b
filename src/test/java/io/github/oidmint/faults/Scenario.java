package io.github.oidmint.faults;

import static io.github.oidmint.faults.Fault.BROKER_KILL;
import static io.github.oidmint.faults.Fault.BROKER_RESTART;
import static io.github.oidmint.faults.Fault.KILL;
import static io.github.oidmint.faults.Fault.LONG_BROKER_OUTAGE;
import static io.github.oidmint.faults.Fault.PAUSE;
import static io.github.oidmint.faults.Fault.PAUSE_BEFORE_COMMIT;
import static io.github.oidmint.faults.Fault.REGISTRY_ERRORS;
import static io.github.oidmint.faults.Fault.REGISTRY_SILENCE;
import static io.github.oidmint.faults.Fault.TERMINATE;
import static java.util.Collections.nCopies;

import io.github.oidmint.testing.OidmintProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * All that a seed decides about a run.
 *
 * @param settings the instances' Kafka settings, as {@code key=value}
 * @param faultTime about how long a fault takes with its recovery; it spreads the documents over the run
 */
record Scenario(
        long seed, int documents, List<Step> steps, String javaOptions, List<String> settings, Duration faultTime) {
    static final int INSTANCES = 3;
    static final String AT_LEAST_ONCE = "processing.guarantee=at_least_once";

    /** Nothing but the heap, so the JVM runs as it does for users. */
    static final String USUAL_JAVA_OPTIONS = "-Xmx256m";

    /**
     * @param victim the instance that is hit, or that has a transaction open when the broker goes
     * @param overlaps whether it comes before the recovery from the fault before it
     * @param registryOutage the least that the registry stays down, if it is hit
     */
    record Step(Fault fault, int victim, boolean overlaps, Duration registryOutage) {}

    static Scenario full(long seed) {
        List<Fault> faults = Stream.of(
                        nCopies(5, KILL),
                        nCopies(3, TERMINATE),
                        nCopies(2, PAUSE),
                        nCopies(2, PAUSE_BEFORE_COMMIT),
                        nCopies(2, BROKER_RESTART),
                        nCopies(2, BROKER_KILL),
                        nCopies(2, REGISTRY_ERRORS),
                        List.of(REGISTRY_SILENCE, LONG_BROKER_OUTAGE))
                .flatMap(List::stream)
                .toList();
        // Registry outages fall on both sides of the 10 s that a transaction may last.
        return new Scenario(
                seed, 1_000_000, shuffle(faults, seed, 15), USUAL_JAVA_OPTIONS, List.of(), Duration.ofSeconds(11));
    }

    static Scenario brief(long seed) {
        return new Scenario(
                seed,
                100_000,
                shuffle(List.of(KILL, KILL, TERMINATE, PAUSE_BEFORE_COMMIT, BROKER_KILL, REGISTRY_ERRORS), seed, 2),
                OidmintProcess.JAVA_OPTS,
                List.of("session.timeout.ms=3000", "heartbeat.interval.ms=300", "transaction.timeout.ms=4000"),
                Duration.ofSeconds(6));
    }

    Scenario atLeastOnce() {
        List<String> weaker =
                Stream.concat(settings.stream(), Stream.of(AT_LEAST_ONCE)).toList();
        return new Scenario(seed, documents, steps, javaOptions, weaker, faultTime);
    }

    private static List<Step> shuffle(List<Fault> faults, long seed, int longestRegistryOutageSeconds) {
        Random random = new Random(seed);
        List<Fault> order = new ArrayList<>(faults);
        Collections.shuffle(order, random);
        List<Step> steps = new ArrayList<>();
        for (Fault fault : order) {
            steps.add(new Step(
                    fault,
                    random.nextInt(INSTANCES),
                    random.nextBoolean() && fault.canOverlap() && !steps.isEmpty(),
                    Duration.ofSeconds(1 + random.nextInt(longestRegistryOutageSeconds))));
        }
        return steps;
    }
}
