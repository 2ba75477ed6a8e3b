package io.github.oidmint.streams.setup;

import static org.apache.kafka.common.IsolationLevel.READ_COMMITTED;

import io.github.oidmint.SetupException;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.PartitionReader;
import io.github.oidmint.kafka.Topic;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;

/**
 * Finds unread records from before the input gained partitions, which Kafka itself does not tell. The last partition is the
 * newest. If Kafka's default partitioner has placed its keys, then a key that it would not place where it is has moved since.
 */
record MovedKeys(ClusterClient cluster, Topic input) {
    /** Another partitioner agrees with the default one on so many keys with a chance of at most 1 in 65,536. */
    private static final int KEYS = 16;

    private static final int OFFSETS = 8 * KEYS;

    /** Whether a route that goes on from these offsets would meet any. It reads a few records of two partitions. */
    boolean areAhead(Map<TopicPartition, Long> next) {
        List<TopicPartition> older = new ArrayList<>(input.topicPartitions());
        TopicPartition newest = older.remove(older.size() - 1);
        if (older.isEmpty()) {
            return false;
        }
        var starts = cluster.offsets(input.topicPartitions(), OffsetSpec.earliest(), READ_COMMITTED);
        var ends = cluster.offsets(input.topicPartitions(), OffsetSpec.latest(), READ_COMMITTED);
        Comparator<TopicPartition> byLag = Comparator.comparingLong(partition -> ends.getOrDefault(partition, 0L)
                - Math.max(next.getOrDefault(partition, 0L), starts.getOrDefault(partition, 0L)));
        TopicPartition behind = Collections.max(older, byLag);
        long from = Math.max(next.getOrDefault(behind, 0L), starts.getOrDefault(behind, 0L));
        if (from >= ends.getOrDefault(behind, 0L)) {
            return false;
        }
        try (PartitionReader reader = new PartitionReader(cluster, READ_COMMITTED)) {
            if (!areInPlace(reader, behind, from, ends).contains(false)) {
                return false;
            }
            List<Boolean> present = areInPlace(reader, newest, starts.getOrDefault(newest, 0L), ends);
            return present.size() == KEYS && !present.contains(false);
        } catch (AuthorizationException | SetupException unreadable) {
            // The input's own rule names a missing permission, and retention may just have deleted the records.
            return false;
        }
    }

    /** For each of the next distinct keys, whether the default partitioner would place it here. */
    private List<Boolean> areInPlace(
            PartitionReader reader, TopicPartition partition, long from, Map<TopicPartition, Long> ends) {
        reader.over(partition, from, Math.min(from + OFFSETS, ends.getOrDefault(partition, 0L)));
        Map<ByteBuffer, Boolean> keys = new HashMap<>();
        for (var record = reader.next(); record != null && keys.size() < KEYS; record = reader.next()) {
            if (record.key() != null) {
                keys.put(
                        ByteBuffer.wrap(record.key()),
                        KeyMapTopic.partitionOf(record.key(), input.partitions()) == partition.partition());
            }
        }
        return List.copyOf(keys.values());
    }
}
