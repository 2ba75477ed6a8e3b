package io.github.oidmint.release;

import static io.github.oidmint.testing.TestCluster.PATIENCE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.oidmint.claim.NodeClaim;
import io.github.oidmint.cli.Cli;
import io.github.oidmint.id.Node;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.registry.HttpSchemaRegistry;
import io.github.oidmint.testing.OidmintProcess;
import io.github.oidmint.testing.Replays;
import io.github.oidmint.testing.TestCluster;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each release beside today's code, on one broker and one registry. */
@Tag("release")
@Order(1)
class UpgradeIT {
    private static final int PARTITIONS = 2;

    static Stream<Arguments> releasesAndFormats() throws IOException {
        return Stream.concat(
                since("0.1.0", "avro", "json", "bson"), since("0.2.0", "protobuf", "json-schema", "connect-json"));
    }

    private static Stream<Arguments> since(String version, String... formats) throws IOException {
        return Release.since(version).stream()
                .flatMap(release -> Stream.of(formats).map(format -> Arguments.of(release, format)));
    }

    /** Offset ids make the result depend on the input alone, so it can be compared byte for byte. */
    @ParameterizedTest
    @MethodSource("releasesAndFormats")
    @Execution(ExecutionMode.CONCURRENT)
    void anUpgradeHalfwayGivesWhatTheReleaseAloneGives(Release release, String format) throws IOException {
        String input = TestCluster.newTopic(PARTITIONS);
        String output = input + "-out";
        String alone = input + "-alone";
        Inputs inputs = Inputs.of(format, input);
        int half = PARTITIONS * inputs.all().size();
        String settings = "--ids offset --format " + format;

        send(input, inputs.all());
        try (OidmintProcess reference =
                release.start(run(input, alone, settings + " --dead-letter-topic " + alone + "-dlq"))) {
            try (OidmintProcess old = release.start(run(input, output, settings))) {
                Group.byDefault(input, output).awaitCommitted(half);
                assertThat(old.stop()).isZero();
            }
            send(input, inputs.all());
            try (OidmintProcess today = OidmintProcess.start(Map.of(), run(input, output, settings))) {
                Group.byDefault(input, output).awaitCommitted(2L * half);
                assertThat(today.stop()).isZero();
            }
            Group.byDefault(input, alone).awaitCommitted(2L * half);
            assertThat(reference.stop()).isZero();
        }

        assertThat(contents(output))
                .hasSize(2 * PARTITIONS * (inputs.good().size() + 1))
                .containsExactlyElementsOf(contents(alone));
        assertThat(letters(input + "-dlq"))
                .hasSize(2 * PARTITIONS * inputs.bad().size())
                .containsExactlyElementsOf(letters(alone + "-dlq"));
        if (inputs.outputSchemas() > 0) {
            assertNoFurtherVersion(output, inputs.outputSchemas());
        }
    }

