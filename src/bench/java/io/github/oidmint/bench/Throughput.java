package io.github.oidmint.bench;

import io.github.oidmint.app.Format;
import io.github.oidmint.bench.Arena.Input;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Documents a second through a real broker. */
record Throughput(Arena arena, int rounds) {
    private static final int DOCUMENTS = 1_000_000;
    private static final int DISTINCT_POSTS = 1000;
    private static final int WARM_UP_ROUNDS = 2;

    /** Every contender in turn, on the same topic. */
    void sideBySide(Format... formats) throws IOException, InterruptedException {
        Table.head("Format", "Contender", "Thousand documents/s", "oidmint ÷ this");
        for (Format format : formats) {
            Input input = usualPosts(format, Arena.PARTITIONS, DOCUMENTS);
            Map<Contender, Samples> rates = race(input, List.of(Contender.values()));
            double oidmint = rates.get(Contender.OIDMINT).median();
            rates.forEach((contender, rate) -> Table.row(
                    format + ", " + input.bytes() / input.documents() + " B",
                    contender.title,
                    rate.summary("%.0f"),
                    oidmint / rate.median()));
        }
    }

    private Map<Contender, Samples> race(Input input, List<Contender> contenders)
            throws IOException, InterruptedException {
        Map<Contender, Worker> workers = new EnumMap<>(Contender.class);
        Map<Contender, Samples> rates = new EnumMap<>(Contender.class);
        try {
            for (Contender contender : contenders) {
                workers.put(contender, new Worker(contender));
                rates.put(contender, new Samples());
            }
            for (int round = -WARM_UP_ROUNDS; round < rounds; round++) {
                for (Contender contender : contenders) {
                    double rate = arena.round(workers.get(contender), input);
                    if (round >= 0) {
                        rates.get(contender).add(rate / 1000);
                    }
                }
            }
        } finally {
            workers.values().forEach(Worker::close);
        }
        arena.delete(input.topic());
        return rates;
    }

    /** oidmint alone, with more partitions, more records and larger documents. */
    void growth() throws IOException, InterruptedException {
        Table.head("Input", "Thousand documents/s", "ns per byte");
        try (Worker avro = new Worker(Contender.OIDMINT)) {
            grow(avro, "1,000,000 Avro posts", usualPosts(Format.AVRO, Arena.PARTITIONS, DOCUMENTS), WARM_UP_ROUNDS);
            grow(avro, "The same on 64 partitions", usualPosts(Format.AVRO, 64, DOCUMENTS), 0);
            grow(avro, "10,000,000 Avro posts", usualPosts(Format.AVRO, Arena.PARTITIONS, 10 * DOCUMENTS), 0);
        }
        try (Worker json = new Worker(Contender.OIDMINT)) {
            for (int kilobytes : new int[] {1, 32, 1000}) {
                List<byte[]> posts = Posts.of(
                        Format.JSON, Posts.commentsFor(kilobytes * 1000), Math.max(4, DISTINCT_POSTS / kilobytes));
                Input input = arena.load(Format.JSON, posts, Arena.PARTITIONS, 600_000 / kilobytes);
                grow(json, "600 MB of JSON posts of " + kilobytes + " KB", input, kilobytes == 1 ? WARM_UP_ROUNDS : 0);
            }
        }
    }

    private void grow(Worker worker, String title, Input input, int warmUps) throws IOException, InterruptedException {
        Samples rate = new Samples();
        for (int round = -warmUps; round < 3; round++) {
            double measured = arena.round(worker, input) / 1000;
            if (round >= 0) {
                rate.add(measured);
            }
        }
        arena.delete(input.topic());
        Table.row(
                title,
                rate.summary(rate.median() < 10 ? "%.2f" : "%.0f"),
                1e6 / rate.median() * input.documents() / input.bytes());
    }

    private Input usualPosts(Format format, int partitions, int documents) {
        return arena.load(format, Posts.of(format, Posts.USUAL_COMMENTS, DISTINCT_POSTS), partitions, documents);
    }
}
