package io.github.oidmint.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.oidmint.SetupException;
import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.DocumentFormat;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.avro.AvroFormat;
import io.github.oidmint.format.json.JsonFormat;
import io.github.oidmint.id.Node;
import io.github.oidmint.id.ObjectId;
import io.github.oidmint.id.ObjectIdGenerator;
import io.github.oidmint.registry.InMemorySchemaRegistry;
import io.github.oidmint.registry.RegistrySchema;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.TestInputTopic;
import org.apache.kafka.streams.TestOutputTopic;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.test.TestRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class OidmintTest {
    private static final Instant NOW = Instant.parse("2012-01-10T04:39:57Z");
    private static final String FIRST_ID = "4f0bc11da172ce0001000000";

    private final Properties settings = new Properties();
    private TopologyTestDriver driver;
    private TestInputTopic<String, String> in;
    private TestOutputTopic<String, String> out;
    private TestOutputTopic<String, String> deadLetters;

    private static Oidmint builder(DocumentFormat format) {
        return Oidmint.of(format).inputTopic("posts").outputTopic("out");
    }

    private static Oidmint fixed(DocumentFormat format) {
        return builder(format).generator(new ObjectIdGenerator(Node.of("app", 1), InstantSource.fixed(NOW), 0));
    }

    private void start() {
        start(fixed(JsonFormat.hex()).topology());
    }

    private void start(Topology topology) {
        driver = new TopologyTestDriver(topology, settings, NOW);
        in = driver.createInputTopic("posts", new StringSerializer(), new StringSerializer(), NOW, Duration.ZERO);
        out = driver.createOutputTopic("out", new StringDeserializer(), new StringDeserializer());
        deadLetters = driver.createOutputTopic("posts-dlq", new StringDeserializer(), new StringDeserializer());
    }

    @AfterEach
    void stop() {
        if (driver != null) {
            driver.close();
        }
    }

    @Test
    void addsAnIdAndKeepsKeyHeadersAndTimestamp() {
        start();
        Headers headers = headers("trace", "1").add("trace", null);

        in.pipeInput(new TestRecord<>("key", "{\"a\":1}", headers, NOW.minusSeconds(9)));

        assertThat(out.readRecord())
                .isEqualTo(new TestRecord<>(
                        "key", "{\"_id\":\"" + FIRST_ID + "\",\"a\":1}", headers, NOW.minusSeconds(9)));
        assertThat(deadLetters.isEmpty()).isTrue();
    }

    @Test
    void takesTheMachineFromTheStreamsInstanceAndTheProcessFromTheSystem() {
        settings.put("application.server", "worker-eu-01:80");
        start(builder(JsonFormat.hex()).idField("id").topology());

        in.pipeInput("{}");

        assertThat(ObjectId.parse(out.readValue().substring(7, 31)).node())
                .isEqualTo(new Node(0xb22703, (int) ProcessHandle.current().pid() & 0xffff));
    }

    @Test
    void passesATombstone() {
        start();

        in.pipeInput("key", (String) null);

        assertThat(out.readRecord()).isEqualTo(new TestRecord<String, String>("key", null, NOW));
    }

    @Test
    void makesADeadLetterOfABadRecordAndGoesOn() {
        start();

        in.pipeInput("{}");
        in.pipeInput(new TestRecord<>("key", "[1]", headers("trace", "1")));
        in.pipeInput("{}");

        assertThat(out.getQueueSize()).isEqualTo(2);
        TestRecord<String, String> letter = deadLetters.readRecord();
        assertThat(letter.key()).isEqualTo("key");
        assertThat(letter.value()).isEqualTo("[1]");
        assertThat(texts(letter.headers()))
                .containsAllEntriesOf(Map.of(
                        "trace", "1",
                        "oidmint.error.reason", "not-a-document",
                        "__streams.errors.exception", "io.github.oidmint.format.BadRecordException",
                        "__streams.errors.topic", "posts",
                        "__streams.errors.partition", "0",
                        "__streams.errors.offset", "1"))
                .containsKey("__streams.errors.message")
                .hasSize(7);
    }

    @Test
    void replacesTheErrorHeadersOfAResentDeadLetterAndRemovesThemWhenItPasses() {
        start();
        TestRecord<String, String> letter = new TestRecord<>("key", "{", headers("trace", "1"));

        for (int i = 0; i < 50; i++) {
            in.pipeInput(letter);
            letter = deadLetters.readRecord();
        }
        in.pipeInput(new TestRecord<>("key", "{}", letter.headers()));

        assertThat(texts(letter.headers())).hasSize(7).containsEntry("__streams.errors.offset", "49");
        assertThat(texts(out.readRecord().headers())).containsOnlyKeys("trace");
    }

    @Test
    void cutsADeadLetterDownUntilItFits() {
        settings.put("producer.max.request.size", "2000");
        start();
        String large = "x".repeat(2000);

        in.pipeInput(new TestRecord<>("key", large, headers("trace", "1")));
        in.pipeInput(new TestRecord<>("key", "{}", headers("trace", large)));
        in.pipeInput(new TestRecord<>(large, null, headers("trace", "1")));

        List<TestRecord<String, String>> letters = deadLetters.readRecordsToList();
        assertThat(letters).map(TestRecord::value).containsExactly("", "", "");
        assertThat(letters).map(TestRecord::key).containsExactly("key", "key", null);
        assertThat(letters).map(letter -> texts(letter.headers()).get("trace")).containsExactly("1", null, null);
        assertThat(letters)
                .map(letter -> texts(letter.headers()).get("oidmint.error.truncated"))
                .containsExactly("value", "value,headers", "value,headers,key");
    }

    @Test
    void givesTheCurrentTimeToARecordFromTheFuture() {
        start();

        in.pipeInput("{}", NOW.plusSeconds(58 * 60));
        in.pipeInput("{}", NOW.plusSeconds(2 * 3600));
        in.pipeInput("bad", NOW.plusSeconds(2 * 3600));

        assertThat(out.readRecordsToList())
                .map(TestRecord::getRecordTime)
                .containsExactly(NOW.plusSeconds(58 * 60), NOW);
        assertThat(deadLetters.readRecord().getRecordTime()).isEqualTo(NOW);
    }

    @Test
    void dropsASchemaIdHeaderFromTheOutputButNotFromADeadLetter() {
        var registry = new InMemorySchemaRegistry();
        registry.register("posts-value", RegistrySchema.avro("{\"type\":\"record\",\"name\":\"Empty\",\"fields\":[]}"));
        start(fixed(AvroFormat.of(registry)).topology());

        in.pipeInput(new TestRecord<>("key", "", headers("__value_schema_id", "\0\0\0\0\1")));
        in.pipeInput(new TestRecord<>("key", "trailing", headers("__value_schema_id", "\0\0\0\0\1")));

        assertThat(out.readRecord()).isEqualTo(new TestRecord<>("key", "\0\0\0\0\2" + (char) 48 + FIRST_ID, NOW));
        assertThat(texts(deadLetters.readRecord().headers())).containsKey("__value_schema_id");
    }

    @Test
    void stopsAtAWrongSetUpWithoutADeadLetter() {
        start(builder(target -> (value, headers, ids) -> {
                    throw new SetupException("401");
                })
                .topology());

        assertThatThrownBy(() -> in.pipeInput("{}")).hasRootCauseInstanceOf(SetupException.class);
        assertThat(deadLetters.isEmpty()).isTrue();
    }

    @Test
    void worksAsAStepInAUsersStreamWithoutRepartitioning() {
        StreamsBuilder streams = new StreamsBuilder();
        var lines = streams.stream("posts", Consumed.with(Serdes.String(), Serdes.String()))
                .flatMapValues(
                        text -> text.lines().map(line -> line.getBytes(UTF_8)).toList());
        var enriched = fixed(JsonFormat.hex()).addIds(lines, Serdes.String());
        enriched.to("out", Produced.with(Serdes.String(), Serdes.ByteArray()));
        enriched.groupByKey()
                .count(Materialized.<String, Long>as(Stores.inMemoryKeyValueStore("counts"))
                        .withKeySerde(Serdes.String()));
        Topology topology = streams.build();
        start(topology);

        in.pipeInput("key", "{}\nbad\n{\"_id\":7}");

        assertThat(out.readValuesToList()).containsExactly("{\"_id\":\"" + FIRST_ID + "\"}", "{\"_id\":7}");
        TestRecord<String, String> letter = deadLetters.readRecord();
        assertThat(letter.key()).isEqualTo("key");
        assertThat(texts(letter.headers())).containsEntry("oidmint.error.reason", "malformed");
        assertThat(topology.describe().subtopologies()).hasSize(1);
    }

    /** Streams numbers a user's unnamed stores and topics after the nodes before them, so more or fewer would rename those. */
    @Test
    void aStepAlwaysTakesTheSameNumberOfNodes() {
        StreamsBuilder streams = new StreamsBuilder();

        builder(JsonFormat.hex())
                .addIds(streams.stream("posts"), Serdes.String())
                .to("out");

        assertThat(streams.build().describe().toString()).contains("KSTREAM-SINK-0000000007 (topic: out)");
    }

    @Test
    void aReplayDoesNotAskAgainAboutAnUnknownSchemaButANewRecordDoes() {
        AtomicInteger calls = new AtomicInteger();
        Topology topology = builder(target -> (value, headers, ids) -> {
                    calls.incrementAndGet();
                    throw new BadRecordException(Reason.UNKNOWN_SCHEMA, "No such schema.");
                })
                .topology();
        start(topology);
        in.pipeValueList(List.of("a", "b"));
        driver.close();

        start(topology);
        in.pipeValueList(List.of("a", "b", "a"));

        assertThat(deadLetters.getQueueSize()).isEqualTo(3);
        assertThat(calls).hasValue(3);

        driver.close();
        start(topology);
        driver.advanceWallClockTime(Duration.ofMinutes(3));
        in.pipeInput("a");
        assertThat(calls).as("a second try, much later").hasValue(4);
    }

    @Test
    void refusesOffsetIdsInAStep() {
        var stream = new StreamsBuilder().<byte[], byte[]>stream("posts");

        assertThatIllegalStateException()
                .isThrownBy(() ->
                        builder(JsonFormat.hex()).offsetIds(Uuid.randomUuid()).addIds(stream, Serdes.ByteArray()))
                .withMessageContaining("only with topology()");
    }

    @Test
    void refusesMissingAndEqualTopics() {
        assertThatIllegalStateException()
                .isThrownBy(Oidmint.of(JsonFormat.hex()).inputTopic("posts")::topology)
                .withMessageContaining("outputTopic()");
        assertThatIllegalStateException()
                .isThrownBy(builder(JsonFormat.hex()).deadLetterTopic("out")::topology)
                .withMessageContaining("must differ");
    }

    private static Headers headers(String name, String value) {
        return new RecordHeaders().add(name, value.getBytes(UTF_8));
    }

    /** Fails if a name is there twice. */
    private static Map<String, String> texts(Headers headers) {
        return Arrays.stream(headers.toArray())
                .collect(toMap(Header::key, header -> new String(header.value(), UTF_8)));
    }
}
