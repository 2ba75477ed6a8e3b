package io.github.oidmint.streams.setup;

import static org.apache.kafka.common.IsolationLevel.READ_COMMITTED;

import io.github.oidmint.format.debezium.TableColumns;
import io.github.oidmint.format.debezium.TableFormat;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.kafka.TopicReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Finds a table's columns in the newest change event of its topic, since they can change. */
record NewestEvents(ClusterClient cluster, TableFormat format) {
    /** A partition's last offsets may be those of tombstones, aborted records and transaction markers. */
    private static final List<Integer> LAST_OFFSETS = List.of(4, 64, 4096);

    TableColumns columns(String topic) {
        ConsumerRecord<byte[], byte[]> newest = cluster.find(topic)
                .map(found -> newest(topic, Topic.partitionsOf(found)))
                .orElse(null);
        return newest == null
                ? TableColumns.UNKNOWN
                : format.columnsOf(topic, newest.key(), newest.value(), newest.headers());
    }

    private @Nullable ConsumerRecord<byte[], byte[]> newest(String topic, List<TopicPartition> partitions) {
        Map<TopicPartition, Long> starts = cluster.offsets(partitions, OffsetSpec.earliest(), READ_COMMITTED);
        Map<TopicPartition, Long> ends = cluster.offsets(partitions, OffsetSpec.latest(), READ_COMMITTED);
        Map<TopicPartition, Long> from = new HashMap<>(ends);
        for (int offsets : LAST_OFFSETS) {
            if (from.equals(starts)) {
                break;
            }
            ends.forEach((partition, end) ->
                    from.put(partition, Math.max(end - offsets, starts.getOrDefault(partition, 0L))));
            ConsumerRecord<byte[], byte[]> newest = newestFrom(topic, from);
            if (newest != null) {
                return newest;
            }
        }
        return null;
    }

    private @Nullable ConsumerRecord<byte[], byte[]> newestFrom(String topic, Map<TopicPartition, Long> offsets) {
        ConsumerRecord<byte[], byte[]> newest = null;
        try (TopicReader reader = new TopicReader(cluster, topic, true)) {
            reader.seek(offsets);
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
