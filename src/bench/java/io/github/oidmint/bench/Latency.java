package io.github.oidmint.bench;

import io.github.oidmint.app.Format;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** From a producer to a {@code read_committed} consumer, at 1,000 documents a second. */
record Latency(Arena arena) {
    private static final int ROUNDS = 3;
    private static final int SETTLING = 3000;
    private static final int MEASURED = 10_000;
    private static final List<Map<String, String>> SETTINGS = List.of(Map.of(), Map.of("commit.interval.ms", "20"));

    void measure() throws IOException {
        List<List<Samples>> rounds = new ArrayList<>();
        try (Worker worker = new Worker(Contender.OIDMINT)) {
            // To warm up.
            round(worker, Map.of());
            while (rounds.size() < ROUNDS) {
                rounds.add(List.of(round(worker, SETTINGS.get(0)), round(worker, SETTINGS.get(1))));
            }
        }
        Table.head("Settings", "p50, ms", "p99, ms");
        for (int i = 0; i < SETTINGS.size(); i++) {
            Samples p50 = new Samples();
            Samples p99 = new Samples();
            for (List<Samples> round : rounds) {
                p50.add(round.get(i).median());
                p99.add(round.get(i).percentile(99));
            }
            Table.row(
                    SETTINGS.get(i).isEmpty() ? "Defaults" : SETTINGS.get(i), p50.summary("%.0f"), p99.summary("%.0f"));
        }
    }

    private Samples round(Worker worker, Map<String, String> overrides) throws IOException {
        String input = arena.newTopic(Arena.PARTITIONS);
        String output = arena.newTopic(Arena.PARTITIONS);
        worker.start(arena.settings(input, output, Format.JSON, overrides));
        byte[] post = Posts.of(Format.JSON, Posts.USUAL_COMMENTS, 1).get(0);
        Samples millis = new Samples();
        try (Producer<byte[], byte[]> producer = arena.cluster().producer(Map.of());
                Consumer<byte[], byte[]> consumer = arena.reader(output, Arena.PARTITIONS)) {
            ScheduledExecutorService pace = Executors.newSingleThreadScheduledExecutor();
            try {
                // The key says when a document was due, not when it was sent, so that a late sender hides no delay.
                long start = System.nanoTime();
                AtomicLong sent = new AtomicLong();
                Runnable sendOne = () -> {
                    byte[] number = ByteBuffer.allocate(Long.BYTES)
                            .putLong(sent.getAndIncrement())
                            .array();
                    var unused = producer.send(new ProducerRecord<>(input, number, post));
                };
                var unused = pace.scheduleAtFixedRate(sendOne, 0, 1, TimeUnit.MILLISECONDS);
                for (int seen = 0; seen < SETTLING + MEASURED; worker.requireAlive()) {
                    for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                        long dueMs = ByteBuffer.wrap(record.key()).getLong();
                        seen++;
                        if (dueMs >= SETTLING) {
                            millis.add((System.nanoTime() - start) / 1e6 - dueMs);
                        }
                    }
                }
            } finally {
                pace.shutdown();
            }
        }
        worker.stop();
        return millis;
    }
}
