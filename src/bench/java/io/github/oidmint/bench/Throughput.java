package io.github.oidmint.bench;

import io.github.oidmint.app.Format;
import io.github.oidmint.bench.Arena.Input;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Documents a second through a real broker. */
record Throughput(Arena arena, int rounds) {
    private static final int DOCUMENTS = 1_000_000;
    private static final int DISTINCT_POSTS = 1000;
    private static final int WARM_UP_ROUNDS = 2;
    private static final int GROWTH_ROUNDS = 3;

    /** Every contender in turn, on the same topic. Ratios are taken within a round, since the machine's speed drifts. */
    void sideBySide(Format format) throws IOException, InterruptedException {
        Input input = usualPosts(format, Arena.PARTITIONS, DOCUMENTS);
        List<Map<Contender, Double>> results = race(input);
        Table.head("Input", "Contender", "Thousand documents/s", "oidmint's rate ÷ this");
        for (Contender contender : Contender.values()) {
            Samples rate = new Samples();
            Samples ratio = new Samples();
            for (Map<Contender, Double> round : results) {
                rate.add(round.get(contender) / 1000);
                ratio.add(round.get(Contender.OIDMINT) / round.get(contender));
            }
            Table.row(
                    format + ", " + input.bytes() / input.documents() + " B",
                    contender.title,
                    rate.summary("%.0f"),
                    contender == Contender.OIDMINT ? "" : ratio.summary("%.2f"));
        }
    }

    private List<Map<Contender, Double>> race(Input input) throws IOException, InterruptedException {
        List<Worker> workers = new ArrayList<>();
        List<Map<Contender, Double>> results = new ArrayList<>();
        try {
            for (Contender contender : Contender.values()) {
                workers.add(new Worker(contender));
            }
            while (results.size() < WARM_UP_ROUNDS + rounds) {
                Map<Contender, Double> rates = new EnumMap<>(Contender.class);
                for (Worker worker : workers) {
                    rates.put(worker.contender, arena.round(worker, input, Map.of()));
                }
                results.add(rates);
                Collections.rotate(workers, 1);
            }
        } finally {
            workers.forEach(Worker::close);
        }
        return results.subList(WARM_UP_ROUNDS, results.size());
    }

    /** oidmint alone, with more threads, partitions and records, and with larger documents. */
    void growth() throws IOException, InterruptedException {
        Table.head("Input", "Thousand documents/s", "ns per byte");
        try (Worker worker = new Worker(Contender.OIDMINT)) {
            Input usual = usualPosts(Format.AVRO, Arena.PARTITIONS, DOCUMENTS);
            rates(worker, usual, Map.of(), WARM_UP_ROUNDS + 1);
            row("1,000,000 Avro posts", usual, rates(worker, usual, Map.of(), GROWTH_ROUNDS));
            row(
                    "The same, two stream threads",
                    usual,
                    rates(worker, usual, Map.of("num.stream.threads", "2"), GROWTH_ROUNDS));
            arena.delete(usual.topic());
            grow(worker, "The same, 64 partitions", usualPosts(Format.AVRO, 64, DOCUMENTS), GROWTH_ROUNDS);
            grow(worker, "10,000,000 Avro posts", usualPosts(Format.AVRO, Arena.PARTITIONS, 10 * DOCUMENTS), 1);
            grow(worker, "600 MB of JSON posts of 1 KB", largePosts(1, Arena.PARTITIONS), GROWTH_ROUNDS);
            grow(worker, "The same, of 32 KB", largePosts(32, Arena.PARTITIONS), GROWTH_ROUNDS);
            grow(worker, "The same, of 1 MB", largePosts(1000, Arena.PARTITIONS), GROWTH_ROUNDS);
            grow(worker, "The same, of 1 MB, 64 partitions", largePosts(1000, 64), GROWTH_ROUNDS);
        }
    }

    private void grow(Worker worker, String title, Input input, int times) throws IOException, InterruptedException {
        row(title, input, rates(worker, input, Map.of(), times));
        arena.delete(input.topic());
    }

    private Samples rates(Worker worker, Input input, Map<String, String> overrides, int times)
            throws IOException, InterruptedException {
        Samples thousands = new Samples();
        for (int round = 0; round < times; round++) {
            thousands.add(arena.round(worker, input, overrides) / 1000);
        }
        return thousands;
    }

    private static void row(String title, Input input, Samples thousands) {
        double nanosPerByte = 1e6 / thousands.median() * input.documents() / input.bytes();
        Table.row(title, thousands.summary(thousands.median() < 10 ? "%.2f" : "%.0f"), nanosPerByte);
    }

    private Input largePosts(int kilobytes, int partitions) {
        List<byte[]> posts =
                Posts.of(Format.JSON, Posts.commentsFor(kilobytes * 1000), Math.max(4, DISTINCT_POSTS / kilobytes));
        return arena.load(Format.JSON, posts, partitions, 600_000 / kilobytes);
    }

    private Input usualPosts(Format format, int partitions, int documents) {
        return arena.load(format, Posts.of(format, Posts.USUAL_COMMENTS, DISTINCT_POSTS), partitions, documents);
    }
}
