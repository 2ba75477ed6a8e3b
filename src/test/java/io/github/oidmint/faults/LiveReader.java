package io.github.oidmint.faults;

import io.github.oidmint.kafka.ClusterClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Follows the committed output while the faults happen, as a user's consumer would, and shows it to the checker. */
final class LiveReader implements AutoCloseable {
    /** One that reads a partition of a route's input, or of its inner topic. */
    private record Task(Source route, boolean isInner, int partition) {}

    /** For each task, the last sent of the documents that have passed it. */
    private final Map<Task, ConsumerRecord<byte[], byte[]>> latest = new ConcurrentHashMap<>();

    private final CompletableFuture<Void> reading;
    private volatile boolean closed;

    LiveReader(ClusterClient cluster, List<Source> sources, Checker checker) {
        reading = CompletableFuture.runAsync(
                () -> read(cluster, sources, checker), task -> new Thread(task, "live-reader").start());
    }

    /** Whether every task has got to this document, or past it. */
    boolean isPast(Source source, int number) {
        return latestOfTasks(source).allMatch(record -> record != null && Document.numberOf(record) >= number);
    }

    /** Whether some task that has begun is still before this document. */
    boolean isBefore(Source source, int number) {
        return latestOfTasks(source).anyMatch(record -> record != null && Document.numberOf(record) < number);
    }

    private Stream<ConsumerRecord<byte[], byte[]>> latestOfTasks(Source source) {
        return Stream.concat(tasks(source, false), source.hasKeyIds() ? tasks(source, true) : Stream.empty())
                .map(latest::get);
    }

    /** Whether the latest id of some task is this instance's. */
    boolean isServedBy(Source source, Instance instance) {
        return instance.node().stream()
                .anyMatch(node -> tasks(source, source.hasKeyIds())
                        .map(latest::get)
                        .anyMatch(
                                record -> record != null && source.idIn(record).startsWith(node, 8)));
    }

    void throwIfFailed() {
        reading.getNow(null);
    }

    private static Stream<Task> tasks(Source source, boolean inner) {
        return IntStream.range(0, inner ? Document.PARTITIONS : source.partitions())
                .mapToObj(partition -> new Task(source, inner, partition));
    }

    private void note(Source source, ConsumerRecord<byte[], byte[]> record) {
        if (Document.numberOf(record) >= 0) {
            Document.Path path = Document.pathOf(record);
            latest.merge(new Task(source, false, path.input()), record, LiveReader::later);
            latest.merge(new Task(source, true, path.inner()), record, LiveReader::later);
        }
    }

    private static ConsumerRecord<byte[], byte[]> later(
            ConsumerRecord<byte[], byte[]> one, ConsumerRecord<byte[], byte[]> other) {
        return Document.numberOf(other) > Document.numberOf(one) ? other : one;
    }

    private void read(ClusterClient cluster, List<Source> sources, Checker checker) {
        // A route creates its output at its first start, which the consumer is to notice soon.
        try (Consumer<byte[], byte[]> consumer = cluster.consumer(
                Map.of("max.poll.records", 100_000, "fetch.max.wait.ms", 500, "retry.backoff.max.ms", 250))) {
            consumer.assign(sources.stream()
                    .flatMap(source -> Rig.partitions(source.output()).stream())
                    .toList());
            while (!closed) {
                var records = consumer.poll(Duration.ofMillis(100));
                for (Source source : sources) {
                    for (var record : records.records(source.output())) {
                        checker.of(source).sighting(record);
                        note(source, record);
                    }
                }
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        reading.join();
    }
}
