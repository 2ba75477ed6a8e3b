package io.github.oidmint.streams.setup;

import static org.apache.kafka.common.IsolationLevel.READ_COMMITTED;

import io.github.oidmint.SetupException;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.PartitionReader;
import io.github.oidmint.kafka.Topic;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;

/**
 * Finds unread records from before the input gained partitions, which Kafka itself does not tell. The last partition is the
 * newest. If Kafka's default partitioner has placed its keys, then an older record that it would place elsewhere is such a one.
 */
record MovedKeys(ClusterClient cluster, Topic input) {
    /** Another partitioner agrees with the default one on so many keys with a chance of at most 1 in 65,536. */
    private static final int KEYS = 16;

    private static final int OFFSETS = 8 * KEYS;

    /** A key's first record among those that were read, and whether the default partitioner would put it there. */
    private record Placed(long timestamp, boolean isInPlace) {}

    /**
     * Whether a route that goes on from the next offsets would meet any. It reads a few records of two partitions.
     *
     * @param starts each partition's first offset
     */
    boolean areAhead(Map<TopicPartition, Long> next, Map<TopicPartition, Long> starts) {
        List<TopicPartition> partitions = input.topicPartitions();
        if (partitions.size() == 1) {
            return false;
        }
        TopicPartition newest = partitions.get(partitions.size() - 1);
        var ends = cluster.offsets(partitions, OffsetSpec.latest(), READ_COMMITTED);
        for (TopicPartition older : partitions.subList(0, partitions.size() - 1)) {
            long from = Math.max(next.getOrDefault(older, 0L), starts.getOrDefault(older, 0L));
            if (from < ends.getOrDefault(older, 0L)) {
                try (PartitionReader reader = new PartitionReader(cluster, READ_COMMITTED)) {
                    List<Placed> misplaced = sample(reader, older, from, ends).stream()
                            .filter(key -> !key.isInPlace())
                            .toList();
                    return !misplaced.isEmpty()
                            && precede(misplaced, sample(reader, newest, starts.getOrDefault(newest, 0L), ends));
                } catch (AuthorizationException | SetupException unreadable) {
                    // The input's own rule names a missing permission, and retention may just have deleted the records.
                    return false;
                }
            }
        }
        return false;
    }

    /** A later record is from a producer with another partitioner. */
    private static boolean precede(List<Placed> misplaced, List<Placed> newest) {
        return newest.size() == KEYS
                && newest.stream().allMatch(Placed::isInPlace)
                && misplaced.stream()
                        .anyMatch(old -> newest.stream().allMatch(key -> old.timestamp() <= key.timestamp()));
    }

    private List<Placed> sample(
            PartitionReader reader, TopicPartition partition, long from, Map<TopicPartition, Long> ends) {
        reader.over(partition, from, Math.min(from + OFFSETS, ends.getOrDefault(partition, 0L)));
        Map<ByteBuffer, Placed> keys = new HashMap<>();
        for (var record = reader.next(); record != null && keys.size() < KEYS; record = reader.next()) {
            if (record.key() != null) {
                int place = KeyMapTopic.partitionOf(record.key(), input.partitions());
                keys.putIfAbsent(
                        ByteBuffer.wrap(record.key()), new Placed(record.timestamp(), place == partition.partition()));
            }
        }
        return List.copyOf(keys.values());
    }
}
