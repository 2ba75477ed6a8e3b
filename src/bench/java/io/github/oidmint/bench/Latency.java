package io.github.oidmint.bench;

import io.github.oidmint.app.Format;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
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
    private static final int WARM_UP = 10_000;
    private static final int MEASURED = 12_000;

    void measure() throws IOException {
        Table.head("Settings", "p50, ms", "p99, ms");
        try (Worker worker = new Worker(Contender.OIDMINT)) {
            measure(worker, "Defaults", Map.of());
            measure(worker, "`commit.interval.ms=20`", Map.of("commit.interval.ms", "20"));
        }
    }

    private void measure(Worker worker, String title, Map<String, String> overrides) throws IOException {
        String input = arena.newTopic(Arena.PARTITIONS);
        String output = arena.newTopic(Arena.PARTITIONS);
        Map<String, String> settings = arena.settings(input, output, Format.JSON);
        settings.putAll(overrides);
        worker.start(settings);
        byte[] post = Posts.of(Format.JSON, Posts.USUAL_COMMENTS, 1).get(0);
        Samples millis = new Samples();
        ScheduledExecutorService pace = Executors.newSingleThreadScheduledExecutor();
        try (Producer<byte[], byte[]> producer = arena.cluster().producer(Map.of());
                Consumer<byte[], byte[]> consumer = arena.reader(output, Arena.PARTITIONS)) {
            // The key says when a document was due, not when it was sent, so that a late sender hides no delay.
            AtomicLong due = new AtomicLong(System.nanoTime());
            var unused = pace.scheduleAtFixedRate(
                    () -> {
                        byte[] key = ByteBuffer.allocate(Long.BYTES)
                                .putLong(due.getAndAdd(1_000_000))
                                .array();
                        var unusedResult = producer.send(new ProducerRecord<>(input, key, post));
                    },
                    0,
                    1,
                    TimeUnit.MILLISECONDS);
            for (int seen = 0; seen < WARM_UP + MEASURED; worker.requireAlive()) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                    if (++seen > WARM_UP) {
                        millis.add((System.nanoTime()
                                        - ByteBuffer.wrap(record.key()).getLong())
                                / 1e6);
                    }
                }
            }
            pace.shutdown();
        }
        worker.stop();
        Table.row(title, Math.round(millis.median()), Math.round(millis.percentile(99)));
    }
}
