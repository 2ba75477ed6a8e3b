package io.github.oidmint.bench;

import static java.util.stream.Collectors.toMap;

import io.github.oidmint.app.Format;
import io.github.oidmint.id.ObjectId;
import io.github.oidmint.kafka.Cluster;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.Consumer;

/**
 * One contender on a 256 MB heap, with an input and an output of its own. It keeps running from round to round: a new
 * Streams instance would make the JVM throw away compiled code, and the round would measure the compiler.
 */
final class Lane implements AutoCloseable {
    final Contender contender;
    final String input;
    final String output;

    private final Arena arena;
    private final int partitions;
    private final Jvm jvm;
    /** Where the present round's documents start in each partition. */
    private final long[] starts;

    Lane(Arena arena, Contender contender, Format format, int partitions, Map<String, String> overrides)
            throws IOException {
        this.arena = arena;
        this.contender = contender;
        this.partitions = partitions;
        starts = new long[partitions];
        input = arena.newTopic(partitions);
        output = arena.newTopic(partitions);
        List<String> args = new ArrayList<>(List.of(contender.name()));
        Stream.of(arena.settings(input, output, format), overrides)
                .forEach(settings -> settings.forEach((key, value) -> args.addAll(List.of(key, value))));
        jvm = Jvm.start(Contender.class, "256m", args);
    }

    /** Documents a second, timed from outside, from the round's first commit to its last. */
    double round(List<byte[]> values, int documents) throws InterruptedException {
        long bytes = arena.preload(input, partitions, values, documents);
        long first = awaitCommitted(1, documents);
        long start = System.nanoTime();
        awaitCommitted(documents, documents);
        double seconds = (System.nanoTime() - start) / 1e9;
        // The transaction's marker takes an offset in each partition.
        Arrays.setAll(starts, partition -> starts[partition] + share(documents, partition) + 1);
        verify(documents, bytes);
        Cluster.await(arena.cluster()
                .admin()
                .deleteRecords(Stream.of(input, output)
                        .flatMap(topic -> Arena.partitionsOf(topic, partitions).stream())
                        .collect(toMap(partition -> partition, partition -> RecordsToDelete.beforeOffset(-1))))
                .all());
        return (documents - first) / seconds;
    }

    private long share(int documents, int partition) {
        return documents / partitions + (partition < documents % partitions ? 1L : 0L);
    }

    /** Returns how many of the round's documents are committed. */
    private long awaitCommitted(long atLeast, int documents) throws InterruptedException {
        while (true) {
            long committed = Cluster.await(arena.cluster()
                            .admin()
                            .listConsumerGroupOffsets(output)
                            .partitionsToOffsetAndMetadata())
                    .entrySet()
                    .stream()
                    .mapToLong(commit -> {
                        int partition = commit.getKey().partition();
                        return Math.max(
                                0,
                                Math.min(commit.getValue().offset() - starts[partition], share(documents, partition)));
                    })
                    .sum();
            if (committed >= atLeast) {
                return committed;
            }
            requireAlive();
            Thread.sleep(20);
        }
    }

    /** Throws unless as many documents came out as went in, and they grew by an id if they should. */
    private void verify(int documents, long bytes) {
        LongSummaryStatistics sizes = new LongSummaryStatistics();
        Instant deadline = Instant.now().plusSeconds(120);
        try (Consumer<byte[], byte[]> consumer = arena.reader(output, partitions)) {
            while (Instant.now().isBefore(deadline) && (sizes.getCount() < documents || !isAtEnd(consumer))) {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> sizes.accept(record.serializedValueSize()));
            }
        }
        long added = (sizes.getSum() - bytes) / documents;
        if (sizes.getCount() != documents || (added >= ObjectId.BYTES) == (contender == Contender.COPY)) {
            throw new IllegalStateException("%s documents went in, and %s came out, each %s bytes longer."
                    .formatted(documents, sizes.getCount(), added));
        }
    }

    private static boolean isAtEnd(Consumer<byte[], byte[]> consumer) {
        return consumer.endOffsets(consumer.assignment()).entrySet().stream()
                .allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
    }

    void requireAlive() {
        jvm.requireAlive();
    }

    @Override
    public void close() throws IOException {
        jvm.close();
    }
}
