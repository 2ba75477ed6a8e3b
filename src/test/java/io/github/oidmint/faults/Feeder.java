package io.github.oidmint.faults;

import io.github.oidmint.kafka.ClusterClient;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;

/** Sends documents at a steady pace in the background, each once, and in order for each producer. It waits while Kafka is unavailable. */
final class Feeder implements AutoCloseable {
    /** Each burst costs requests all the way to the reader, however small it is. */
    private static final int PAUSE_MS = 250;

    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final AtomicReference<Exception> failure = new AtomicReference<>();
    private final Map<Sender, Producer<byte[], byte[]>> producers = new EnumMap<>(Sender.class);
    private final Future<?> ticks;
    private volatile List<Source> sources = List.of();
    private volatile List<Source> turns = List.of();
    private volatile int perSecond;
    private volatile Predicate<Source> isHeldBack = source -> false;
    private int turn;
    private long lastTick = System.nanoTime();

    Feeder(ClusterClient cluster) {
        // One request at a time: a new partition may refuse the first batch and take the second.
        Map<String, Object> settings = Map.of(
                "max.in.flight.requests.per.connection",
                1,
                "linger.ms",
                10,
                "batch.size",
                64 << 10,
                "delivery.timeout.ms",
                Integer.MAX_VALUE,
                "max.block.ms",
                Integer.MAX_VALUE);
        Stream.of(Sender.values()).forEach(sender -> producers.put(sender, cluster.producer(settings)));
        ticks = thread.scheduleWithFixedDelay(this::tick, 0, PAUSE_MS, TimeUnit.MILLISECONDS);
    }

    /** Each source gets its share of the pace. */
    void pace(List<Source> sources, int documentsASecond) {
        this.sources = sources;
        turns = sources.stream()
                .flatMap(source -> Collections.nCopies(source.share, source).stream())
                .toList();
        perSecond = documentsASecond;
    }

    /** A source misses its turns for as long as this is true of it. */
    void holdBack(Predicate<Source> condition) {
        isHeldBack = condition;
    }

    /** Sends what the sources lack of this total at full speed, and no more after that. Done when Kafka has it all. */
    Future<?> finishAt(int total) {
        perSecond = 0;
        return thread.submit(() -> {
            send(total - sources.stream().mapToInt(Source::count).sum(), List.of());
            producers.values().forEach(Producer::flush);
        });
    }

    void throwIfFailed() {
        if (ticks.isDone()) {
            ClusterClient.await(ticks);
        }
        if (failure.get() != null) {
            throw new IllegalStateException("A document could not be sent", failure.get());
        }
    }

    private void tick() {
        long now = System.nanoTime();
        // Time that an outage took is not made up for.
        double seconds = Math.min(1, (now - lastTick) / 1e9);
        lastTick = now;
        send(
                (int) Math.ceil(perSecond * seconds),
                sources.stream().filter(isHeldBack).toList());
    }

    private void send(int count, List<Source> heldBack) {
        List<Source> order = turns;
        for (int i = 0; i < count; i++) {
            turn = (turn + 1) % order.size();
            Source source = order.get(turn);
            if (!heldBack.contains(source)) {
                Document document = source.next();
                var unused = producers
                        .get(document.sender())
                        .send(document.to(source.name), (sent, e) -> failure.compareAndSet(null, e));
            }
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
        producers.values().forEach(producer -> producer.close(Duration.ZERO));
    }
}
