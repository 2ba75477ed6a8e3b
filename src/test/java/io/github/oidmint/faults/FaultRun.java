package io.github.oidmint.faults;

import static java.util.stream.Collectors.toMap;

import io.github.oidmint.faults.Checker.Finding;
import io.github.oidmint.faults.Scenario.Step;
import io.github.oidmint.kafka.Cluster;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Plays a scenario, then reads both topics from their start and checks them. */
final class FaultRun {
    /** The broker looks for expired transactions each second, not each ten, and allows short sessions. */
    private static final List<String> BROKER_SETTINGS = List.of(
            "transaction.abort.timed.out.transaction.cleanup.interval.ms=1000", "group.min.session.timeout.ms=1000");

    /** On a slow machine the documents run out before the faults do. More are made then, at this pace. */
    private static final int SLOWEST_PACE = 300;

    /** @param aborted the records of aborted transactions on both topics; with none, the faults proved little */
    record Result(int sent, long passed, long deadLetters, long aborted, Map<Finding, BitSet> findings) {}

    private final Scenario scenario;
    private final Rig rig;
    private final PrintStream out;
    private final Instant start;

    private FaultRun(Scenario scenario, Rig rig, PrintStream out, Instant start) {
        this.scenario = scenario;
        this.rig = rig;
        this.out = out;
        this.start = start;
    }

    /** Throws if an instance exits, hangs or misreports its health; what is wrong with the records is in the result. */
    static Result play(Scenario scenario, PrintStream out) throws IOException {
        out.printf(
                Locale.ROOT,
                "Seed %d: %d instances, %,d documents, %d faults%n",
                scenario.seed(),
                Scenario.INSTANCES,
                scenario.documents(),
                scenario.steps().size());
        Instant start = Instant.now();
        try (Rig rig = new Rig(scenario.seed(), BROKER_SETTINGS)) {
            FaultRun run = new FaultRun(scenario, rig, out, start);
            run.inflictFaults();
            run.drain();
            Result result = run.check();
            run.print(result);
            return result;
        }
    }

    private void inflictFaults() {
        rig.feeder.pace(SLOWEST_PACE);
        rig.startInstances(Scenario.INSTANCES, scenario.javaOptions(), scenario.settings());
        int faultsLeft = scenario.steps().size();
        for (Step step : scenario.steps()) {
            if (!step.overlaps()) {
                rig.awaitRecovery();
            }
            // One fault's worth is kept in hand.
            long secondsLeft = scenario.faultTime().toSeconds() * (faultsLeft + 1);
            faultsLeft--;
            rig.feeder.pace((int) Math.max(SLOWEST_PACE, (scenario.documents() - rig.documents.count()) / secondsLeft));
            log(step.fault().label + (step.overlaps() ? ", before recovery" : ""));
            step.fault().inflict(rig, step);
        }
        rig.awaitRecovery();
        log("recovered");
    }

    private void drain() {
        rig.feeder.finishAt(scenario.documents());
        Map<TopicPartition, Long> ends = ends(Rig.INPUT);
        rig.await("the whole input to be committed", () -> ends.equals(committedOffsets()));
        rig.stopInstances();
    }

    private Result check() {
        List<Document> sent = rig.documents.all();
        Checker checker = new Checker(sent, rig.registry);
        long passed = read(Rig.OUTPUT, "read_committed", checker::output);
        long deadLetters = read(Rig.DEAD_LETTERS, "read_committed", checker::deadLetter);
        long written = read(Rig.OUTPUT, "read_uncommitted", record -> {})
                + read(Rig.DEAD_LETTERS, "read_uncommitted", record -> {});
        return new Result(
                sent.size(), passed, deadLetters, written - passed - deadLetters, checker.finish(rig.reader.finish()));
    }

    /** Reads a topic to its very end, and counts the records. */
    private long read(String topic, String isolation, Consumer<ConsumerRecord<byte[], byte[]>> reader) {
        Map<TopicPartition, Long> ends = ends(topic);
        AtomicLong count = new AtomicLong();
        try (var consumer = rig.cluster.consumer(Map.of("isolation.level", isolation, "max.poll.records", 100_000))) {
            consumer.assign(ends.keySet());
            rig.await("the end of " + topic, () -> {
                consumer.poll(Duration.ofMillis(100)).forEach(reader.andThen(record -> count.incrementAndGet()));
                return ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
            });
        }
        return count.get();
    }

    private Map<TopicPartition, Long> ends(String topic) {
        Map<TopicPartition, OffsetSpec> request =
                Rig.partitions(topic).stream().collect(toMap(key -> key, key -> OffsetSpec.latest()));
        return Cluster.await(rig.cluster.admin().listOffsets(request).all()).entrySet().stream()
                .collect(toMap(Map.Entry::getKey, end -> end.getValue().offset()));
    }

    private Map<TopicPartition, Long> committedOffsets() {
        var offsets = rig.cluster.admin().listConsumerGroupOffsets(Rig.APPLICATION);
        return Cluster.await(offsets.partitionsToOffsetAndMetadata()).entrySet().stream()
                .collect(toMap(Map.Entry::getKey, commit -> commit.getValue().offset()));
    }

    private void log(String event) {
        long seconds = Duration.between(start, Instant.now()).toSeconds();
        out.printf(Locale.ROOT, "%4d s %,10d sent  %s%n", seconds, rig.documents.count(), event);
    }

    private void print(Result result) {
        log("checked");
        out.println();
        print(result.passed(), "given ids");
        print(result.deadLetters(), "dead letters");
        print(result.aborted(), "aborted records, which readers of committed records skip");
        print(rig.starts(), "starts of an instance");
        print(rig.longestLog(), "lines in the longest log");
        out.println();
        for (Finding finding : Finding.values()) {
            BitSet numbers = result.findings().getOrDefault(finding, new BitSet());
            print(
                    numbers.cardinality(),
                    finding.label + (numbers.isEmpty() ? "" : "; first: " + numbers.nextSetBit(0)));
        }
    }

    private void print(long count, String what) {
        out.printf(Locale.ROOT, "%,10d %s%n", count, what);
    }
}
