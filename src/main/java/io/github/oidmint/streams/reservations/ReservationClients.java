package io.github.oidmint.streams.reservations;

import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.PartitionReader;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.kafka.TopicAdmin;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.processor.internals.StreamThread;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The plain clients through which all tasks of one topology reserve, and the thread that trims their partitions. */
final class ReservationClients implements AutoCloseable {
    static final int ENTRIES_PER_READ = 128;

    private static final Logger LOG = LoggerFactory.getLogger(ReservationClients.class);
    private static final Duration FIRST_TRIM = Duration.ofSeconds(10);
    /** As Streams purges its own repartition topics. */
    private static final Duration PURGE_INTERVAL = Duration.ofSeconds(30);

    private static final Duration TRIM_INTERVAL = Duration.ofMinutes(5);
    /** Short, since a stream thread waits: between two tries it reports the outage, and notices that it is to stop. */
    static final Duration TIMEOUT = Duration.ofSeconds(5);

    private static final int TIMEOUT_MS = (int) TIMEOUT.toMillis();

    /** The user's tuning is for documents. A repeated append is harmless, so idempotence is off. */
    private static final Map<String, Object> PRODUCER = Map.of(
            "linger.ms",
            0,
            "batch.size",
            1024,
            "compression.type",
            "none",
            "enable.idempotence",
            false,
            "max.block.ms",
            TIMEOUT_MS,
            "request.timeout.ms",
            TIMEOUT_MS,
            "delivery.timeout.ms",
            TIMEOUT_MS);

    /** A fetch that waits at the end of one partition would hold up the next task's read of another. */
    private static final Map<String, Object> CONSUMER = Map.of(
            "fetch.min.bytes",
            1,
            "fetch.max.wait.ms",
            1,
            "max.poll.records",
            ENTRIES_PER_READ,
            "max.partition.fetch.bytes",
            64 << 10);

    private final Topic input;
    private final Topic reservations;
    private final TopicIds topicIds;
    private final ReservationCounts counts;
    private final ClusterClient cluster;
    private final Producer<byte[], byte[]> producer;
    private final PartitionReader reader;
    private final ScheduledExecutorService trimming;
    private final Set<Integer> served = ConcurrentHashMap.newKeySet();
    private volatile int partitions;

    ReservationClients(
            Map<String, Object> kafka,
            Topic input,
            Topic reservations,
            TopicIds topicIds,
            ReservationCounts counts,
            Consumer<ClusterClient> purgeInput) {
        this.input = input;
        this.reservations = reservations;
        this.topicIds = topicIds;
        this.counts = counts;
        this.partitions = reservations.partitions();
        this.cluster = ClusterClient.open(kafka);
        this.producer = cluster.producer(PRODUCER);
        this.reader = newReader();
        this.trimming = Executors.newSingleThreadScheduledExecutor(work -> {
            Thread thread = new Thread(work, "oidmint-trim " + reservations.name());
            thread.setDaemon(true);
            return thread;
        });
        var unusedPurge = trimming.scheduleWithFixedDelay(
                () -> tidy(input, () -> purgeInput.accept(cluster)),
                FIRST_TRIM.toMillis() / 2,
                PURGE_INTERVAL.toMillis(),
                TimeUnit.MILLISECONDS);
        if (reservations.allows(AclOperation.DELETE)) {
            var unused = trimming.scheduleWithFixedDelay(
                    () -> tidy(reservations, this::trim),
                    FIRST_TRIM.toMillis(),
                    TRIM_INTERVAL.toMillis(),
                    TimeUnit.MILLISECONDS);
        }
    }

    private PartitionReader newReader() {
        return new PartitionReader(cluster, IsolationLevel.READ_UNCOMMITTED, CONSUMER, TIMEOUT);
    }

    /** The log for a task's partition, which is trimmed from now on. */
    ReservationLog log(int partition) {
        served.add(partition);
        return new KafkaReservationLog(this, reader, new TopicPartition(reservations.name(), partition));
    }

    InputPartition input(int partition) {
        return new InputPartition() {
            private final String topicId = input.id().toString();

            @Override
            public String topicId() {
                return topicId;
            }

            @Override
            public void confirmTopicId(long sinceMs) {
                if (!topicIds.isConfirmed(sinceMs)) {
                    waitingFor(() -> topicIds.confirm(sinceMs, cluster));
                }
            }

            @Override
            public void doubtTopicId() {
                topicIds.doubt();
            }

            @Override
            public long start() {
                // A topic that is gone, or was made again, must not be asked.
                confirmTopicId(0);
                var which = new TopicPartition(input.name(), partition);
                return waitingFor(() ->
                                cluster.offsets(List.of(which), OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED))
                        .getOrDefault(which, 0L);
            }
        };
    }

    /** The input may gain partitions while a library's topology runs, and Streams then makes tasks for them. */
    void requirePartition(int partition) {
        if (partition >= partitions) {
            partitions = new TopicAdmin(cluster)
                    .grow(
                            reservations.name(),
                            Math.max(
                                    partition + 1, cluster.require(input.name()).partitions()))
                    .partitions();
        }
    }

    /** Counts the time, unless it is the trimming thread's. */
    <T> T waitingFor(Supplier<T> request) {
        long start = System.nanoTime();
        try {
            return request.get();
        } finally {
            if (Thread.currentThread() instanceof StreamThread) {
                counts.waited(System.nanoTime() - start);
            }
        }
    }

    Producer<byte[], byte[]> producer() {
        return producer;
    }

    ClusterClient cluster() {
        return cluster;
    }

    ReservationCounts counts() {
        return counts;
    }

    /** With a reader of its own, so that no task waits for it. */
    private void trim() {
        try (PartitionReader own = newReader()) {
            for (int partition : served) {
                try {
                    Trimmer.trim(
                            new KafkaReservationLog(this, own, new TopicPartition(reservations.name(), partition)),
                            input(partition),
                            ENTRIES_PER_READ);
                } catch (ReservationLog.TrimmedException e) {
                    LOG.debug("Another instance is trimming partition {} of {}.", partition, reservations.name());
                }
            }
        }
    }

    private void tidy(Topic topic, Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            if (!trimming.isShutdown()) {
                LOG.info(
                        "Could not delete the old records of {}, and will try again: {}", topic.name(), e.getMessage());
            }
        }
    }

    @Override
    public void close() {
        trimming.shutdownNow();
        Utils.closeQuietly(() -> producer.close(Duration.ZERO), "the reservations' producer");
        Utils.closeQuietly(reader, "the reservations' consumer");
        cluster.close();
    }
}
