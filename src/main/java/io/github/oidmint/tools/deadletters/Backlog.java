package io.github.oidmint.tools.deadletters;

import io.github.oidmint.SetupException;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.GroupAdmin;
import io.github.oidmint.kafka.PartitionReader;
import io.github.oidmint.kafka.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The dead letters of a topic that were neither resent nor skipped when this was made. */
public final class Backlog {
    /** Kafka's default for {@code offsets.retention.minutes}. Only an administrator may ask for the real one. */
    private static final Duration OFFSETS_RETENTION = Duration.ofDays(7);

    private final ClusterClient cluster;
    private final String topic;
    private final List<TopicPartition> partitions;
    private final Map<TopicPartition, Long> starts = new HashMap<>();
    private final Map<TopicPartition, Long> ends;
    private final boolean hasCommittedOffsets;
    private final boolean hasStartFrom;
    private long expired;

    /**
     * Looks where the letters begin and end.
     *
     * @param offsets the committed offsets of the topic's {@link #group}
     * @param startFrom where to begin if there are none
     */
    Backlog(ClusterClient cluster, Topic topic, Map<TopicPartition, Long> offsets, @Nullable OffsetSpec startFrom) {
        this.cluster = cluster;
        this.topic = topic.name();
        this.partitions = topic.topicPartitions();
        this.ends = cluster.offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
        this.hasCommittedOffsets = !offsets.isEmpty();
        this.hasStartFrom = startFrom != null;
        OffsetSpec first = offsets.isEmpty() && startFrom != null ? startFrom : OffsetSpec.earliest();
        cluster.offsets(partitions, first, IsolationLevel.READ_COMMITTED).forEach((partition, offset) -> {
            // Negative if no letter is that late.
            long earliest = offset < 0 ? end(partition) : Math.min(offset, end(partition));
            long committed = offsets.getOrDefault(partition, earliest);
            if (committed > end(partition)) {
                throw new SetupException(
                        "The group %s is past the end of %s, so the topic was made again or has lost records. Delete the group."
                                .formatted(group(this.topic), partition));
            }
            expired += Math.max(0, earliest - committed);
            starts.put(partition, Math.max(earliest, committed));
        });
    }

    /** For looking only: a resend may be under way. */
    public static Backlog of(ClusterClient cluster, String topic, @Nullable OffsetSpec startFrom) {
        return new Backlog(cluster, cluster.require(topic), new GroupAdmin(cluster).committed(group(topic)), startFrom);
    }

    /** The consumer group whose offsets a resend commits, and the transactional id. A new name would resend every letter. */
    static String group(String topic) {
        return "oidmint-resend-" + topic;
    }

    List<TopicPartition> partitions() {
        return partitions;
    }

    Map<TopicPartition, Long> starts() {
        return Map.copyOf(starts);
    }

    Map<TopicPartition, Long> ends() {
        return ends;
    }

    private long end(TopicPartition partition) {
        return Objects.requireNonNull(ends.get(partition));
    }

    PartitionReader read(TopicPartition partition, PartitionReader reader) {
        return reader.over(partition, Objects.requireNonNull(starts.get(partition)), end(partition));
    }

    void forEach(Consumer<DeadLetter> action) {
        try (var reader = new PartitionReader(cluster, IsolationLevel.READ_COMMITTED)) {
            for (TopicPartition partition : partitions) {
                read(partition, reader);
                for (var record = reader.next(); record != null; record = reader.next()) {
                    action.accept(new DeadLetter(record));
                }
            }
        }
    }

    /**
     * Gives out the letters that a resend would try to send, and returns how many others there are. Those would go back
     * if a file named them, which must not happen by an oversight.
     */
    public long forEachToMend(Consumer<ConsumerRecord<byte[], byte[]>> action) {
        AtomicLong heldBack = new AtomicLong();
        forEach(letter -> {
            if (letter.heldBack() == null) {
                action.accept(letter.record());
            } else {
                heldBack.incrementAndGet();
            }
        });
        return heldBack.get();
    }

    /** Reads the letters before this one again, in the order of {@link #partitions}, as far as retention has left them. */
    void forEachBefore(TopicPartition last, long offset, PartitionReader reader, Consumer<DeadLetter> action) {
        for (TopicPartition partition : partitions.subList(0, partitions.indexOf(last) + 1)) {
            long from = reader.leftFrom(partition, Objects.requireNonNull(starts.get(partition)));
            reader.over(partition, from, partition.equals(last) ? offset : end(partition));
            for (var record = reader.next(); record != null; record = reader.next()) {
                action.accept(new DeadLetter(record));
            }
        }
    }

    /** Says what {@code --letters-from} does, if it is given. */
    public Optional<String> startNotice() {
        if (!hasStartFrom) {
            return Optional.empty();
        }
        if (hasCommittedOffsets) {
            return Optional.of(
                    "--letters-from is ignored, since the group %s has committed offsets.".formatted(group(topic)));
        }
        long before = 0;
        try (var reader = new PartitionReader(cluster, IsolationLevel.READ_COMMITTED)) {
            for (var start : starts.entrySet()) {
                reader.over(start.getKey(), reader.leftFrom(start.getKey(), 0), start.getValue());
                while (reader.next() != null) {
                    before++;
                }
            }
        }
        return Optional.of("--letters-from passes over %s earlier letter(s).".formatted(before));
    }

    /** Says so if retention has deleted letters that were waiting. */
    public Optional<String> retentionWarning() {
        return expired == 0
                ? Optional.empty()
                : Optional.of("Up to %s letter(s) were deleted from %s before they were resent. Raise its retention."
                        .formatted(expired, topic));
    }

    /** Says so if these letters may have been dealt with so long ago that Kafka has dropped the group's offsets. */
    public Optional<String> expiredOffsetsWarning() {
        if (hasCommittedOffsets || hasStartFrom) {
            return Optional.empty();
        }
        long longAgo = Instant.now().minus(OFFSETS_RETENTION).toEpochMilli();
        try (var reader = new PartitionReader(cluster, IsolationLevel.READ_COMMITTED)) {
            return partitions.stream()
                    .map(partition -> read(partition, reader).next())
                    .filter(first -> first != null && first.timestamp() < longAgo)
                    .findFirst()
                    .map(old ->
                            ("%s has letters older than %s days, after which Kafka forgets which were resent or skipped."
                                            + " If no letter was ever resent or skipped, add --letters-from earliest. Otherwise give --letters-from the time at which the first letter that you want was written. Try it with --dry-run.")
                                    .formatted(topic, OFFSETS_RETENTION.toDays()));
        }
    }
}
