package io.github.oidmint.faults;

import io.github.oidmint.kafka.Cluster;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Sends documents at a steady pace in the background, each once and in order. It waits while the broker is down. */
final class Feeder implements AutoCloseable {
    private static final int PAUSE_MS = 20;
    private static final int LARGEST_BURST = 10_000;

    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final Documents documents;
    private final Producer<byte[], byte[]> producer;
    private final Future<?> ticks;
    private volatile int perSecond;
    private long lastTick = System.nanoTime();

    Feeder(Cluster cluster, Documents documents) {
        this.documents = documents;
        // One request at a time: a new partition may refuse the first batch and take the second.
        producer = cluster.producer(Map.of(
                "max.in.flight.requests.per.connection",
                1,
                "linger.ms",
                2,
                "delivery.timeout.ms",
                Integer.MAX_VALUE,
                "max.block.ms",
                Integer.MAX_VALUE));
        ticks = thread.scheduleWithFixedDelay(this::tick, 0, PAUSE_MS, TimeUnit.MILLISECONDS);
    }

    void pace(int documentsASecond) {
        perSecond = documentsASecond;
    }

    /** Sends what is missing from this total at full speed, and no more after that. */
    void finishAt(int total) {
        pace(0);
        Cluster.await(thread.submit(() -> {
            while (documents.count() < total) {
                send(Math.min(LARGEST_BURST, total - documents.count()));
            }
        }));
        throwIfFailed();
    }

    void throwIfFailed() {
        if (ticks.isDone()) {
            Cluster.await(ticks);
        }
    }

    private void tick() {
        long now = System.nanoTime();
        // Time that an outage took is not made up for.
        double seconds = Math.min(0.2, (now - lastTick) / 1e9);
        lastTick = now;
        send((int) Math.ceil(perSecond * seconds));
    }

    private void send(int count) {
        Stream.generate(documents::next)
                .limit(count)
                .map(next -> producer.send(new ProducerRecord<>(Rig.INPUT, next.partition(), next.key(), next.value())))
                .toList()
                .forEach(Cluster::await);
    }

    @Override
    public void close() {
        thread.shutdownNow();
        producer.close(Duration.ZERO);
    }
}
