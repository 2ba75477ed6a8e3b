package io.github.oidmint.bench;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** oidmint alone, with larger documents and more partitions. The cases take turns, as machines drift. */
record Growth(Arena arena) {
    private static final int ROUNDS = 5;
    private static final int DOCUMENTS = 500_000;

    private record Case(Lane lane, Workload workload, Samples thousandsASecond) {
        Case(Lane lane, Workload workload) {
            this(lane, workload, new Samples());
        }
    }

    void measure() throws IOException {
        Workload usual = new Workload(Posts.usual(Format.JSON), DOCUMENTS);
        Workload warmUp = new Workload(usual.values(), 10 * DOCUMENTS);
        Workload largest = Workload.largePosts(1000);
        try (Lane few = lane(Arena.PARTITIONS);
                Lane many = lane(Arena.MANY_PARTITIONS)) {
            rate(few, warmUp);
            rate(many, warmUp);
            compare(List.of(
                    new Case(few, usual),
                    new Case(few, Workload.largePosts(1)),
                    new Case(few, Workload.largePosts(32)),
                    new Case(few, largest),
                    new Case(many, usual),
                    new Case(many, largest)));
        }
    }

    private Lane lane(int partitions) throws IOException {
        return new Lane(arena, Checkout.THIS, Format.JSON, partitions, Map.of()).start();
    }

    private void compare(List<Case> cases) {
        for (int round = 0; round < ROUNDS; round++) {
            for (Case each : cases) {
                each.thousandsASecond.add(rate(each.lane, each.workload) / 1000);
            }
        }
        Table.head("JSON posts", "Bytes each", "Partitions", "Thousand documents/s", "ns per byte");
        for (Case each : cases) {
            double median = each.thousandsASecond.median();
            Table.row(
                    each.workload.documents(),
                    Math.round(each.workload.meanBytes()),
                    each.lane.partitions,
                    each.thousandsASecond.summary(median < 20 ? "%.2f" : "%.0f"),
                    1e6 / median / each.workload.meanBytes());
        }
    }

    private double rate(Lane lane, Workload workload) {
        Turn turn = new Turn(arena, lane, workload);
        turn.run();
        return turn.verifyAndClear();
    }
}
