package io.github.oidmint.faults;

import io.github.oidmint.faults.Checker.Sighting;
import io.github.oidmint.kafka.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.Consumer;

/** Follows the committed output while the faults happen, as a user's consumer would. */
final class LiveReader implements AutoCloseable {
    private final List<Sighting> sightings = new ArrayList<>();
    private final Map<Integer, Sighting> latestByPartition = new ConcurrentHashMap<>();
    private final CompletableFuture<Void> reading;
    private volatile boolean closed;

    LiveReader(Cluster cluster) {
        reading = CompletableFuture.runAsync(() -> read(cluster), task -> new Thread(task, "live-reader").start());
    }

    /** Whether every partition has got to this document, or past it. */
    boolean isPast(int number) {
        return latestByPartition.values().stream()
                        .filter(latest -> latest.number() >= number)
                        .count()
                == Document.PARTITIONS;
    }

    /** On how many partitions the latest id is this instance's. */
    long partitionsServedBy(Instance instance) {
        return instance.node()
                .map(node -> latestByPartition.values().stream()
                        .filter(latest -> latest.id().startsWith(node, 8))
                        .count())
                .orElse(0L);
    }

    /** Stops reading, and returns every id that was seen. */
    List<Sighting> finish() {
        close();
        return sightings;
    }

    void throwIfFailed() {
        reading.getNow(null);
    }

    private void read(Cluster cluster) {
        try (Consumer<byte[], byte[]> consumer = cluster.consumer(Map.of())) {
            consumer.assign(Rig.partitions(Rig.OUTPUT));
            while (!closed) {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> {
                    var sighting = new Sighting(Document.numberIn(record.key()), Document.idIn(record.value()));
                    sightings.add(sighting);
                    latestByPartition.put(record.partition(), sighting);
                });
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        reading.join();
    }
}
