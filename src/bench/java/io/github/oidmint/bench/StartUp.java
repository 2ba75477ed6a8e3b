package io.github.oidmint.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.oidmint.id.Node;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/** From a cold start to the first committed record, which is waiting on the input. Each start has topics of its own. */
record StartUp(Arena arena) {
    private static final int CLAIMS = 100_000;

    private record Case(String title, Program program, Map<String, String> settings) {
        Case(Program program) {
            this(program.title(), program, Map.of());
        }
    }

    void measure() throws IOException {
        List<byte[]> claims =
                IntStream.range(0, CLAIMS).mapToObj(StartUp::claim).toList();
        String claimTopic = arena.newTopic(1);
        new Preload(arena.cluster(), claimTopic, 1, new Workload(claims, CLAIMS)).release();
        compare(
                11,
                List.of(
                        new Case(Contender.COPY),
                        new Case(Checkout.THIS),
                        new Case("With `--no-claim`", Checkout.THIS, Map.of("oidmint.no.claim", "true")),
                        new Case("After 100,000 claims", Checkout.THIS, Map.of("oidmint.claim.topic", claimTopic))));
    }

    void measureAgainst(Checkout release) throws IOException {
        compare(3, List.of(new Case(release), new Case(Checkout.THIS)));
    }

    private void compare(int count, List<Case> cases) throws IOException {
        // The first start on a broker waits for it to make its own topics.
        secondsToCommit(cases.get(0));
        List<Map<Case, Double>> rounds = new ArrayList<>();
        while (rounds.size() < count * Bench.SCALE) {
            Map<Case, Double> round = new HashMap<>();
            for (Case each : cases) {
                round.put(each, secondsToCommit(each));
            }
            rounds.add(round);
        }
        Table.head("Start", "Seconds to the first commit", "÷ the first row");
        for (Case each : cases) {
            Table.row(
                    each.title,
                    Samples.of(rounds, round -> round.get(each)).summary("%.2f"),
                    Samples.of(rounds, round -> round.get(each) / round.get(cases.get(0)))
                            .summary("%.2f"));
        }
    }

    private double secondsToCommit(Case each) throws IOException {
        Lane lane = new Lane(arena, each.program, Format.JSON, Arena.PARTITIONS, each.settings);
        Turn turn = new Turn(arena, lane, new Workload(Posts.usual(Format.JSON), 1));
        try (lane) {
            double seconds = turn.runFromCold();
            turn.verifyAndClear();
            return seconds;
        }
    }

    private static byte[] claim(int number) {
        String pod = "oidmint-7c9f8d6b5d-" + number;
        return """
                {"version":1,"node":"%s","instance":"%s","pid":1,"application":"oidmint-posts-posts-with-ids","time":"%s","token":"%s"}""".formatted(Node.of(pod, 1), pod, Instant.now(), UUID.randomUUID())
                .getBytes(UTF_8);
    }
}
