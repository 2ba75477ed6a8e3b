package io.github.oidmint.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The rate behind a backlog ten times as long. One oidmint works off a long backlog while another works off short ones, in
 * laps as in a {@link Race}. Then they change places, because no two JVMs compile the same code.
 */
record Tenfold(Arena arena) {
    /** Enough for several laps besides the first and the last, so that a slow start does not flatter the long backlog. */
    private static final int DOCUMENTS = 1_000_000;

    private static final int LAP_MS = 300;

    private record Round(Lap ofLong, Lap ofShort) {}

    void measure() throws IOException {
        List<byte[]> posts = Posts.usual(Format.JSON);
        List<Round> rounds = new ArrayList<>();
        try (Lane one = new Lane(arena, Checkout.THIS, Format.JSON).start();
                Lane other = new Lane(arena, Checkout.THIS, Format.JSON).start()) {
            new Race(arena, count -> new Workload(posts, count)).warmUp(60, one, other);
            rounds.addAll(rounds(posts, one, other));
            rounds.addAll(rounds(posts, other, one));
        }
        Table.head("Long backlog", "Short backlog", "Rate with the long ÷ with the short", "Rounds");
        Table.row(
                10 * DOCUMENTS,
                DOCUMENTS,
                Samples.ratio(
                        rounds,
                        round -> round.ofLong().rate(),
                        round -> round.ofShort().rate()),
                rounds.size());
    }

    private List<Round> rounds(List<byte[]> posts, Lane withLong, Lane withShort) {
        List<Round> rounds = new ArrayList<>();
        Turn ofLong = new Turn(arena, withLong, new Workload(posts, 10 * DOCUMENTS));
        ofLong.releaseStopped();
        while (ofLong.isFarFromEnd()) {
            Turn ofShort = new Turn(arena, withShort, new Workload(posts, DOCUMENTS));
            ofShort.releaseStopped();
            List<Round> heat = new ArrayList<>();
            while (ofLong.isFarFromEnd() && ofShort.isFarFromEnd()) {
                heat.add(new Round(ofLong.lap(LAP_MS), ofShort.lap(LAP_MS)));
            }
            rounds.addAll(Race.steady(heat));
            ofShort.finish();
            ofShort.verifyAndClear();
        }
        ofLong.finish();
        ofLong.verifyAndClear();
        return rounds;
    }
}
