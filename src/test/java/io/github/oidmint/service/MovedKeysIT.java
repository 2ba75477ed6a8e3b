package io.github.oidmint.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.cli.Cli;
import io.github.oidmint.kafka.TopicAdmin;
import io.github.oidmint.testing.TestCluster;
import java.time.Instant;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;

/** A first start on an input whose keys have changed their partitions. */
class MovedKeysIT {
    private static final String WARNING = "[partitions-added]";

    private final Pipeline pipeline = Pipeline.withPartitions(2);
    private final long now = System.currentTimeMillis();

    private static byte[] key(int number) {
        return ("key-" + number).getBytes(UTF_8);
    }

    private static IntFunction<Integer> murmur2(int partitions) {
        return number -> Utils.toPositive(Utils.murmur2(key(number))) % partitions;
    }

    private void send(long timestamp, IntFunction<Integer> partitioner) {
        TestCluster.send(IntStream.range(0, 100)
                .mapToObj(number -> new ProducerRecord<>(
                        pipeline.input(), partitioner.apply(number), timestamp, key(number), "{}".getBytes(UTF_8))));
    }

    private String check(String... options) {
        Cli check = pipeline.check(options);
        assertThat(check.exitCode()).as(check::out).isZero();
        return check.out();
    }

    @Test
    void warnsOnlyIfItWouldReadRecordsFromBeforeTheGrowth() {
        send(now - 2000, murmur2(2));
        assertThat(check("--ids", "hash")).doesNotContain(WARNING);

        new TopicAdmin(TestCluster.cluster()).grow(pipeline.input(), 3);
        send(now, murmur2(3));
        assertThat(check("--ids", "hash")).contains(WARNING);
        assertThat(check("--ids", "classic")).doesNotContain(WARNING);
        assertThat(check(
                        "--ids",
                        "hash",
                        "--start-from",
                        Instant.ofEpochMilli(now - 1000).toString()))
                .doesNotContain(WARNING);
    }

    @Test
    void anotherPartitionerIsNoGrowth() {
        send(now, number -> number % 2);

        assertThat(check("--ids", "key")).doesNotContain(WARNING);
    }

    @Test
    void aLaterProducerWithAnotherPartitionerIsNoGrowth() {
        send(now - 2000, murmur2(2));
        send(now, number -> number % 2);

        assertThat(check(
                        "--ids",
                        "key",
                        "--start-from",
                        Instant.ofEpochMilli(now - 1000).toString()))
                .doesNotContain(WARNING);
    }
}
