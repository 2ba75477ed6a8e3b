package io.github.oidmint.bench;

import io.github.oidmint.app.Format;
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
    private static final int WARM_UP_ROUNDS = 3;
    private static final int GROWTH_ROUNDS = 3;

    /** Every contender in turn, on the same documents. Ratios are taken within a round, since machines drift. */
    void sideBySide(Format format) throws IOException, InterruptedException {
        List<byte[]> posts = Posts.of(format, Posts.USUAL_COMMENTS, DISTINCT_POSTS);
        List<Map<Contender, Double>> results = race(format, posts);
        Table.head("Input", "Contender", "Thousand documents/s", "oidmint's rate ÷ this");
        for (Contender contender : Contender.values()) {
            Samples rate = new Samples();
            Samples ratio = new Samples();
            for (Map<Contender, Double> round : results) {
                rate.add(round.get(contender) / 1000);
                ratio.add(round.get(Contender.OIDMINT) / round.get(contender));
            }
            Table.row(
                    format + ", " + Math.round(meanBytes(posts)) + " B",
                    contender.title,
                    rate.summary("%.0f"),
                    contender == Contender.OIDMINT ? "" : ratio.summary("%.2f"));
        }
    }

    private List<Map<Contender, Double>> race(Format format, List<byte[]> posts)
            throws IOException, InterruptedException {
        List<Lane> lanes = new ArrayList<>();
        for (Contender contender : Contender.values()) {
            lanes.add(new Lane(arena, contender, format, Arena.PARTITIONS, Map.of()));
        }
        List<Map<Contender, Double>> results = new ArrayList<>();
        while (results.size() < WARM_UP_ROUNDS + rounds) {
            Map<Contender, Double> rates = new EnumMap<>(Contender.class);
            for (Lane lane : lanes) {
                rates.put(lane.contender, lane.round(posts, DOCUMENTS));
            }
            results.add(rates);
            Collections.rotate(lanes, 1);
        }
        for (Lane lane : lanes) {
            lane.close();
        }
        return results.subList(WARM_UP_ROUNDS, results.size());
    }

    /** oidmint alone, with more records, more partitions and larger documents. */
    void growth() throws IOException, InterruptedException {
        Table.head("Input", "Partitions", "Thousand documents/s", "ns per byte");
        for (int partitions : new int[] {Arena.PARTITIONS, 64}) {
            boolean usual = partitions == Arena.PARTITIONS;
            try (Lane lane = new Lane(arena, Contender.OIDMINT, Format.JSON, partitions, Map.of())) {
                List<byte[]> posts = Posts.of(Format.JSON, Posts.USUAL_COMMENTS, DISTINCT_POSTS);
                lane.round(posts, WARM_UP_ROUNDS * DOCUMENTS);
                row(lane, partitions, posts, DOCUMENTS, GROWTH_ROUNDS);
                if (usual) {
                    row(lane, partitions, posts, 10 * DOCUMENTS, 1);
                }
                for (int kilobytes : usual ? List.of(1, 32, 1000) : List.of(1000)) {
                    List<byte[]> large = Posts.of(
                            Format.JSON, Posts.commentsFor(kilobytes * 1000), Math.max(4, DISTINCT_POSTS / kilobytes));
                    row(lane, partitions, large, 600_000 / kilobytes, GROWTH_ROUNDS);
                }
            }
        }
    }

    private static void row(Lane lane, int partitions, List<byte[]> posts, int documents, int times)
            throws InterruptedException {
        Samples thousands = new Samples();
        for (int round = 0; round < times; round++) {
            thousands.add(lane.round(posts, documents) / 1000);
        }
        Table.row(
                documents + " JSON posts of " + Math.round(meanBytes(posts)) + " B",
                partitions,
                thousands.summary(thousands.median() < 10 ? "%.2f" : "%.0f"),
                1e6 / thousands.median() / meanBytes(posts));
    }

    static double meanBytes(List<byte[]> posts) {
        return posts.stream().mapToInt(post -> post.length).average().orElseThrow();
    }
}
