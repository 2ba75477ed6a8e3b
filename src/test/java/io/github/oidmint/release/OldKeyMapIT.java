package io.github.oidmint.release;

import static io.github.oidmint.testing.TestCluster.PATIENCE;
import static io.github.oidmint.testing.TestCluster.cluster;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.oidmint.cli.Cli;
import io.github.oidmint.kafka.GroupAdmin;
import io.github.oidmint.streams.setup.KeyMapTopic;
import io.github.oidmint.streams.setup.RouteLog;
import io.github.oidmint.streams.setup.RouteRecord;
import io.github.oidmint.testing.OidmintProcess;
import io.github.oidmint.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A key map that the real release 0.2.0 has written passes to today's code. */
@Tag("release")
class OldKeyMapIT {
    /** With their padding, enough for several transactions. */
    private static final int ROWS = 3000;

    private static final String PADDING = "x".repeat(3000);

    @TempDir
    private Path folder;

    private final String input = TestCluster.newTopic(3);
    private final String output = input + "-out";
    private final String application = "oidmint-" + input + "-" + output;
    private final String map = KeyMapTopic.name(application);
    private final long began = System.currentTimeMillis();
    private int sent;

    @Test
    void keysKeepTheirIdsThroughAMigrationThatIsKilledTwiceAndEndedByTwoInstances() throws IOException {
        Map<String, String> before;
        try (OidmintProcess old = Release.since("0.2.0").get(0).start(command("run"))) {
            send(Stream.of(
                    record(null, 0, "plain", "plain"),
                    record(null, 0, "é", "accent"),
                    record(away("elsewhere"), 0, "elsewhere", "elsewhere"),
                    record(null, 0, "{ \"id\": 7 }", "spaced"),
                    record(null, 0, "split", "stale split"),
                    record(away("split"), 1, "split", "split"),
                    record(null, 0, envelope("int32", "{\"id\":8}"), "stale altered"),
                    record(null, 1, envelope("int64", "{\"id\":8}"), "altered"),
                    record(null, 0, "deleted", "deleted"),
                    record(null, 0, "deleted", null)));
            send(IntStream.range(0, ROWS).mapToObj(n -> record(null, 0, envelope("int32", row(n)), "row " + n)));
            before = ids();
            assertThat(before.values()).doesNotHaveDuplicates();

            assertThat(Cli.start(command("run")).awaitExit().err()).contains("has members of an older release");
            assertThat(old.stop()).isZero();
        }
        await().atMost(PATIENCE).until(() -> !new GroupAdmin(cluster()).hasMembers(application));
        assertThat(Cli.start(command("keys", "export")).awaitExit().err()).contains("Let 'oidmint run' migrate it");

        long oldEnd = end(IsolationLevel.READ_UNCOMMITTED);
        String log = killWhen(() -> end(IsolationLevel.READ_UNCOMMITTED) > oldEnd);
        long firstEnd = end(IsolationLevel.READ_UNCOMMITTED);
        log += killWhen(() -> end(IsolationLevel.READ_COMMITTED) > firstEnd + ROWS / 2);
        assertThat(log)
                .contains(
                        before.get("stale split") + " is a stale copy of " + before.get("split"),
                        before.get("stale altered") + " is a stale copy of " + before.get("altered"));

        send(Stream.of(
                record(0, 2, "plain", "plain"),
                record(1, 2, "é", "accent"),
                record(null, 2, "elsewhere", "elsewhere"),
                record(null, 2, "{\"id\":7}", "spaced"),
                record(null, 2, "split", "split"),
                record(null, 2, envelope("int32", "{\"id\":8}"), "altered"),
                record(null, 2, "deleted", "back")));
        send(IntStream.range(0, ROWS).mapToObj(n -> record(null, 2, row(n), "row " + n)));
        // One of the two finds the old release's copy of the map.
        try (Cli one = Cli.start(command("run"));
                Cli other = Cli.start(command("run"))) {
            Map<String, String> after = ids();
            assertThat(after.remove("back")).isNotNull().isNotIn(before.values());
            assertThat(after).isEqualTo(before);
            assertThat(List.of(one, other))
                    .allSatisfy(run -> assertThat(run.isRunning()).as(run::err).isTrue());
        }
        assertThat(Cli.start(command("keys", "export")).awaitExit().out()).hasLineCount(ROWS + 7);
    }

    /** Returns what the instance has logged. */
    private String killWhen(BooleanSupplier condition) {
        // Small requests, one at a time, keep the migration going for long enough.
        List<String> slowly = new ArrayList<>(command("run"));
        slowly.addAll(List.of(
                "--command-property=producer.max.request.size=8000",
                "--command-property=producer.max.in.flight.requests.per.connection=1"));
        OidmintProcess run = OidmintProcess.start(Map.of(), slowly);
        try (run) {
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(5))
                    .until(() -> !run.isAlive() || condition.getAsBoolean());
        }
        assertThat(new RouteLog(cluster(), application).read().map(RouteRecord::map))
                .as(run::err)
                .contains(RouteRecord.MapState.MIGRATING);
        return run.err();
    }

    private long end(IsolationLevel isolation) {
        return cluster()
                .offsets(cluster().require(map).topicPartitions(), OffsetSpec.latest(), isolation)
                .values()
                .stream()
                .mapToLong(end -> end)
                .sum();
    }

    private List<String> command(String... verb) {
        return Stream.concat(
                        Stream.of(verb),
                        Stream.of(
                                "--bootstrap-server=" + TestCluster.address(),
                                "--input-topic=" + input,
                                "--output-topic=" + output,
                                "--format=json",
                                "--ids=key",
                                "--command-property=state.dir=" + folder))
                .toList();
    }

    /** The id of each name's documents, once all have come. Fails if a name has two. */
    private Map<String, String> ids() {
        return TestCluster.read(output, sent).stream()
                .filter(record -> record.value() != null)
                .map(record -> BsonDocument.parse(TestCluster.text(record)))
                .collect(toMap(
                        document -> document.getString("name").getValue(),
                        document -> document.getObjectId("_id").getValue().toHexString(),
                        (one, other) -> {
                            assertThat(other).isEqualTo(one);
                            return one;
                        }));
    }

    private ProducerRecord<byte[], byte[]> record(Integer partition, long afterMs, String key, String name) {
        byte[] value = name == null ? null : ("{\"name\":\"" + name + "\"}").getBytes(UTF_8);
        return new ProducerRecord<>(input, partition, began + afterMs, key.getBytes(UTF_8), value);
    }

    private void send(Stream<ProducerRecord<byte[], byte[]>> records) {
        List<ProducerRecord<byte[], byte[]>> all = records.toList();
        TestCluster.send(all.stream());
        sent += all.size();
    }

    private static int away(String key) {
        return (KeyMapTopic.partitionOf(key.getBytes(UTF_8), 3) + 1) % 3;
    }

    private static String row(int number) {
        return "{\"n\":" + number + ",\"pad\":\"" + PADDING + "\"}";
    }

    private static String envelope(String type, String payload) {
        return "{\"schema\":{\"type\":\"struct\",\"fields\":[{\"type\":\"%s\"}]},\"payload\":%s}"
                .formatted(type, payload);
    }
}
