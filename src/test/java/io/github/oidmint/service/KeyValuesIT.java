package io.github.oidmint.service;

import static io.github.oidmint.testing.TestCluster.cluster;
import static io.github.oidmint.testing.TestCluster.header;
import static io.github.oidmint.testing.TestCluster.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.oidmint.cli.Cli;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.testing.Replays;
import io.github.oidmint.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A key is its value, wherever it sits and however it is spelled. */
class KeyValuesIT {
    private static final int KEYS = 300;

    @TempDir
    private Path state;

    private final Pipeline pipeline = Pipeline.withPartitions(3);
    private final String application = "oidmint-" + pipeline.input() + "-" + pipeline.output();

    private Cli run(String ids, String... more) {
        return pipeline.run(Stream.concat(
                        Stream.of("--ids", ids, "--output-key", "mongodb", "--command-property", "state.dir=" + state),
                        Stream.of(more))
                .toArray(String[]::new));
    }

    /** With no partition, Java's partitioner chooses. */
    private ProducerRecord<byte[], byte[]> record(Integer partition, String key, String value) {
        return new ProducerRecord<>(
                pipeline.input(),
                partition,
                key == null ? null : key.getBytes(UTF_8),
                value == null ? null : value.getBytes(UTF_8));
    }

    /** What a store holds that upserts and deletes by the output's key, once so many records have come. */
    private Map<String, String> store(int records) {
        Map<String, String> documents = new HashMap<>();
        read(pipeline.output(), records)
                .forEach(record -> documents.compute(
                        new String(record.key(), UTF_8),
                        (id, before) -> record.value() == null ? null : TestCluster.text(record)));
        return documents;
    }

