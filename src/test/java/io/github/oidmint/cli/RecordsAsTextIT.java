package io.github.oidmint.cli;

import static io.github.oidmint.testing.TestCluster.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.kafka.TopicAdmin;
import io.github.oidmint.testing.TestCluster;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.Test;

/** {@code --records} and {@code --skip-bad} on a real broker. */
class RecordsAsTextIT {
    private final String source = TestCluster.newTopic(3);
    private final String target = TestCluster.newName();

    @Test
    void printsEveryPartOfARecord() {
        var headers = new RecordHeaders().add("a", utf8("é")).add("b", null).add("a", new byte[] {-1});
        TestCluster.send(Stream.of(
                new ProducerRecord<>(source, 0, 7L, null, utf8("{ \"n\": 1 }\n"), headers),
                new ProducerRecord<>(source, 0, 8L, null, null, null)));

        Cli printed = consume("--until-end");

        assertThat(printed.out()).isEqualTo("""
                {"key":null,"value":"{ \\"n\\": 1 }\\n","headers":[["a","é"],["b",null],["a",{"$base64":"/w=="}]],\
                "timestamp":7,"partition":0,"offset":0}
                {"key":null,"value":null,"headers":[],"timestamp":8,"partition":0,"offset":1}
                """);
        assertThat(printed.err()).isEmpty();
    }

    @Test
    void copiesRandomRecordsByteForByte() {
        Random random = new Random(1);
        long now = System.currentTimeMillis();
        TestCluster.send(IntStream.range(0, 500).mapToObj(n -> {
            var headers = new RecordHeaders();
            random.ints(random.nextInt(4), 0, 3)
                    .forEach(name -> headers.add(List.of("", "a", "\"😀\n").get(name), bytes(random)));
            return new ProducerRecord<>(
                    source, random.nextInt(3), now - random.nextInt(1 << 20), bytes(random), bytes(random), headers);
        }));
        Cli printed = consume("--until-end");

        Cli sent = produce(target, printed.out(), "--records", "--partitions=3");

        assertThat(sent.err()).isEqualToIgnoringNewLines("Sent 500 records to " + target + ".");
        assertThat(read(target))
                .map(RecordsAsTextIT::everything)
                .containsExactlyInAnyOrderElementsOf(
                        read(source).stream().map(RecordsAsTextIT::everything).toList());
    }

    @Test
    void takesBackAValueWhoseTextIsLargerThanAnyDocument() {
        String value = "\\u0000".repeat(6 << 20);

        assertThat(produce(target, "{\"value\":\"" + value + "\"}", "--records").exitCode())
                .isZero();

        assertThat(read(target).get(0).value()).isEqualTo(new byte[6 << 20]);
    }

    @Test
    void placesKeysAsKafkasProducerDoes() {
        List<String> keys = Stream.concat(Stream.of(""), IntStream.range(0, 30).mapToObj("k%s"::formatted))
                .toList();
        TestCluster.send(keys.stream().map(key -> new ProducerRecord<>(source, utf8(key), utf8("v"))));
        List<String> lines = keys.stream()
                .map("{\"key\":\"%s\",\"value\":\"v\",\"partition\":99,\"offset\":5}\n"::formatted)
                .toList();

        produce(target, String.join("", lines), "--records", "--partitions=3");

        assertThat(read(target))
                .map(RecordsAsTextIT::place)
                .containsExactlyInAnyOrderElementsOf(
                        read(source).stream().map(RecordsAsTextIT::place).toList());
    }

    @Test
    void reportsEachRecordThatACompactedTopicWouldRefuse() {
        new TopicAdmin(TestCluster.cluster())
                .create(new NewTopic(target, 1, (short) 1).configs(Map.of("cleanup.policy", "compact")));
        String lines = """
                {"key":"a","value":"v"}
                {"value":"v"}
                {"key":"b","value":null,"timestamp":99999999999999}
                {"key":"e","vlaue":null}
                {"key":"a","value":null}
                """;

        Cli stopped = produce(target, lines, "--records");
        Cli skipping = produce(target, lines, "--records", "--skip-bad");

        assertThat(produce(target, "{}").err()).contains("needs keys", "--records");
        assertThat(stopped.exitCode()).isEqualTo(1);
        assertThat(stopped.err()).contains("line 2", "Sent 1 record to");
        assertThat(skipping.exitCode()).isEqualTo(2);
        assertThat(skipping.err().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("line 2", "no key", "compacted"),
                        line -> assertThat(line).contains("line 3", "message.timestamp.after.max.ms"),
                        line -> assertThat(line).contains("line 4", "no member \"vlaue\""),
                        line -> assertThat(line).endsWith("Went on past 3 faults. Sent 2 records to " + target + "."));
        assertThat(read(target)).hasSize(3);
    }

    @Test
    void skipsBadDocumentsAndSucceedsOnlyWithoutAny() {
        Cli skipping = produce(target, "NaN\n{\"n\":1}\n{\"$base64\":\"AA==\"}\n{\"n\":2}", "--skip-bad");

        assertThat(skipping.exitCode()).isEqualTo(2);
        assertThat(skipping.err()).contains("line 3", "--records", "past 2 faults. Sent 2 documents");
        assertThat(produce(target, "{\"n\":3}", "--skip-bad").exitCode()).isZero();
        assertThat(read(target)).map(TestCluster::text).containsExactly("{\"n\":1}", "{\"n\":2}", "{\"n\":3}");
    }

    @Test
    void refusesOptionsThatDoNotGoTogether() {
        assertThat(produce(target, "", "--records", "--schema=schemas/post-v1.avsc")
                        .err())
                .contains("Remove --schema");
    }

    private Cli consume(String... more) {
        return run("", Stream.of("consume", "--records", "--topic", source), more);
    }

    private static Cli produce(String topic, String lines, String... more) {
        return run(lines, Stream.of("produce", "-", "--topic", topic), more);
    }

    private static Cli run(String in, Stream<String> command, String... more) {
        return Cli.run(
                utf8(in),
                Map.of("OIDMINT_BOOTSTRAP_SERVER", TestCluster.address()),
                Stream.concat(command, Stream.of(more)).toArray(String[]::new));
    }

    private static byte[] bytes(Random random) {
        byte[] noise = new byte[random.nextInt(6)];
        random.nextBytes(noise);
        List<String> texts =
                List.of("null", "\uFEFF{}", "{\"$base64\":\"AA==\"}", "\0\r\n\\\u007f\u2028", "😀\uFFFD\uFFFF", " ");
        return switch (random.nextInt(4)) {
            case 0 -> null;
            case 1 -> utf8(texts.get(random.nextInt(texts.size())));
            default -> noise;
        };
    }

    private static String everything(ConsumerRecord<byte[], byte[]> record) {
        return Arrays.deepToString(new Object[] {
            record.timestamp(), record.key(), record.value(), record.headers().toArray()
        });
    }

    private static String place(ConsumerRecord<byte[], byte[]> record) {
        return new String(record.key(), UTF_8) + " in " + record.partition();
    }

    private static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }
}