    @Test
    void aRollingUpgradeFromTheLastReleaseLosesAndDoublesNothing() throws IOException {
        Release release = Release.last();
        String input = TestCluster.newTopic(PARTITIONS);
        String output = input + "-out";
        List<String> args = run(input, output, "--format json");
        Group group = Group.byDefault(input, output);
        AtomicInteger rounds = new AtomicInteger();
        Runnable feed = () -> send(input, List.of(("{\"n\":" + rounds.getAndIncrement() + "}").getBytes(UTF_8)));
        int shared;

        try (OidmintProcess old = release.start(args)) {
            feed.run();
            group.awaitCommitted(PARTITIONS);
            try (OidmintProcess today = OidmintProcess.start(Map.of(), args)) {
                feedUntil(feed, () -> group.membersWithPartitions() == 2);
                shared = rounds.get();
                feed.run();
                group.awaitCommitted((long) PARTITIONS * rounds.get());

                old.signal("TERM");
                feedUntil(feed, () -> !old.isAlive());
                feed.run();
                group.awaitCommitted((long) PARTITIONS * rounds.get());
                assertThat(old.awaitExit()).isZero();
                assertThat(today.stop()).isZero();
            }
        }

        List<BsonDocument> documents = inOrder(output)
                .map(record -> BsonDocument.parse(TestCluster.text(record)))
                .toList();
        assertThat(documents.stream().map(document -> document.getInt32("n").getValue()))
                .containsExactlyElementsOf(IntStream.range(0, PARTITIONS * rounds.get())
                        .mapToObj(position -> position % rounds.get())
                        .toList());
        assertThat(documents.stream().map(UpgradeIT::id)).doesNotHaveDuplicates();
        assertThat(nodes(documents, shared))
                .hasSize(2)
                .containsAll(nodes(documents, 0))
                .containsAll(nodes(documents, rounds.get() - 1));

        // A reset is refused for what the release processed. With the offsets that the refusal names, the rest keeps
        // its ids.
        Replays.resetOffsets(group.id(), input);
        Cli refused = Cli.start(args).awaitExit();
        assertThat(refused.err()).contains("release 0.2.0 processed");
        Map<TopicPartition, OffsetAndMetadata> named = Pattern.compile(input + ",(\\d+),(\\d+)")
                .matcher(refused.err())
                .results()
                .collect(toMap(
                        line -> new TopicPartition(input, Integer.parseInt(line.group(1))),
                        line -> new OffsetAndMetadata(Long.parseLong(line.group(2)))));
        ClusterClient.await(TestCluster.cluster()
                .admin()
                .alterConsumerGroupOffsets(group.id(), named)
                .all());
        int leftOut = (int)
                named.values().stream().mapToLong(OffsetAndMetadata::offset).sum();
        try (Cli again = Cli.start(args)) {
            assertThat(TestCluster.read(output, 2 * documents.size() - leftOut).stream()
                            .map(record -> BsonDocument.parse(TestCluster.text(record)))
                            .filter(document -> document.getInt32("n").getValue() == rounds.get() - 1)
                            .map(UpgradeIT::id)
                            .distinct())
                    .hasSize(PARTITIONS);
        }

        List<String> inspect =
                new ArrayList<>(List.of("inspect", "--json", "--bootstrap-server", TestCluster.address()));
        inspect.addAll(List.of(id(documents.get(0)), id(documents.get(documents.size() - 1))));
        try (OidmintProcess old = release.start(inspect)) {
            assertThat(old.awaitExit()).isZero();
            assertThat(old.out().lines()).hasSize(2).allMatch(line -> line.contains(group.id()));
            assertThat(Cli.start(inspect).awaitExit().out()).isEqualTo(old.out());
        }
    }

    /** The release runs in this JVM, so the two are twins: they have one name and one PID. */
    @ParameterizedTest
    @MethodSource("io.github.oidmint.release.Release#all")
    void eachRespectsTheOthersClaims(Release release) throws Exception {
        String topic = TestCluster.newName();
        long pid = ProcessHandle.current().pid();

        try (URLClassLoader old = release.load()) {
            assertThat(claim(old, topic, "old first")).isEqualTo(Node.of("old first", pid) + "");
            assertThat(NodeClaim.claim(TestCluster.settings(), topic, "old first"))
                    .isNotEqualTo(Node.of("old first", pid));

            assertThat(NodeClaim.claim(TestCluster.settings(), topic, "new first"))
                    .isEqualTo(Node.of("new first", pid));
            assertThat(claim(old, topic, "new first")).isNotEqualTo(Node.of("new first", pid) + "");
        }

        List<ConsumerRecord<byte[], byte[]>> claims = TestCluster.read(topic);
        assertThat(claims).hasSize(4);
        assertThat(lastingPart(claims.get(1))).isEqualTo(lastingPart(claims.get(0)));
        assertThat(lastingPart(claims.get(2))).isEqualTo(lastingPart(claims.get(3)));
    }

    private static String claim(ClassLoader release, String topic, String name) throws ReflectiveOperationException {
        // Kafka looks for its plug-ins through the thread.
        ClassLoader own = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(release);
        try {
            return release.loadClass(NodeClaim.class.getName())
                    .getMethod("claim", Map.class, String.class, String.class)
                    .invoke(null, TestCluster.settings(), topic, name)
                    .toString();
        } finally {
            Thread.currentThread().setContextClassLoader(own);
        }
    }