    @ParameterizedTest
    @ValueSource(strings = {"key", "hash"})
    void eachKeyIsOneDocumentThroughAnotherPartitionerOtherSpellingsAndNewPartitions(String ids) {
        Set<String> first;
        try (Cli run = run(ids);
                Producer<byte[], byte[]> open = cluster().producer(Map.of("transactional.id", application))) {
            TestCluster.send(IntStream.range(0, KEYS).mapToObj(n -> record(null, "{\"a\":" + n + ",\"b\":2}", "{}")));
            first = store(KEYS).keySet();

            open.initTransactions();
            open.beginTransaction();
            IntStream.range(0, KEYS)
                    .mapToObj(n -> open.send(record(n % 3, "{\"b\": 2, \"a\": " + n + "}", "{}")))
                    .toList()
                    .forEach(ClusterClient::await);
            TestCluster.addPartitions(pipeline.input(), 5);
            open.commitTransaction();
            TestCluster.send(IntStream.range(0, KEYS)
                    .mapToObj(n -> record(
                            4, "{\"schema\":{\"type\":\"struct\"},\"payload\":{\"a\":" + n + ",\"b\":2}}", "{}")));
            store(3 * KEYS);
        }
        TestCluster.addPartitions(pipeline.input(), 7);
        TestCluster.send(IntStream.range(0, KEYS).mapToObj(n -> record(null, "{\"a\":" + n + ",\"b\":2}", "{}")));

        try (Cli run = run(ids)) {
            assertThat(store(4 * KEYS).keySet()).hasSize(KEYS).isEqualTo(first);
        }
        assertThat(read(pipeline.output()))
                .hasSize(4 * KEYS)
                .allSatisfy(
                        record -> assertThat(record.headers()).map(Header::key).containsExactly("oidmint.key"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"key", "hash"})
    void deadLettersNameTheInputAndTheFirstKeyDecidesOnce(String ids) {
        TestCluster.send(Stream.of(
                record(2, "", "{}"),
                record(2, "null", "{}"),
                record(2, "{\"schema\":null,\"payload\":null}", "{}"),
                record(2, "{ \"id\": 7 }", "bad")));

        try (Cli run = run(ids)) {
            assertThat(read(pipeline.deadLetters(), 4))
                    .allMatch(letter -> letter.partition() == 2 && header(letter, "oidmint.origin") == null)
                    .map(letter -> String.join(
                            " ",
                            new String(letter.key(), UTF_8),
                            header(letter, "oidmint.error.reason"),
                            header(letter, "__streams.errors.topic"),
                            header(letter, "__streams.errors.partition"),
                            header(letter, "__streams.errors.offset")))
                    .endsWith("{ \"id\": 7 } malformed " + pipeline.input() + " 2 3")
                    .filteredOn(line -> line.contains("no-key"))
                    .hasSize(3);
        }

        assertThat(run(ids, "--key-format", "bytes").awaitExit().err()).contains("has run with --key-format json");
    }

    @Test
    void aRowWithItsOwnIdOutlivesAChangeOfItsKeyInEitherOrderAlsoAfterARestore() throws IOException {
        IntFunction<String> row = n -> "{\"_id\":\"%024x\"}".formatted(n + 1);
        TestCluster.send(IntStream.range(0, 40).mapToObj(n -> record(null, "old-" + n, row.apply(n))));
        try (Cli run = run("key")) {
            store(40);
        }
        Utils.delete(state.resolve("0").toFile());

        try (Cli run = run("key")) {
            TestCluster.send(IntStream.range(0, 20).mapToObj(n -> record(null, "new-" + n, row.apply(n))));
            store(60);
            TestCluster.send(IntStream.range(0, 40).mapToObj(n -> {
                var delete = record(null, "old-" + n, null);
                delete.headers().add("__debezium.newkey", new byte[1]);
                return delete;
            }));
            await().atMost(TestCluster.PATIENCE)
                    .until(() -> read(application + "-ids-changelog").size() == 100);
            TestCluster.send(IntStream.range(20, 40).mapToObj(n -> record(null, "new-" + n, row.apply(n))));

            assertThat(store(80)).hasSize(40);
        }
    }

    @ParameterizedTest
    @CsvSource({"key, false", "hash, true"})
    void aResetOverInsertDeleteInsertLeavesOneDocument(String ids, boolean keepsItsId) {
        // One partition, so that the output is read in order.
        TestCluster.createTopic(pipeline.output(), 1, Map.of());
        TestCluster.send(Stream.of(record(0, "k", "{}"), record(0, "k", null), record(0, "k", "{}")));
        Set<String> first;
        try (Cli run = run(ids)) {
            first = store(3).keySet();
        }

        Replays.resetOffsets(application, pipeline.input());

        try (Cli run = run(ids)) {
            assertThat(store(6).keySet()).singleElement().matches(now -> first.contains(now) == keepsItsId);
        }
    }

    @Test
    void theFirstKeysShapeHoldsAfterARestartUntilMixedKeysAreAccepted() {
        String key = "{\"schema\":{\"type\":\"struct\",\"fields\":[{\"field\":\"%1$s\"}]},\"payload\":{\"%1$s\":7}}";
        TestCluster.send(Stream.of(record(0, key.formatted("a"), "{}")));
        try (Cli run = run("key", "--key-format", "json")) {
            store(1);
        }

        TestCluster.send(Stream.of(record(0, key.formatted("b"), "{}"), record(0, key.formatted("a"), "{}")));
        try (Cli run = run("key")) {
            assertThat(store(2)).hasSize(1);
            assertThat(header(read(pipeline.deadLetters(), 1).get(0), "oidmint.error.reason"))
                    .isEqualTo("wrong-format");
        }

        TestCluster.send(Stream.of(record(0, key.formatted("b"), "{}")));
        try (Cli run = run("key", "--accept-mixed-keys")) {
            assertThat(store(3)).hasSize(2);
        }
    }

    @Test
    void theInnerTopicLosesWhatWasRead() {
        String inner = application + "-by-key";
        TestCluster.send(Stream.of(record(1, "k", "{}")));
        try (Cli run = run("key")) {
            store(1);
            await().atMost(TestCluster.PATIENCE).until(() -> read(inner).isEmpty());
        }
    }

    @Test
    void recordsThatWaitInTheInnerTopicCountTowardsTheLimitOfDeadLetters() {
        TestCluster.send(Stream.of(record(0, "k", "{}")));
        try (Cli run = run("key", "--stop-after-dead-letters", "2")) {
            store(1);
            TestCluster.send(Stream.of(record(0, "k", "bad"), record(0, "k", "bad"), record(0, "k", "bad")));

            assertThat(run.awaitExit().err()).contains("2 record(s) in a row have failed");
        }

        assertThat(run("key", "--stop-after-dead-letters", "2").awaitExit().err())
                .contains("would all fail, the one in " + application + "-by-key");
    }
}
