package io.github.oidmint.config;

import io.github.oidmint.Warning;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.streams.setup.Finding;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.ConfigException;

/** The bytes of heap that one route may fill with records, and how its stream threads divide them. */
public record MemoryBudget(long bytes, int threads) {
    private static final int MIB = 1 << 20;

    /** The least that one stream thread needs, beside the batches that Kafka's client makes it hold. */
    private static final long LEAST_THREAD_BYTES = 8 * MIB;

    /** Kafka's default. */
    private static final long LEAST_BATCH_BYTES = 16 << 10;

    /** For the program itself, and for the copies of the one large record that is worked on at a time. */
    private static final long RESERVED_BYTES = 80 * MIB;

    /** MongoDB's largest document. A topic that allows larger batches seldom has them. */
    private static final long LARGEST_LIKELY_BATCH = 16 * MIB;

    /** For a further route's clients, tasks and metrics. */
    private static final long ROUTE_BYTES = 4 * MIB;

    /** What so many routes of this process have together. */
    public static long ofHeap(int routes) {
        long heap = Runtime.getRuntime().maxMemory();
        return Math.max(heap - reserved(routes), heap / 4);
    }

    /** Throws a {@link ConfigException} unless each of the routes' threads gets the least that it needs. */
    public static void requireHeapFor(int routes, int threads) {
        long heap = Runtime.getRuntime().maxMemory();
        long needed = reserved(routes) + threads * LEAST_THREAD_BYTES;
        if (heap < needed) {
            // Some collectors keep up to a ninth of -Xmx to themselves.
            throw new ConfigException(
                    "A heap of %s MiB is too small for %s route(s) with %s stream thread(s). Set JAVA_OPTS=-Xmx%sm or more."
                            .formatted(heap / MIB, routes, threads, needed * 9 / 8 / MIB + 2));
        }
    }

    private static long reserved(int routes) {
        return RESERVED_BYTES + (routes - 1) * ROUTE_BYTES;
    }

    /**
     * The most that a thread holds in one place: fetched, fetched ahead (both also for a restore), waiting to be sent,
     * copied into batches, set aside for open batches, or waiting in the key map for a commit. A record that is larger waits for its turn.
     */
    public long portion() {
        return Math.max(LEAST_THREAD_BYTES, bytes / threads) / 8;
    }

    /** A consumer has a fetch under way to each broker. */
    public long fetchBytes(Topic input) {
        return portion() / brokersOf(input);
    }

    /** A producer sets a whole batch aside for each partition that it writes to. */
    public long batchBytes(int partitions) {
        return Math.max(LEAST_BATCH_BYTES, portion() * threads / partitions);
    }

    /** For all threads together. Streams counts keys and values, but not the tree that holds them, which takes more than they do. */
    public long uncommittedStoreBytes() {
        return portion() * threads / 3;
    }

    /** A warning, if the budget may be too small for this input. */
    public Optional<Finding> shortage(Topic input) {
        // A broker sends its first batch whole, and the consumer keeps the last until it begins with the next.
        long batches = (brokersOf(input) + 1) * Math.min(input.maxMessageBytes(), LARGEST_LIKELY_BATCH);
        long missing = Math.min(threads, input.partitions()) * (LEAST_THREAD_BYTES + batches) - bytes;
        return missing > 0
                ? Optional.of(new Finding.Warned(
                        "heap", Warning.SMALL_HEAP, List.of(threads, input.name(), missing / MIB + 1)))
                : Optional.empty();
    }

    /** The brokers that one thread reads from, when all are up. */
    private long brokersOf(Topic input) {
        long brokers = input.description().partitions().stream()
                .map(TopicPartitionInfo::replicas)
                .map(replicas -> replicas.get(0).id())
                .distinct()
                .count();
        return Math.min(brokers, (input.partitions() + threads - 1) / threads);
    }
}
