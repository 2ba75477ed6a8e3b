package io.github.oidmint.service;

import static io.github.oidmint.testing.TestCluster.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.oidmint.cli.Cli;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.GroupAdmin;
import io.github.oidmint.testing.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StartFromIT {
    private final Pipeline pipeline = Pipeline.withPartitions(2);

    private void send(int partition, long timestamp, int number) {
        TestCluster.send(Stream.of(new ProducerRecord<>(
                pipeline.input(), partition, timestamp, null, ("{\"_id\":" + number + "}").getBytes(UTF_8))));
    }

    private List<String> output(int atLeast) {
        return read(pipeline.output(), atLeast).stream()
                .map(record -> TestCluster.text(record).replaceAll("\\D", ""))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--start-from latest", "--command-property auto.offset.reset=latest"})
    void latestSkipsNothingAfterTheFirstStart(String latest) {
        String group = "oidmint-" + pipeline.input() + "-" + pipeline.output();
        long now = System.currentTimeMillis();
        send(0, now, 1);
        send(1, now, 2);
        try (Cli run = pipeline.run(latest.split(" "))) {
            await().atMost(TestCluster.PATIENCE)
                    .until(() -> new GroupAdmin(TestCluster.cluster())
                                    .committed(group)
                                    .size()
                            == 2);
            send(0, now, 3);
            output(1);
        }
        TestCluster.addPartitions(pipeline.input(), 3);
        send(0, now, 4);
        send(1, now, 5);
        send(2, now, 6);

        try (Cli run = pipeline.run(latest.split(" "))) {
            assertThat(output(4)).containsExactlyInAnyOrder("3", "4", "5", "6");
        }
        assertThat(pipeline.check().out()).doesNotContain("warning");
        assertThat(pipeline.check("--application-id", pipeline.output()).out()).contains("has had records");

        await().atMost(TestCluster.PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> ClusterClient.await(TestCluster.cluster()
                        .admin()
                        .deleteConsumerGroups(List.of(group))
                        .all()));
        assertThat(pipeline.run(latest.split(" ")).awaitExit().err()).contains("has run before");
        assertThat(pipeline.check("--start-from", "earliest").out()).contains("begins with up to 6 record(s)");
    }

    @Test
    void anOldRecordAndItsDeadLetterOutliveTheirArrival() {
        long now = System.currentTimeMillis();
        long old = now - Duration.ofDays(40).toMillis();
        long recent = now - Duration.ofDays(1).toMillis();
        TestCluster.createTopic(
                pipeline.output(),
                1,
                Map.of("retention.ms", "" + Duration.ofDays(3).toMillis()));
        send(0, old, 1);
        send(0, recent, 2);
        TestCluster.send(Stream.of(new ProducerRecord<>(pipeline.input(), 0, recent, null, new byte[] {'?'})));

        try (Cli run = pipeline.run()) {
            assertThat(read(pipeline.output(), 2))
                    .map(record ->
                            Math.min(now, record.timestamp()) + " " + TestCluster.header(record, "oidmint.timestamp"))
                    .containsExactly(now + " " + old, recent + " null");
            assertThat(read(pipeline.deadLetters(), 1))
                    .map(record ->
                            Math.min(now, record.timestamp()) + " " + TestCluster.header(record, "oidmint.timestamp"))
                    .containsExactly(now + " " + recent);
        }
    }

    @Test
    void aTimeBeginsAtEachPartitionsFirstRecordSinceOrAtItsEnd() {
        Instant time = Instant.now().minusSeconds(60);
        send(0, time.toEpochMilli() - 1, 1);
        send(0, time.toEpochMilli(), 2);
        send(1, time.toEpochMilli() - 1, 3);

        try (Cli run = pipeline.run("--start-from", time.toString())) {
            output(1);
            send(1, time.toEpochMilli(), 4);
            assertThat(output(2)).containsExactlyInAnyOrder("2", "4");
        }
    }

    @Test
    void checkSamplesWhatRunWouldRead() {
        TestCluster.send(pipeline.input(), "old and bad");

        assertThat(pipeline.check().exitCode()).isOne();
        assertThat(pipeline.check("--start-from", "latest").exitCode()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "--start-from 2020-01-31T12:00:00, with its zone",
        "--start-from 2999-01-01T00:00:00Z, in the past",
        "--ids key --own-ids keep, Leave out --own-ids",
        "--ids key --command-property processing.guarantee=at_least_once, exactly_once_v2",
        "--ids key --application-id a/b, --application-id",
        "--id-header oidmint.key, --id-header cannot be used",
        "--output-key ObjectId, 'keep, id, mongodb'"
    })
    void refusesOptionsThatMakeNoSense(String options, String words) {
        Cli check = pipeline.check(options.split(" "));

        assertThat(check.exitCode()).isEqualTo(2);
        assertThat(check.err()).contains(words);
    }
}
