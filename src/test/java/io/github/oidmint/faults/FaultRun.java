package io.github.oidmint.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.faults.Findings.Finding;
import io.github.oidmint.faults.Scenario.Step;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.GroupAdmin;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;

/** Plays a scenario, then reads every topic from its start and checks it. */
final class FaultRun {
    /** The brokers allow short sessions, and look for expired transactions twice a second, not every ten. */
    private static final List<String> BROKER_SETTINGS = List.of(
            "transaction.abort.timed.out.transaction.cleanup.interval.ms=500",
            "group.min.session.timeout.ms=1000",
            "group.initial.rebalance.delay.ms=0");

    private static final List<String> SETTINGS = List.of(
            "session.timeout.ms=3000",
            "heartbeat.interval.ms=300",
            "transaction.timeout.ms=4000",
            "retry.backoff.max.ms=250",
            // Nine producers that commit ten times a second would keep two cores busy with that alone.
            "commit.interval.ms=750",
            // A new instance takes its share of the map at once, and restores it, not after a minute of warming up.
            "acceptable.recovery.lag=" + Integer.MAX_VALUE);

    /** A guess at how long a fault takes, for as long as there is none to go by. */
    private static final int SECONDS_A_FAULT = 20;

    /** If the records run out before the faults do, more are made at this pace. */
    private static final int SLOWEST_PACE = 600;

    /** A route gets no more while it is so far behind. A longer backlog would look like a route that has not recovered. */
    private static final int LONGEST_BACKLOG = 10_000;

    /** So many records are quickly read. */
    private static final int SHORT_LAG = 20_000;

    /** What can be broken on purpose, to see the checker fail. */
    enum Break {
        /** The routes that have no key map run without transactions. */
        AT_LEAST_ONCE,
        /** Entries are deleted from the map's topic before the first fault. */
        DAMAGED_MAP,
        /** A classic route's reservations are deleted when its offsets are reset. */
        LOST_RESERVATIONS
    }

    /** @param aborted the output records of aborted transactions; with none, the faults proved little */
    record Result(long sent, long passed, long deadLetters, long aborted, Findings findings) {}

    private final Instant start = Instant.now();
    private final Scenario scenario;
    private final List<String> moreSettings;
    private final Set<Break> breaks;
    private final PrintStream out;
    private final Rows rows;

    /** @param moreSettings lines for every instance's settings, which win over the run's own */
    FaultRun(Scenario scenario, List<String> moreSettings, Set<Break> breaks, PrintStream out) {
        this.scenario = scenario;
        this.moreSettings = moreSettings;
        this.breaks = breaks;
        this.out = out;
        this.rows = new Rows("rows", scenario.seed(), Changes.Ids.KEY, 0.1);
    }

    /** Throws if an instance or a route fails, hangs or misreports its health; what is wrong with the records is in the result. */
    Result play(Duration longOutage) throws IOException {
        out.printf(
                Locale.ROOT,
                "Seed %d: %,d records, %d faults, %d standby replica(s), further routes %s, settings %s%n",
                scenario.seed(),
                scenario.records(),
                scenario.steps().size(),
                scenario.standbyReplicas(),
                scenario.extras(),
                moreSettings);
        List<Source> routes = Stream.concat(
                        Stream.of(rows),
                        scenario.extras().stream().sorted().map(extra -> extra.source(scenario.seed())))
                .toList();
        try (Rig rig = new Rig(scenario.seed(), routes, BROKER_SETTINGS)) {
            startWithABrokerDown(rig);
            compactTheMapSoon(rig);
            if (breaks.contains(Break.DAMAGED_MAP)) {
                damageTheMap(rig);
            }
            inflictFaults(rig, new Saboteur(rig, rows, longOutage, breaks.contains(Break.LOST_RESERVATIONS)));
            drain(rig);
            Result result = check(rig);
            print(rig, result);
            return result;
        }
    }

    private void startWithABrokerDown(Rig rig) {
        rig.awaitInSync();
        log(rig, "first start, with a broker down");
        KafkaNode down = rig.brokers.get(Brokers.COUNT);
        down.stop();
        rig.await("the broker to be fenced", () -> rig.brokers.isFenced(down));
        rig.feeder.pace(rig.sources, SLOWEST_PACE);
        rig.deploy(
                Scenario.INSTANCES,
                new Rig.Deployment(
                        Rig.THIS_CHECKOUT,
                        rig.sources,
                        "-Xmx256m " + String.join(" ", KafkaNode.QUICK_START),
                        settings(rig)));
        rig.await(
                "a claim",
                () -> rig.instances.stream()
                        .anyMatch(instance -> instance.node().isPresent()));
        for (String created : List.of(
                "oidmint-nodes", rows.output(), rows.deadLetters(), rows.map(), rows.inner(), rows.reservations())) {
            requireDurable(rig, created);
        }
        down.start();
        log(rig, "claimed");
        rig.awaitFlow();
    }

    /** By the topic's own setting, since the brokers' default is 2 as well. */
    private static void requireDurable(Rig rig, String topic) {
        assertThat(rig.cluster.require(topic).replicationFactor())
                .as("replicas of " + topic)
                .isEqualTo((short) 3);
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        assertThat(ClusterClient.await(rig.cluster
                                .admin()
                                .describeConfigs(List.of(resource))
                                .all())
                        .get(resource)
                        .get("min.insync.replicas"))
                .as("min.insync.replicas of " + topic)
                .returns("2", ConfigEntry::value)
                .returns(ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG, ConfigEntry::source);
    }

