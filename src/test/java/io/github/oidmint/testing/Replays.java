package io.github.oidmint.testing;

import static org.awaitility.Awaitility.await;

import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.GroupAdmin;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** What it takes to have records read a second time, and to see both. */
public final class Replays {
    /** Options with which a process commits nothing for a minute after its first commit, and so can be killed with work undone. */
    public static final List<String> RARE_COMMITS = List.of(
            "--command-property",
            "commit.interval.ms=60000",
            "--command-property",
            "producer.transaction.timeout.ms=120000");

    private Replays() {}

    /** Sets the group's offsets to the topic's start, once its members have left. */
    public static void resetOffsets(String group, String topic) {
        ClusterClient cluster = TestCluster.cluster();
        await().atMost(TestCluster.PATIENCE).until(() -> !new GroupAdmin(cluster).hasMembers(group));
        Map<TopicPartition, OffsetAndMetadata> starts = new HashMap<>();
        cluster.offsets(
                        cluster.require(topic).topicPartitions(),
                        OffsetSpec.earliest(),
                        IsolationLevel.READ_UNCOMMITTED)
                .forEach((partition, offset) -> starts.put(partition, new OffsetAndMetadata(offset)));
        ClusterClient.await(
                cluster.admin().alterConsumerGroupOffsets(group, starts).all());
    }

    /** What a consumer with Kafka's default isolation gets from partition 0, once that meets the condition. */
    public static List<ConsumerRecord<byte[], byte[]>> readUncommitted(
            String topic, Predicate<List<ConsumerRecord<byte[], byte[]>>> enough) {
        await().atMost(TestCluster.PATIENCE)
                .until(() -> TestCluster.cluster().find(topic).isPresent());
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (var consumer = TestCluster.cluster().consumer(Map.of("isolation.level", "read_uncommitted"))) {
            consumer.assign(List.of(new TopicPartition(topic, 0)));
            await().atMost(TestCluster.PATIENCE)
                    .pollInterval(Duration.ofMillis(1))
                    .pollInSameThread()
                    .until(() -> {
                        consumer.poll(Duration.ofMillis(50)).forEach(records::add);
                        return enough.test(records);
                    });
        }
        return records;
    }
}
