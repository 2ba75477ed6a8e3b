package io.github.oidmint.streams.setup;

import static java.util.stream.Collectors.toMap;

import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.GroupAdmin;
import io.github.oidmint.kafka.Topic;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;

/**
 * The topic through which key ids repartition their records. Its name does not end in {@code -repartition}: Streams would
 * make such a topic again if it were deleted, and its reset tool would delete it.
 */
public final class InnerTopic {
    /** As for Streams' own repartition topics. Kafka frees a disk only by whole segments. */
    static final long SEGMENT_BYTES = 50 << 20;

    private InnerTopic() {}

    public static String name(String applicationId) {
        return applicationId + "-by-key";
    }

    /** Deletes the records before the group's committed offsets. Nothing else deletes any. */
    static void purge(Topic inner, String applicationId, ClusterClient cluster) {
        Map<TopicPartition, RecordsToDelete> read = new GroupAdmin(cluster)
                .committed(applicationId).entrySet().stream()
                        .filter(commit -> commit.getKey().topic().equals(inner.name()))
                        .collect(toMap(Map.Entry::getKey, commit -> RecordsToDelete.beforeOffset(commit.getValue())));
        if (!read.isEmpty()) {
            ClusterClient.await(cluster.admin().deleteRecords(read).all());
        }
    }
}