    private List<String> settings(Rig rig) {
        List<String> settings = new ArrayList<>(SETTINGS);
        settings.add(Rig.settingOf(rows, "kafka.num.standby.replicas=" + scenario.standbyReplicas()));
        if (breaks.contains(Break.AT_LEAST_ONCE)) {
            rig.sources.stream()
                    .filter(source -> !source.hasKeyIds())
                    .forEach(route -> settings.add(Rig.settingOf(route, "kafka.processing.guarantee=at_least_once")));
        }
        settings.addAll(moreSettings);
        return settings;
    }

    private void compactTheMapSoon(Rig rig) {
        var smallest = new AlterConfigOp(new ConfigEntry("segment.bytes", "1048576"), AlterConfigOp.OpType.SET);
        var map = new ConfigResource(ConfigResource.Type.TOPIC, rows.map());
        ClusterClient.await(rig.cluster
                .admin()
                .incrementalAlterConfigs(Map.of(map, List.of(smallest)))
                .all());
    }

    private void damageTheMap(Rig rig) {
        try (var producer = rig.cluster.producer(Map.of())) {
            IntStream.range(0, rows.count())
                    .mapToObj(rows::document)
                    .filter(input -> input.change() != null)
                    .forEach(input -> {
                        byte[] key = input.change().keyValue().getBytes(UTF_8);
                        var unused = producer.send(
                                new ProducerRecord<>(rows.map(), input.path().inner(), key, null));
                    });
        }
    }

    private void inflictFaults(Rig rig, Saboteur saboteur) {
        rig.feeder.holdBack(route -> rig.reader.isBefore(route, route.count() - LONGEST_BACKLOG));
        Instant first = Instant.now();
        int done = 0;
        for (Step step : scenario.steps()) {
            if (!step.overlaps()) {
                rig.awaitFlow();
            }
            rig.feeder.pace(rig.sources, pace(rig, Duration.between(first, Instant.now()), done++));
            log(rig, step.fault().label + (step.overlaps() ? ", before recovery" : ""));
            saboteur.inflict(step);
        }
        rig.awaitRecovery();
        log(rig, "recovered");
    }

    /** Spreads the records that are left over the faults that are left, by the time that a fault has taken so far. */
    private int pace(Rig rig, Duration spent, int faultsDone) {
        double secondsAFault = (spent.toSeconds() + SECONDS_A_FAULT) / (faultsDone + 1.0);
        int faultsLeft = scenario.steps().size() - faultsDone;
        return (int) Math.max(SLOWEST_PACE, (scenario.records() - rig.sent()) / (secondsAFault * (faultsLeft + 1)));
    }

    private void drain(Rig rig) {
        Future<?> fed = rig.feeder.finishAt(scenario.records());
        rig.await("the last documents to be sent", fed::isDone);
        ClusterClient.await(fed);
        rig.sources.forEach(source -> awaitCommitted(rig, source, source.name));
        awaitCommitted(rig, rows, rows.inner());
        rig.stopInstances();
        rig.reader.close();
        log(rig, "drained");
    }

    /** By reading, since the inner topic may end in transactions' markers and aborted records. */
    private static void awaitCommitted(Rig rig, Source route, String topic) {
        var reader = new TopicReader(rig.cluster, IsolationLevel.READ_COMMITTED);
        for (long left = Long.MAX_VALUE; left > 0; ) {
            long before = left;
            left = rig.awaitValue("more of " + topic + " to be committed", () -> {
                Map<TopicPartition, Long> committed = new GroupAdmin(rig.cluster).committed(route.application());
                Map<TopicPartition, Long> ends = reader.ends(topic);
                long lag = ends.entrySet().stream()
                        .mapToLong(end -> end.getValue() - committed.getOrDefault(end.getKey(), 0L))
                        .sum();
                boolean isDone = lag == 0 || (lag < SHORT_LAG && reader.read(committed, ends, record -> {}) == 0);
                return Optional.of(isDone ? 0 : lag).filter(now -> now < before);
            });
        }
    }

    private Result check(Rig rig) {
        var committed = new TopicReader(rig.cluster, IsolationLevel.READ_COMMITTED);
        var uncommitted = new TopicReader(rig.cluster, IsolationLevel.READ_UNCOMMITTED);
        long written = 0;
        long passed = 0;
        long deadLetters = 0;
        for (Source source : rig.sources) {
            Checker.Ledger ledger = rig.checker.of(source);
            long ofRoute = committed.readAll(source.output(), ledger::output);
            long withAborted = uncommitted.readAll(source.output(), ledger::uncommitted);
            log(
                    rig,
                    String.format(
                            Locale.ROOT,
                            "%s: %,d passed, %,d aborted, %d input partitions",
                            source.name,
                            ofRoute,
                            withAborted - ofRoute,
                            source.partitions()));
            passed += ofRoute;
            written += withAborted;
            deadLetters += committed.readAll(source.deadLetters(), ledger::deadLetter);
        }
        committed.readAll(rows.map(), rig.checker.of(rows)::mapEntry);
        return new Result(rig.sent(), passed, deadLetters, written - passed, rig.checker.finish());
    }

    private void log(Rig rig, String event) {
        long seconds = Duration.between(start, Instant.now()).toSeconds();
        out.printf(Locale.ROOT, "%4d s %,10d sent  %s%n", seconds, rig.sent(), event);
    }

    private void print(Rig rig, Result result) {
        log(rig, "checked");
        out.println();
        print(result.passed(), "passed");
        print(result.deadLetters(), "dead letters");
        print(result.aborted(), "aborted records, which only read_uncommitted readers see");
        print(rig.starts(), "starts of an instance");
        print(rig.longestLog(), "lines in the longest log");
        out.println();
        for (Finding finding : Finding.values()) {
            print(result.findings().count(finding), result.findings().describe(finding));
        }
    }

    private void print(long count, String what) {
        out.printf(Locale.ROOT, "%,10d %s%n", count, what);
    }
}
