package io.github.oidmint.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * Lanes that work off the same documents in short laps, each stopped by a signal while another runs. A machine's speed
 * drifts from second to second, and this way all of them meet the same drift.
 *
 * @param deal makes a workload of so many documents
 */
record Race(Arena arena, IntFunction<Workload> deal) {
    /** One lap of each lane. A lap should span a few commits. */
    private static final Duration ROUND = Duration.ofMillis(600);

    /** The backlog for so long has to fit in memory. */
    private static final int HEAT_SECONDS = 15;

    /** Enough for a few rounds besides the first and the last. */
    private static final int LEAST_SECONDS = 4;

    /** A heat is sized by the rates in the last one, so it ends early if a lane has become faster. */
    private static final int LEAST_ROUNDS = 3;

    static void printHead() {
        Table.head(
                "Input",
                "Subject",
                "Rival",
                "Subject's rate ÷ rival's",
                "Rounds",
                "Subject, thousand/s",
                "Rival, thousand/s",
                "Subject, CPU µs each",
                "Rival, CPU µs each",
                "Subject, bytes allocated each",
                "Rival, bytes allocated each");
    }

    void warmUp(Lane... lanes) {
        warmUp(150, lanes);
    }

    /** The compiler takes a core from a lane while it works, so this goes on until it rests, or for so many seconds. */
    void warmUp(int atMost, Lane... lanes) {
        LongSupplier compiling = () ->
                Stream.of(lanes).mapToLong(lane -> lane.jvm().compilerMillis()).sum();
        long end = System.nanoTime() + (long) (atMost * Bench.SCALE * 1e9);
        int seconds = Math.max(2, Math.min(8, (int) (atMost * Bench.SCALE)));
        long compiled;
        do {
            long before = compiling.getAsLong();
            heat(seconds, List.of(lanes));
            compiled = compiling.getAsLong() - before;
        } while (compiled > 0.05 * seconds * 1000 && System.nanoTime() < end);
        System.err.printf("Warmed up. The compiler took %s ms in the last %s s.%n", compiled, seconds);
    }

    /** The seconds are those of both lanes' laps together. */
    void print(String input, int seconds, Lane subject, Lane rival) throws IOException {
        Allocation ofSubject = Allocation.of(subject);
        Allocation ofRival = Allocation.of(rival);
        List<Map<Lane, Lap>> rounds = new ArrayList<>();
        int heats = (int) Math.ceil(seconds * Bench.SCALE / HEAT_SECONDS);
        for (int i = 0; i < heats || (rounds.size() < LEAST_ROUNDS && i < heats + LEAST_ROUNDS); i++) {
            rounds.addAll(heat(Math.max(LEAST_SECONDS, seconds * Bench.SCALE / heats), List.of(subject, rival)));
        }
        Table.row(
                input,
                subject.title(),
                rival.title(),
                Samples.ratio(
                        rounds,
                        round -> round.get(subject).rate(),
                        round -> round.get(rival).rate()),
                rounds.size(),
                Math.round(total(rounds, subject).rate() / 1000),
                Math.round(total(rounds, rival).rate() / 1000),
                total(rounds, subject).cpuMicros(),
                total(rounds, rival).cpuMicros(),
                Allocation.of(subject).eachSince(ofSubject),
                Allocation.of(rival).eachSince(ofRival));
    }

    /** What a lane has allocated on its heap so far, and for how many documents. */
    private record Allocation(long bytes, long documents) {
        static Allocation of(Lane lane) throws IOException {
            return new Allocation(lane.jvm().allocatedBytes(), lane.documents);
        }

        long eachSince(Allocation earlier) {
            return (bytes - earlier.bytes) / (documents - earlier.documents);
        }
    }

    private static Lap total(List<Map<Lane, Lap>> rounds, Lane lane) {
        return rounds.stream().map(round -> round.get(lane)).reduce(Lap::plus).orElseThrow();
    }

    private List<Map<Lane, Lap>> heat(double seconds, List<Lane> lanes) {
        double secondsEach =
                lanes.stream().mapToDouble(lane -> 1 / lane.lastRate).sum();
        Workload workload = deal.apply((int) (seconds / secondsEach));
        List<Turn> turns = lanes.parallelStream()
                .map(lane -> new Turn(arena, lane, workload))
                .toList();
        turns.forEach(Turn::releaseStopped);
        List<Map<Lane, Lap>> rounds = new ArrayList<>();
        boolean backlogsLast = true;
        while (backlogsLast) {
            Map<Lane, Lap> round = new HashMap<>();
            for (Turn turn : turns) {
                // A slower lane gets longer laps, so that all get equally far.
                round.put(turn.lane(), turn.lap(ROUND.toMillis() / turn.lane().lastRate / secondsEach));
                backlogsLast &= turn.isFarFromEnd();
            }
            rounds.add(round);
        }
        turns.forEach(Turn::finish);
        turns.parallelStream().forEach(Turn::verifyAndClear);
        lanes.forEach(lane ->
                lane.lastRate = Math.max(Lane.FIRST_RATE, total(rounds, lane).rate()));
        return steady(rounds);
    }

    /** Without the first, which waits for a fetch, and the last, which may have run dry. */
    static <T> List<T> steady(List<T> rounds) {
        return rounds.subList(1, Math.max(1, rounds.size() - 1));
    }
}
