package io.github.oidmint.service;

import static io.github.oidmint.testing.TestCluster.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.oidmint.cli.Cli;
import io.github.oidmint.format.confluent.Framing;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.GroupAdmin;
import io.github.oidmint.registry.HttpSchemaRegistry;
import io.github.oidmint.registry.RegistrySchema;
import io.github.oidmint.testing.OidmintProcess;
import io.github.oidmint.testing.TestCluster;
import io.github.oidmint.tools.deadletters.Backlog;
import io.github.oidmint.tools.deadletters.ReasonCounts;
import io.github.oidmint.tools.files.RecordPrinter;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The verbs under {@code dead-letters}, on letters that a real route has written wherever one can. */
@Order(2)
class DeadLettersIT {
    private static final String BAD_ID = "{\"_id\":7,\"v\":\"%s\"}";

    @Test
    void listsThenResendsEachLetterOnceWithItsKeyHeadersAndPartition() {
        Pipeline pipeline = Pipeline.withPartitions(2);
        TestCluster.createTopic(pipeline.output(), 2, Map.of("max.message.bytes", "1500"));
        TestCluster.createTopic(pipeline.deadLetters(), 2, Map.of("max.message.bytes", "4000"));
        long time =
                Instant.now().minusSeconds(3600).truncatedTo(ChronoUnit.SECONDS).toEpochMilli();
        List<String> large = List.of(padded(2000), padded(9000));
        TestCluster.send(Stream.of(
                new ProducerRecord<>(
                        pipeline.input(),
                        1,
                        time + 1000,
                        bytes("k"),
                        bytes(large.get(0)),
                        List.of(header("trace", "t"))),
                new ProducerRecord<>(
                        pipeline.input(), 1, time, bytes("k"), bytes(large.get(1)), List.of(header("trace", "t"))),
                new ProducerRecord<>(pipeline.input(), 0, time, null, bytes("no JSON"))));
        List<ConsumerRecord<byte[], byte[]>> written = makeLetters(pipeline, 3);
        assertThat(written)
                .filteredOn(letter -> TestCluster.header(letter, "oidmint.error.truncated") != null)
                .hasSize(1);
        assertThat(written).allMatch(letter -> TestCluster.header(letter, "oidmint.error.ids") == null);

        LongSummaryStatistics failed = written.stream()
                .filter(letter -> letter.partition() == 1)
                .mapToLong(ConsumerRecord::timestamp)
                .summaryStatistics();
        assertThat(letters(pipeline, "list", "--json").out().lines())
                .hasSize(2)
                .first()
                .asString()
                .startsWith(
                        "{\"reason\":\"too-large\",\"topic\":\"%s\",\"count\":2,\"first\":\"%s\",\"last\":\"%s\",\"message\":\"The output record"
                                .formatted(
                                        pipeline.input(),
                                        Instant.ofEpochMilli(failed.getMin()),
                                        Instant.ofEpochMilli(failed.getMax())));
        assertThat(letters(pipeline, "resend", "--dry-run").err()).startsWith("Would resend 3 letter(s)");
        assertThat(TestCluster.read(pipeline.input())).hasSize(3);

        set(pipeline.output(), "max.message.bytes", "100000");
        try (Cli run = pipeline.run()) {
            Cli resend = letters(pipeline, "resend");
            assertThat(resend.err()).isEqualTo("Resent 3 letter(s); 0 passed over, 0 cannot go back.\n");
            assertThat(resend.exitCode()).isZero();
            assertThat(TestCluster.read(pipeline.output(), 2)).hasSize(2);
            TestCluster.read(pipeline.deadLetters(), 4);
        }
        assertThat(TestCluster.read(pipeline.input()))
                .filteredOn(record -> record.partition() == 1 && record.offset() >= 2)
                .allSatisfy(record -> {
                    assertThat(record.key()).isEqualTo(bytes("k"));
                    assertThat(record.headers())
                            .filteredOn(header -> !header.key().equals("oidmint.error.overtaken"))
                            .hasSize(2)
                            .startsWith(header("trace", "t"))
                            .anyMatch(header -> header.key().equals("oidmint.error.attempt"));
                })
                .map(TestCluster::text)
                .isEqualTo(large);

        assertThat(letters(pipeline, "list").out())
                .startsWith("1 malformed from " + pipeline.input())
                .hasLineCount(2);
        assertThat(letters(pipeline, "skip").err()).isEqualTo("Skipped 1 letter(s).\n");
        assertThat(letters(pipeline, "list").out()).isEmpty();
        assertThat(letters(pipeline, "resend").err()).startsWith("Resent 0 letter(s)");
        assertThat(TestCluster.read(pipeline.input())).hasSize(6);
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "offset"})
    void aResentRecordHasTheIdOfItsOriginalAndDoublesNothingInAnotherApplication(String ids, @TempDir Path folder)
            throws IOException {
        Pipeline narrow = Pipeline.withPartitions(1);
        Pipeline wide = Pipeline.from(narrow.input());
        String application = TestCluster.newName();
        TestCluster.createTopic(narrow.output(), 1, Map.of("max.message.bytes", "1500"));
        TestCluster.send(Stream.of(keyed(narrow, "k", padded(2000))));
        try (Cli run = narrow.run("--ids", ids, "--application-id", application)) {
            TestCluster.read(narrow.deadLetters(), 1);
        }
        set(narrow.output(), "max.message.bytes", "100000");
        assertThat(letters(narrow, "resend").err()).startsWith("Resent 1 letter(s)");

        await().atMost(PATIENCE).ignoreExceptions().until(() -> {
            ClusterClient.await(TestCluster.cluster()
                    .admin()
                    .alterConsumerGroupOffsets(
                            application, Map.of(new TopicPartition(narrow.input(), 0), new OffsetAndMetadata(0)))
                    .all());
            return true;
        });
        try (Cli again = narrow.run("--ids", ids, "--application-id", application);
                Cli other = wide.run("--ids", ids, "--application-id", TestCluster.newName())) {
            List<ConsumerRecord<byte[], byte[]>> twice = TestCluster.read(narrow.output(), 2);
            assertThat(twice.get(1).value()).isEqualTo(twice.get(0).value());
            assertThat(twice.get(1).headers()).isEmpty();
            assertThat(TestCluster.read(narrow.deadLetters(), 2))
                    .map(letter -> TestCluster.header(letter, "oidmint.error.reason"))
                    .containsExactly("too-large", "repeated");
            assertThat(TestCluster.read(wide.output(), 1)).hasSize(1);
            assertThat(letters(narrow, "resend").err())
                    .endsWith("Resent 0 letter(s); 1 passed over, 0 cannot go back.\n");

            // The manual's way to make a letter wait again, and then to send it.
            Path file = folder.resolve("letter.jsonl");
            Files.writeString(
                    file,
                    RecordPrinter.exactLine(
                            TestCluster.read(narrow.deadLetters()).get(1)));
            Cli copy = Cli.start(List.of(
                            "produce",
                            "--bootstrap-server",
                            TestCluster.address(),
                            "--topic",
                            narrow.deadLetters(),
                            "--records",
                            file.toString()))
                    .awaitExit();
            assertThat(copy.exitCode()).as(copy.err()).isZero();
            Files.writeString(
                    file,
                    RecordPrinter.exactLine(
                            TestCluster.read(narrow.deadLetters(), 3).get(2)));
            assertThat(letters(narrow, "resend", "--mended", file.toString()).err())
                    .startsWith("Resent 1 letter(s)");

            String attempt =
                    TestCluster.header(TestCluster.read(narrow.deadLetters()).get(1), "oidmint.error.attempt");
            assertThat(TestCluster.text(TestCluster.read(wide.output(), 2).get(1)))
                    .contains(attempt.substring(attempt.lastIndexOf(' ') + 1));
        }
    }

    @Test
    void mendsALetterOnceUnderItsIdAndUndoesNoLaterRecord(@TempDir Path folder) throws IOException {
        Pipeline pipeline = Pipeline.withPartitions(1);
        TestCluster.send(Stream.of(
                keyed(pipeline, "event", "{\"v\":1,}"),
                keyed(pipeline, "own", "{\"_id\":7,\"v\":1?}"),
                keyed(pipeline, "event", "{\"v\":2}"),
                keyed(pipeline, "own", "{\"_id\":7,\"v\":2}")));
        Path file = folder.resolve("letters.jsonl");
        String[] mended = {"--mended", file.toString()};
        try (Cli run = pipeline.run()) {
            String attempt = TestCluster.header(
                    TestCluster.read(pipeline.deadLetters(), 2).get(0), "oidmint.error.attempt");
            Files.writeString(file, letters(pipeline, "list", "--records").out().replace("1,}", "1}"));
            assertThat(letters(pipeline, "resend", mended).err()).startsWith("Resent 2 letter(s)");
            assertThat(TestCluster.text(TestCluster.read(pipeline.output(), 3).get(2)))
                    .contains(attempt.substring(attempt.lastIndexOf(' ') + 1), "\"v\":1");

            Cli again = letters(pipeline, "resend", mended);
            assertThat(again.err()).contains("line 1: no letter waits");
            assertThat(again.exitCode()).isEqualTo(2);

            // It has failed again, and is still known to be overtaken.
            TestCluster.read(pipeline.deadLetters(), 3);
            Files.writeString(file, letters(pipeline, "list", "--records").out().replace("1?}", "1}"));
            assertThat(letters(pipeline, "resend", mended).err()).startsWith("Resent 1 letter(s)");
            var overtaken = TestCluster.read(pipeline.deadLetters(), 4).get(3);
            assertThat(TestCluster.header(overtaken, "oidmint.error.reason")).isEqualTo("overtaken");
            assertThat(letters(pipeline, "list", "--records").out()).isEmpty();
            Cli heldBack = letters(pipeline, "resend", "--dry-run");
            assertThat(heldBack.err()).startsWith("Would resend 0 letter(s); 0 passed over, 1 cannot go back");
            assertThat(heldBack.out()).contains("name it in the file of --mended");
            assertThat(heldBack.exitCode()).isEqualTo(1);
            assertThat(TestCluster.read(pipeline.output())).hasSize(3);

            Files.writeString(file, RecordPrinter.exactLine(overtaken));
            assertThat(letters(pipeline, "resend", mended).err()).startsWith("Resent 1 letter(s)");
            assertThat(TestCluster.text(TestCluster.read(pipeline.output(), 4).get(3)))
                    .isEqualTo("{\"_id\":7,\"v\":1}");
        }
    }

    @Test
    void aLetterWithNoKeyAndItsOwnIdUndoesNoLaterRecordInAnyPartition(@TempDir Path folder) throws IOException {
        Pipeline pipeline = Pipeline.withPartitions(2);
        long now = System.currentTimeMillis();
        TestCluster.send(Stream.of(
                new ProducerRecord<>(pipeline.input(), 0, now - 4, null, bytes("{\"new\":1,}")),
                new ProducerRecord<>(pipeline.input(), 0, now - 3, null, bytes("{\"_id\":7,\"v\":1,}")),
                new ProducerRecord<>(pipeline.input(), 1, now - 1, null, bytes("{\"_id\":8,\"other\":1,}")),
                new ProducerRecord<>(pipeline.input(), 1, now, null, bytes("{\"_id\": 7,\"v\":2,}"))));
        try (Cli run = pipeline.run()) {
            TestCluster.read(pipeline.deadLetters(), 4);
            Path file = Files.writeString(
                    folder.resolve("letters.jsonl"),
                    letters(pipeline, "list", "--records").out().replace(",}", "}"));
            assertThat(letters(pipeline, "resend", "--mended", file.toString()).err())
                    .startsWith("Resent 4 letter(s)");

            assertThat(TestCluster.read(pipeline.deadLetters(), 5))
                    .filteredOn(letter -> "overtaken".equals(TestCluster.header(letter, "oidmint.error.reason")))
                    .extracting(TestCluster::text)
                    .containsExactly("{\"_id\":7,\"v\":1}");
            assertThat(TestCluster.read(pipeline.output(), 3))
                    .extracting(record -> TestCluster.text(record).replaceFirst("^.*,", ""))
                    .containsExactlyInAnyOrder("\"new\":1}", "\"v\":2}", "\"other\":1}");
        }
    }

    @Test
    void mendsNoLetterWhoseKeyOrMendedKeyHasALaterRecord(@TempDir Path folder) throws IOException {
        Pipeline pipeline = byHand(Map.of());
        List<String> keys = List.of("deleted", "typo1", "typo2", "typo3", "last", "unedited");
        TestCluster.send(keys.stream().map(key -> keyed(pipeline, key, "broken")));
        TestCluster.send(Stream.of(keyed(pipeline, "deleted", null), keyed(pipeline, "updated", "new")));
        TestCluster.send(
                IntStream.range(0, keys.size()).mapToObj(n -> ofKeyRoute(letter(pipeline, n, keys.get(n), "broken"))));
        TestCluster.send(Stream.of(ofKeyRoute(letter(pipeline, 99, "gone", "broken"))));
        Path file = Files.write(
                folder.resolve("letters.jsonl"),
                letters(pipeline, "list", "--records")
                        .out()
                        .replace("broken", "mended")
                        .replace("typo1", "updated")
                        .replaceAll("typo[23]", "same")
                        .lines()
                        .filter(line -> !line.contains("unedited"))
                        .toList());

        Cli resend = letters(pipeline, "resend", "--mended", file.toString());

        assertThat(resend.err()).startsWith("Resent 4 letter(s); 3 passed over, 0 cannot");
        assertThat(resend.out())
                .contains("offset 2 is passed over", "offset 6 is resent because the file names it")
                .hasLineCount(4);
        assertThat(keysAndValues(pipeline).stream().skip(8))
                .containsExactly("same=mended", "last=mended", "unedited=broken", "gone=mended");
    }

    @Test
    void sendsAMendedKeyToItsOwnPartitionAndSaysIfItsOriginalIsGone(@TempDir Path folder) throws IOException {
        Pipeline pipeline = Pipeline.withPartitions(3);
        TestCluster.createTopic(pipeline.deadLetters(), 1, Map.of());
        // The default partitioner puts both "b" and "d" in the last of three partitions.
        long now = System.currentTimeMillis();
        TestCluster.send(Stream.of(
                new ProducerRecord<>(pipeline.input(), 2, now - 2000, bytes("b"), bytes("oldest")),
                new ProducerRecord<>(pipeline.input(), 1, now - 1000, bytes("b"), bytes("old")),
                keyed(pipeline, "typo-d", "x"),
                keyed(pipeline, "typo-b", "x")));
        TestCluster.send(Stream.of(
                ofKeyRoute(letter(pipeline, 0, "typo-d", "x")), ofKeyRoute(letter(pipeline, 1, "typo-b", "x"))));
        deleteBefore(pipeline.input(), 1);
        Path file = Files.writeString(
                folder.resolve("letters.jsonl"),
                letters(pipeline, "list", "--records").out().replace("typo-", ""));

        Cli resend = letters(pipeline, "resend", "--mended", file.toString());

        assertThat(resend.err()).startsWith("Resent 2 letter(s)");
        assertThat(resend.out())
                .contains("offset 0 is resent because the file names it")
                .hasLineCount(1);
        assertThat(TestCluster.read(pipeline.input()))
                .filteredOn(record -> TestCluster.text(record).equals("x"))
                .map(record -> new String(record.key(), UTF_8) + " in " + record.partition())
                .containsExactlyInAnyOrder("typo-b in 0", "b in 1", "d in 2");
    }

    /** A stored format: if a release read it otherwise, it would resend old letters or pass over new ones. */
    @Test
    void keepsItsPlaceAsTheNextOffsetOfEachPartitionInAGroupNamedAfterTheTopic() {
        Pipeline pipeline = Pipeline.withPartitions(1);
        TestCluster.createTopic(pipeline.deadLetters(), 2, Map.of());
        TestCluster.send(Stream.of("a", "b", "c").map(key -> letter(pipeline, 0, key, "x")));
        String name = "oidmint-resend-" + pipeline.deadLetters();
        var first = new TopicPartition(pipeline.deadLetters(), 0);
        Admin admin = TestCluster.cluster().admin();
        ClusterClient.await(admin.alterConsumerGroupOffsets(name, Map.of(first, new OffsetAndMetadata(1)))
                .all());

        assertThat(letters(pipeline, "resend").exitCode()).isZero();

        assertThat(keysAndValues(pipeline)).containsExactly("b=x", "c=x");
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(new GroupAdmin(TestCluster.cluster()).committed(name))
                        .isEqualTo(Map.of(first, 3L, new TopicPartition(pipeline.deadLetters(), 1), 0L)));
        assertThat(ClusterClient.await(admin.listTransactions().all()))
                .map(TransactionListing::transactionalId)
                .contains(name);
    }

    @Test
    void resendsOnceThroughAKillAZombieAndTwoAtATime() {
        Pipeline pipeline = byHand(Map.of());
        List<String> values =
                IntStream.range(0, 1200).mapToObj(n -> n + padded(10_000)).toList();
        TestCluster.send(IntStream.range(0, values.size()).mapToObj(n -> letter(pipeline, n, null, values.get(n))));
        // Each transaction stays open while its last batch lingers.
        List<String> slowly = command(
                pipeline,
                "resend",
                "--command-property",
                "linger.ms=400",
                "--command-property",
                "compression.type=none",
                "--command-property",
                "batch.size=200000");

        try (OidmintProcess killed = OidmintProcess.start(Map.of(), slowly)) {
            freezeInATransaction(killed, pipeline);
        }
        try (OidmintProcess zombie = OidmintProcess.start(Map.of(), slowly)) {
            freezeInATransaction(zombie, pipeline);
            assertThat(TestCluster.read(pipeline.input()).size()).isBetween(1, values.size() - 1);

            List<Cli> twins = List.of(Cli.start(command(pipeline, "resend")), Cli.start(command(pipeline, "resend")));
            twins.forEach(Cli::awaitExit);
            assertThat(twins).anyMatch(twin -> twin.exitCode() == 0).allSatisfy(twin -> {
                if (twin.exitCode() != 0) {
                    assertThat(twin.err()).contains("has taken over");
                }
            });
            zombie.signal("CONT");
            assertThat(zombie.awaitExit()).isEqualTo(1);
            assertThat(zombie.err()).contains("Another resend or skip has taken over");
        }
        assertThat(TestCluster.read(pipeline.input()).stream().map(record -> values.indexOf(TestCluster.text(record))))
                .containsExactlyElementsOf(
                        IntStream.range(0, values.size()).boxed().toList());
    }

    /** Stops the process once it has committed a transaction and has records in the next. */
    private static void freezeInATransaction(OidmintProcess resend, Pipeline pipeline) {
        Supplier<Map<TopicPartition, Long>> place =
                () -> new GroupAdmin(TestCluster.cluster()).committed("oidmint-resend-" + pipeline.deadLetters());
        Map<TopicPartition, Long> before = place.get();
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(20))
                .until(() -> !place.get().equals(before));
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(20)).until(() -> {
            resend.signal("STOP");
            long stable = end(pipeline.input(), IsolationLevel.READ_COMMITTED);
            long open = end(pipeline.input(), IsolationLevel.READ_UNCOMMITTED) - stable;
            // A whole transaction of over 100 letters may be committing.
            if (open > 1 && open < 100) {
                return true;
            }
            resend.signal("CONT");
            return false;
        });
    }

    @Test
    void resendsOnlyTheLastRecordOfAKey() {
        Pipeline pipeline = Pipeline.withPartitions(1);
        TestCluster.send(Stream.of(
                keyed(pipeline, "updated", BAD_ID.formatted("old")),
                keyed(pipeline, "deleted", BAD_ID.formatted("old")),
                keyed(pipeline, "twice", BAD_ID.formatted("old")),
                keyed(pipeline, "twice", BAD_ID.formatted("new")),
                keyed(pipeline, "aborted", BAD_ID.formatted("kept")),
                keyed(pipeline, "updated", "{}"),
                keyed(pipeline, "deleted", null)));
        try (Producer<byte[], byte[]> other = inTransaction(keyed(pipeline, "aborted", "{}"))) {
            other.abortTransaction();
        }
        try (Cli run = pipeline.run("--ids", "key")) {
            assertThat(TestCluster.read(pipeline.deadLetters(), 5))
                    .map(letter -> TestCluster.header(letter, "oidmint.error.ids"))
                    .containsOnly("key");

            Cli resend = letters(pipeline, "resend");
            assertThat(resend.out().lines()).hasSize(3).allMatch(line -> line.contains("a later record with its key"));
            assertThat(resend.exitCode()).isZero();
            TestCluster.read(pipeline.deadLetters(), 7);
        }
        assertThat(keysAndValues(pipeline).stream().skip(7))
                .containsExactly("twice=" + BAD_ID.formatted("new"), "aborted=" + BAD_ID.formatted("kept"));

        // Without its place, a resend meets the first letters again, and the resent records stand behind them.
        ClusterClient.await(TestCluster.cluster()
                .admin()
                .deleteConsumerGroups(List.of("oidmint-resend-" + pipeline.deadLetters()))
                .all());
        assertThat(letters(pipeline, "resend", "--dry-run").err())
                .startsWith("Would resend 2 letter(s); 5 passed over");
    }

    @ParameterizedTest
    @ValueSource(strings = {"key", "hash"})
    void findsALaterRecordByItsKeysValueInAnyPartition(String ids) {
        Pipeline pipeline = Pipeline.withPartitions(2);
        long now = System.currentTimeMillis();
        String bad = BAD_ID.formatted("old");
        TestCluster.send(Stream.of(
                new ProducerRecord<>(pipeline.input(), 1, now - 1, bytes("{\"last\": 1}"), bytes("{}")),
                new ProducerRecord<>(pipeline.input(), 0, now, bytes("{\"respelled\":1}"), bytes(bad)),
                new ProducerRecord<>(pipeline.input(), 0, now, bytes("{\"moved\":1}"), bytes(bad)),
                new ProducerRecord<>(pipeline.input(), 0, now, bytes("{\"tied\":1}"), bytes(bad)),
                new ProducerRecord<>(pipeline.input(), 0, now, bytes("{\"last\":1}"), bytes(bad)),
                new ProducerRecord<>(pipeline.input(), 0, now - 1, bytes("{\"respelled\": 1}"), bytes("{}")),
                new ProducerRecord<>(
                        pipeline.input(),
                        1,
                        now + 1,
                        bytes("{\"schema\":null,\"payload\":{\"moved\":1}}"),
                        bytes(null)),
                new ProducerRecord<>(pipeline.input(), 1, now, bytes("{\"tied\":1}"), bytes("{}"))));
        try (Cli run = pipeline.run("--ids", ids)) {
            TestCluster.read(pipeline.deadLetters(), 4);
        }

        Cli resend = letters(pipeline, "resend");

        assertThat(resend.err()).startsWith("Resent 1 letter(s); 2 passed over, 1 cannot go back.");
        assertThat(resend.out()).contains("their timestamps do not tell");
        assertThat(keysAndValues(pipeline))
                .hasSize(9)
                .filteredOn(("{\"last\":1}=" + bad)::equals)
                .hasSize(2);
    }

    @Test
    void needsTheRegistryToCompareFramedKeys() {
        Pipeline pipeline = byHand(Map.of());
        var registry = HttpSchemaRegistry.of(Map.of("schema.registry.url", TestCluster.registryUrl()));
        List<byte[]> keys = Stream.of("int", "long")
                .map(type -> registry.register(pipeline.input() + "-" + type, RegistrySchema.avro("\"" + type + "\"")))
                .map(schema -> Framing.frame(schema, new byte[] {14}))
                .toList();
        TestCluster.send(keys.stream().map(key -> new ProducerRecord<>(pipeline.input(), key, bytes("x"))));
        var headers = with(ofKeyRoute(letter(pipeline, 0, null, "x")), "oidmint.error.key.format", "registry")
                .headers();
        TestCluster.send(Stream.of(new ProducerRecord<>(pipeline.deadLetters(), 0, keys.get(0), bytes("x"), headers)));

        assertThat(letters(pipeline, "resend").err()).contains("Set --schema-registry-url");
        assertThat(letters(pipeline, "resend", "--schema-registry-url", TestCluster.registryUrl())
                        .err())
                .startsWith("Resent 0 letter(s); 1 passed over");
    }

    @Test
    void takesBackAnUpdateThatAProducerOvertakesDuringTheResend() {
        Pipeline pipeline = byHand(Map.of());
        TestCluster.send(Stream.of(keyed(pipeline, "raced", "old"), keyed(pipeline, "quiet", "only")));
        TestCluster.send(Stream.of(
                ofKeyRoute(letter(pipeline, 0, "raced", "old")), ofKeyRoute(letter(pipeline, 1, "quiet", "only"))));

        assertThat(resendInARace(pipeline).err()).startsWith("Resent 1 letter(s); 1 passed over");
        assertThat(keysAndValues(pipeline))
                .containsExactly("raced=old", "quiet=only", "other=open", "raced=new", "quiet=only");
        assertThat(end(pipeline.input(), IsolationLevel.READ_UNCOMMITTED))
                .as("with two aborted records, and three markers")
                .isEqualTo(10);

        Pipeline classic = byHand(Map.of());
        TestCluster.send(Stream.of(keyed(classic, "raced", "old")));
        TestCluster.send(Stream.of(letter(classic, 0, "raced", "old")));

        assertThat(resendInARace(classic).err()).startsWith("Resent 1 letter(s); 0 passed over");
        assertThat(keysAndValues(classic)).containsExactly("raced=old", "other=open", "raced=new", "raced=old");
        assertThat(TestCluster.read(classic.input()).get(3).headers())
                .containsExactly(header("oidmint.error.overtaken", ""));
    }

    /** Writes the key "raced" behind the end that the resend's first search reads to. */
    private static Cli resendInARace(Pipeline pipeline) {
        Cli resend;
        try (Producer<byte[], byte[]> other = inTransaction(keyed(pipeline, "other", "open"))) {
            resend = Cli.start(command(pipeline, "resend"));
            // By now it has asked where the input ends, and waits for the open transaction.
            await().atMost(PATIENCE)
                    .until(() -> Thread.getAllStackTraces().values().stream()
                            .map(Arrays::toString)
                            .anyMatch(stack -> stack.matches(".*PartitionReader.next.*LatestByKey.catchUp.*")));
            TestCluster.send(Stream.of(keyed(pipeline, "raced", "new")));
            other.commitTransaction();
        }
        return resend.awaitExit();
    }

    @Test
    void protectsTheKeysOfACompactedInputUnderAnyIds() {
        Pipeline pipeline = byHand(Map.of("cleanup.policy", "compact"));
        TestCluster.send(Stream.of(
                keyed(pipeline, "updated", "old"), keyed(pipeline, "updated", "new"), keyed(pipeline, "last", "only")));
        TestCluster.send(Stream.of(
                letter(pipeline, 0, "updated", "old"),
                // As if compaction had removed the original, and then its tombstone.
                letter(pipeline, 1, "deleted", "old"),
                letter(pipeline, 2, null, "no key"),
                letter(pipeline, 2, "last", "only")));

        Cli resend = letters(pipeline, "resend");

        assertThat(resend.out().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("offset 0 is passed over"),
                        line -> assertThat(line).contains("offset 1 cannot go back", "updated or deleted since"),
                        line -> assertThat(line).contains("offset 2 cannot go back", "no key"));
        assertThat(resend.err()).startsWith("Resent 1 letter(s)");
        assertThat(keysAndValues(pipeline)).endsWith("updated=new", "last=only", "last=only");
    }

    @Test
    void reportsEachLetterThatCannotGoBackAndSendsTheRest() {
        Pipeline pipeline = byHand(Map.of("max.message.bytes", "5000"));
        TestCluster.send(Stream.of(
                keyed(pipeline, "a", "expired"),
                keyed(pipeline, "b", "expired"),
                keyed(pipeline, "c", "of a newer topic")));
        deleteBefore(pipeline.input(), 2);
        String noise = new BigInteger(80_000, new Random(1)).toString(36);
        TestCluster.send(Stream.of(
                new ProducerRecord<>(pipeline.deadLetters(), bytes("no headers")),
                with(letter(pipeline, 0, null, "x"), "__streams.errors.topic", "a/b"),
                with(letter(pipeline, 0, null, "x"), "__streams.errors.topic", TestCluster.newName()),
                with(letter(pipeline, 0, null, "x"), "__streams.errors.partition", "1"),
                with(letter(pipeline, 0, "a", ""), "oidmint.error.truncated", "value"),
                with(letter(pipeline, 2, "another key", ""), "oidmint.error.truncated", "value"),
                with(letter(pipeline, 99, "a", ""), "oidmint.error.truncated", "value"),
                ofKeyRoute(letter(pipeline, 1, "b", "expired")),
                ofKeyRoute(letter(pipeline, 2, "c", "of an older topic")),
                letter(pipeline, 0, "small", "first"),
                letter(pipeline, 0, "noise", noise),
                letter(pipeline, 0, "fits compressed", padded(50_000))));

        Cli resend = letters(pipeline, "resend");

        Map<String, Integer> expected = Map.of(
                "do not say which topic and partition it came from",
                2,
                "no longer exists",
                2,
                "it is truncated",
                3,
                "updated or deleted since",
                2,
                "too large",
                1);
        expected.forEach((words, count) -> assertThat(resend.out().lines().filter(line -> line.contains(words)))
                .as(words)
                .hasSize(count));
        assertThat(resend.out()).containsPattern("too large.*consume --records.*produce --records");
        assertThat(resend.err()).isEqualTo("Resent 2 letter(s); 0 passed over, 10 cannot go back.\n");
        assertThat(resend.exitCode()).isEqualTo(1);
        assertThat(keysAndValues(pipeline))
                .containsExactly("c=of a newer topic", "small=first", "fits compressed=" + padded(50_000));

        TestCluster.send(Stream.of(letter(pipeline, 0, null, "never seen")));
        deleteBefore(pipeline.deadLetters(), 13);
        Cli late = letters(pipeline, "resend");
        assertThat(late.out()).startsWith("Up to 1 letter(s) were deleted");
        assertThat(late.exitCode()).isEqualTo(1);
    }

    @Test
    void resendsARecordOnceThoughItFailedTwice() {
        Pipeline pipeline = byHand(Map.of());
        TestCluster.send(Stream.of(
                letter(pipeline, 0, "a", "x"),
                letter(pipeline, 1, "a", "x"),
                letter(pipeline, 0, "a", "x"),
                letter(pipeline, 1, "a", "of a newer topic")));

        Cli resend = letters(pipeline, "resend");

        assertThat(resend.out())
                .contains("offset 2 is passed over: an earlier letter")
                .hasLineCount(1);
        assertThat(resend.err()).startsWith("Resent 3 letter(s); 1 passed over");
        assertThat(resend.exitCode()).isZero();
        assertThat(keysAndValues(pipeline)).containsExactly("a=x", "a=x", "a=of a newer topic");
    }

    @Test
    void failsIfLettersAreDeletedBeforeItReachesThem() {
        Pipeline pipeline = byHand(Map.of());
        TestCluster.send(Stream.of(letter(pipeline, 0, null, "first"), letter(pipeline, 1, null, "second")));
        Backlog backlog = Backlog.of(TestCluster.cluster(), pipeline.deadLetters(), null);
        deleteBefore(pipeline.deadLetters(), 1);

        assertThatThrownBy(() -> new ReasonCounts().read(backlog))
                .hasMessageContaining("were deleted while they were read");
    }

    @Test
    void asksWhereToBeginIfKafkaMayHaveForgottenThePlace() {
        Pipeline pipeline = Pipeline.withPartitions(1);
        TestCluster.createTopic(pipeline.deadLetters(), 1, Map.of("retention.ms", "-1"));
        var fresh = letter(pipeline, 1, "fresh", "x");
        long lastMonth = Instant.now().minus(Duration.ofDays(30)).toEpochMilli();
        TestCluster.send(Stream.of(
                new ProducerRecord<>(
                        fresh.topic(),
                        0,
                        lastMonth,
                        bytes("old"),
                        bytes("x"),
                        letter(pipeline, 0, null, "").headers()),
                fresh));

        Cli refused = letters(pipeline, "resend", "--command-property", "oidmint.start.from=latest");
        assertThat(refused.err()).contains("older than 7 days", "--letters-from");
        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(letters(pipeline, "resend", "--letters-from", "latest").exitCode())
                .isEqualTo(2);

        String time = Instant.ofEpochMilli(lastMonth + 1).toString();
        assertThat(letters(pipeline, "list", "--letters-from", time).err()).contains("passes over 1 earlier");
        Cli resend = letters(pipeline, "resend", "--letters-from", time);
        assertThat(resend.out()).contains("passes over 1 earlier");
        assertThat(resend.exitCode()).isZero();
        assertThat(letters(pipeline, "resend", "--letters-from", "earliest").out())
                .contains("--letters-from is ignored");
        assertThat(keysAndValues(pipeline)).containsExactly("fresh=x");
    }

    @Test
    void stopsAtSoManyFailuresInARowAndDoesNotDrainTheTopicOnARestart() {
        Pipeline pipeline = Pipeline.withPartitions(1);
        String[] limit = {"--stop-after-dead-letters", "3"};
        TestCluster.send(pipeline.input(), "bad", "bad", "{}", "bad", "bad", "{}");
        try (Cli run = pipeline.run(limit)) {
            TestCluster.read(pipeline.output(), 2);
            // Tombstones between them, as from Debezium.
            TestCluster.send(IntStream.range(0, 20).mapToObj(n -> keyed(pipeline, "k", n % 2 == 0 ? "bad" : null)));
            assertThat(run.awaitExit().err()).contains("3 record(s) in a row have failed, the last as malformed");
            assertThat(run.exitCode()).isEqualTo(1);
        }
        int letters = TestCluster.read(pipeline.deadLetters()).size();
        assertThat(letters).isBetween(4, 6);

        Cli restart = pipeline.run(limit).awaitExit();
        assertThat(restart.err()).contains("The next 3 record(s) would all fail");
        assertThat(restart.exitCode()).isEqualTo(1);
        assertThat(pipeline.check(limit).out()).containsPattern("NOT OK +next records");
        assertThat(TestCluster.read(pipeline.deadLetters())).hasSize(letters);
    }

    private static List<ConsumerRecord<byte[], byte[]>> makeLetters(Pipeline pipeline, int count) {
        try (Cli run = pipeline.run()) {
            return TestCluster.read(pipeline.deadLetters(), count);
        }
    }

    private static Pipeline byHand(Map<String, String> inputSettings) {
        Pipeline pipeline = Pipeline.from(TestCluster.newTopic(1, inputSettings));
        TestCluster.createTopic(pipeline.deadLetters(), 1, Map.of());
        return pipeline;
    }

    private static Cli letters(Pipeline pipeline, String verb, String... more) {
        return Cli.start(command(pipeline, verb, more)).awaitExit();
    }

    private static List<String> command(Pipeline pipeline, String verb, String... more) {
        return Stream.concat(
                        Stream.of(
                                "dead-letters",
                                verb,
                                "--bootstrap-server",
                                TestCluster.address(),
                                "--topic",
                                pipeline.deadLetters()),
                        Stream.of(more))
                .toList();
    }

    private static ProducerRecord<byte[], byte[]> letter(Pipeline pipeline, long offset, String key, String value) {
        return new ProducerRecord<>(
                pipeline.deadLetters(),
                0,
                bytes(key),
                bytes(value),
                List.of(
                        header("oidmint.error.reason", "malformed"),
                        header("__streams.errors.topic", pipeline.input()),
                        header("__streams.errors.partition", "0"),
                        header("__streams.errors.offset", String.valueOf(offset))));
    }

    private static ProducerRecord<byte[], byte[]> ofKeyRoute(ProducerRecord<byte[], byte[]> letter) {
        return with(letter, "oidmint.error.ids", "key");
    }

    private static ProducerRecord<byte[], byte[]> with(
            ProducerRecord<byte[], byte[]> letter, String name, String value) {
        letter.headers().remove(name).add(header(name, value));
        return letter;
    }

    private static ProducerRecord<byte[], byte[]> keyed(Pipeline pipeline, String key, String value) {
        return new ProducerRecord<>(pipeline.input(), 0, bytes(key), bytes(value));
    }

    private static Producer<byte[], byte[]> inTransaction(ProducerRecord<byte[], byte[]> record) {
        var producer = TestCluster.cluster().producer(Map.of("transactional.id", TestCluster.newName()));
        producer.initTransactions();
        producer.beginTransaction();
        ClusterClient.await(producer.send(record));
        return producer;
    }

    private static List<String> keysAndValues(Pipeline pipeline) {
        return TestCluster.read(pipeline.input()).stream()
                .map(record -> new String(record.key(), UTF_8) + "="
                        + (record.value() == null ? null : TestCluster.text(record)))
                .toList();
    }

    private static long end(String topic, IsolationLevel isolation) {
        var partition = new TopicPartition(topic, 0);
        return TestCluster.cluster()
                .offsets(List.of(partition), OffsetSpec.latest(), isolation)
                .get(partition);
    }

    private static void deleteBefore(String topic, long offset) {
        ClusterClient.await(TestCluster.cluster()
                .admin()
                .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(offset)))
                .all());
    }

    private static void set(String topic, String setting, String value) {
        var change = new AlterConfigOp(new ConfigEntry(setting, value), AlterConfigOp.OpType.SET);
        ClusterClient.await(TestCluster.cluster()
                .admin()
                .incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.TOPIC, topic), List.of(change)))
                .all());
        await().atMost(PATIENCE)
                .until(() -> value.equals(
                        TestCluster.cluster().require(topic).settings().get(setting)));
    }

    private static String padded(int length) {
        return "{\"pad\":\"" + "x".repeat(length) + "\"}";
    }

    private static Header header(String name, String value) {
        return new RecordHeader(name, bytes(value));
    }

    private static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }
}
