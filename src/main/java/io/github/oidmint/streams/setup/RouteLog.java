package io.github.oidmint.streams.setup;

import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.PartitionReader;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/**
 * The topic {@code <application id>-route}, which has one partition and forgets nothing. Of the entries of one generation
 * the first holds, so all who race agree on the winner.
 */
public record RouteLog(ClusterClient cluster, String applicationId) {
    public static String topic(String applicationId) {
        return applicationId + "-route";
    }

    /** The entry that holds. Empty if there is none, or no topic. */
    public Optional<RouteRecord> read() {
        return cluster.find(topic(applicationId)).isEmpty() ? Optional.empty() : readUpTo(-1);
    }

    /** Appends the entry, and returns the one that holds afterwards: this one, unless another writer was quicker. */
    public RouteRecord append(RouteRecord entry) {
        long offset = cluster.append(partition(), entry.toJson());
        return offset == 0 ? entry : readUpTo(offset + 1).orElseThrow();
    }

    private Optional<RouteRecord> readUpTo(long leastEnd) {
        Optional<RouteRecord> holder = Optional.empty();
        try (var reader = new PartitionReader(
                cluster, IsolationLevel.READ_UNCOMMITTED, Map.of("fetch.min.bytes", 1), ClusterClient.TIMEOUT)) {
            reader.over(partition(), reader.leftFrom(partition(), 0), Math.max(leastEnd, reader.end(partition())));
            for (var record = reader.next(); record != null; record = reader.next()) {
                long generation = holder.map(RouteRecord::generation).orElse(0L);
                Optional<RouteRecord> later =
                        RouteRecord.fromJson(record.value()).filter(entry -> entry.generation() > generation);
                holder = later.isPresent() ? later : holder;
            }
        }
        return holder;
    }

    private TopicPartition partition() {
        return new TopicPartition(topic(applicationId), 0);
    }
}