    /** A claim's key and text, with what differs between two starts blanked out. */
    private static String lastingPart(ConsumerRecord<byte[], byte[]> record) throws IOException {
        ObjectNode claim = (ObjectNode) new ObjectMapper().readTree(record.value());
        return (bytes(record.key()) + " " + TestCluster.text(record))
                .replace(claim.required("token").textValue(), "TOKEN")
                .replace(claim.required("node").textValue(), "NODE")
                .replace(Instant.parse(claim.required("time").textValue()).toString(), "TIME");
    }

    /** A registry gives another id to another text. The first record has the id of the release's. */
    private static void assertNoFurtherVersion(String output, int versions) {
        var registry = HttpSchemaRegistry.of(Map.of("schema.registry.url", TestCluster.registryUrl()));
        int id = ByteBuffer.wrap(inOrder(output).findFirst().orElseThrow().value())
                .getInt(1);
        assertThat(registry.findByVersion(output + "-value", 1)).isPresent().isEqualTo(registry.findById(id, null));
        assertThat(registry.findByVersion(output + "-value", versions)).isPresent();
        assertThat(registry.findByVersion(output + "-value", versions + 1)).isEmpty();
    }

    private static List<String> run(String input, String output, String more) {
        return List.of("run --bootstrap-server %s --schema-registry-url %s --input-topic %s --output-topic %s %s"
                .formatted(TestCluster.address(), TestCluster.registryUrl(), input, output, more)
                .split(" "));
    }

    /** Sends every value to every partition, with a key and a header. */
    private static void send(String topic, List<byte[]> values) {
        TestCluster.send(values.stream()
                .flatMap(value -> IntStream.range(0, PARTITIONS).mapToObj(partition -> {
                    var record = new ProducerRecord<>(topic, partition, ("key " + partition).getBytes(UTF_8), value);
                    record.headers().add("trace", "t".getBytes(UTF_8));
                    return record;
                })));
    }

    private static void feedUntil(Runnable feed, Callable<Boolean> condition) {
        await().atMost(PATIENCE).until(() -> {
            feed.run();
            return condition.call();
        });
    }

    private static Stream<ConsumerRecord<byte[], byte[]>> inOrder(String topic) {
        return TestCluster.read(topic).stream().sorted(Comparator.comparing(ConsumerRecord::partition));
    }

    /** All of each record but its offset, which depends on where the transactions ended. */
    private static List<String> contents(String topic) {
        return inOrder(topic)
                .map(record -> "partition %s time %s key %s value %s headers %s"
                        .formatted(
                                record.partition(),
                                record.timestamp(),
                                bytes(record.key()),
                                bytes(record.value()),
                                Stream.of(record.headers().toArray())
                                        .map(header -> header.key() + "=" + bytes(header.value()))
                                        .toList()))
                .toList();
    }

    /** Without their wording, and with the original's timestamp, which a letter of today's has in a header. */
    private static List<String> letters(String topic) {
        return contents(topic).stream()
                .map(letter -> letter.replaceFirst("(?s)time \\d+ (.*), oidmint.timestamp='(\\d+)'", "time $2 $1")
                        .replaceFirst(", oidmint.error.attempt='[0-9a-f ]+'", "")
                        .replaceFirst("(?s)__streams.errors.message=.*?(__streams.errors.topic=)", "$1"))
                .toList();
    }

    private static String bytes(byte[] bytes) {
        return bytes == null ? "none" : "'" + new String(bytes, ISO_8859_1) + "'";
    }

    private static String id(BsonDocument document) {
        return document.getObjectId("_id").getValue().toHexString();
    }

    /** The nodes that gave ids to one round of documents. */
    private static Set<String> nodes(List<BsonDocument> documents, int round) {
        return documents.stream()
                .filter(document -> document.getInt32("n").getValue() == round)
                .map(document -> id(document).substring(8, 18))
                .collect(toSet());
    }
}
