package io.github.oidmint.kafka;

import io.github.oidmint.SetupException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads a stretch of one partition, and fails rather than miss a record of it. */
public final class PartitionReader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(50);

    private final Consumer<byte[], byte[]> consumer;
    private final Duration patience;
    private final Queue<ConsumerRecord<byte[], byte[]>> polled = new ArrayDeque<>();
    private TopicPartition partition = new TopicPartition("", 0);
    private long position;
    private long end;

    public PartitionReader(ClusterClient cluster, IsolationLevel isolation) {
        this(cluster, isolation, Map.of(), ClusterClient.TIMEOUT);
    }

    /** With further settings for its consumer, and another limit to the time that it waits for Kafka. */
    public PartitionReader(
            ClusterClient cluster, IsolationLevel isolation, Map<String, Object> tuning, Duration patience) {
        Map<String, Object> settings = new HashMap<>(tuning);
        settings.put("isolation.level", isolation.toString());
        settings.put("auto.offset.reset", "none");
        settings.put("default.api.timeout.ms", (int) patience.toMillis());
        this.consumer = cluster.boundedConsumer(settings);
        this.patience = patience;
    }

    /** The offset after the last record that its isolation level shows. */
    public long end(TopicPartition partition) {
        return consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L);
    }

    /** The first offset from this one on that retention has left. */
    public long leftFrom(TopicPartition partition, long offset) {
        return Math.max(offset, consumer.beginningOffsets(List.of(partition)).getOrDefault(partition, 0L));
    }

    /** Turns to the offsets from {@code from} to before {@code to}. */
    public PartitionReader over(TopicPartition partition, long from, long to) {
        this.partition = partition;
        polled.clear();
        position = from;
        end = to;
        if (from < to) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, from);
        }
        return this;
    }

    /** Null at the end of the stretch. */
    @Nullable
    public ConsumerRecord<byte[], byte[]> next() {
        long movedAt = System.nanoTime();
        // The position counts, not the last record: markers and aborted records have offsets but are never returned.
        while (polled.isEmpty() && position < end) {
            long before = position;
            poll();
            if (position > before) {
                movedAt = System.nanoTime();
            } else if (System.nanoTime() - movedAt > patience.toNanos()) {
                throw new SetupException(
                        "Cannot read %s beyond offset %s: it has no leader, or a producer keeps a transaction open. Try again later."
                                .formatted(partition, position),
                        new TimeoutException("No record came for " + patience.toSeconds() + " s."));
            }
        }
        ConsumerRecord<byte[], byte[]> next = polled.poll();
        return next != null && next.offset() < end ? next : null;
    }

    private void poll() {
        try {
            consumer.poll(POLL).forEach(polled::add);
            position = consumer.position(partition);
        } catch (OffsetOutOfRangeException e) {
            throw new SetupException(
                    "Records of %s were deleted while they were read. Try again.".formatted(partition), e);
        }
    }

    /** It has nothing to commit, so it does not wait for the fetch in flight. */
    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
