package io.github.oidmint.streams.setup;

import io.github.oidmint.format.debezium.TableFormat;
import io.github.oidmint.format.key.KeyReader;
import io.github.oidmint.format.key.KeyShape;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.kafka.TopicReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Finds the key columns of the table that a reference names, in the topic that has the namespace's name. */
record ParentKeys(ClusterClient cluster, TableFormat format) {
    /** A partition's last offsets may be those of a tombstone and of transaction markers. */
    private static final int LAST_OFFSETS = 4;

    /** Those of the newest change event, since a table's key can change. Empty if there is no such topic or event. */
    List<String> columns(String namespace) {
        ConsumerRecord<byte[], byte[]> newest = cluster.find(namespace)
                .map(topic -> newest(namespace, Topic.partitionsOf(topic)))
                .orElse(null);
        if (newest == null) {
            return List.of();
        }
        KeyReader keys = format.keyFormat().reader(namespace);
        List<String> columns =
                KeyShape.columnNames(keys.read(newest.key(), newest.headers()).shape());
        // A namespace may also be the name of some other topic, such as the parent's output.
        return keys.hasAny(columns, newest.value(), newest.headers()).orElse(false) ? columns : List.of();
    }

    private @Nullable ConsumerRecord<byte[], byte[]> newest(String topic, List<TopicPartition> partitions) {
        Map<TopicPartition, Long> starts =
                new HashMap<>(cluster.offsets(partitions, OffsetSpec.earliest(), IsolationLevel.READ_COMMITTED));
        cluster.offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED)
                .forEach((partition, end) -> starts.merge(partition, end - LAST_OFFSETS, Math::max));
        ConsumerRecord<byte[], byte[]> newest = null;
        try (TopicReader reader = new TopicReader(cluster, topic, true)) {
            reader.seek(starts);
            while (!reader.isAtEnd()) {
                for (ConsumerRecord<byte[], byte[]> record : reader.poll()) {
                    boolean isRow = record.key() != null && record.value() != null;
                    if (isRow && (newest == null || record.timestamp() >= newest.timestamp())) {
                        newest = record;
                    }
                }
            }
        }
        return newest;
    }
}
