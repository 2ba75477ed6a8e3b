package io.github.oidmint.bench;

import java.io.IOException;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The entry point of {@code bin/bench}. */
public final class Bench {
    /** Multiplies the time for races, the latency's windows, the number of starts, the size of the large key map and the routes' backlogs. */
    static final double SCALE = Double.parseDouble(System.getenv().getOrDefault("BENCH_SCALE", "1"));

    /** In a large key map. */
    static final int KEYS = Optional.ofNullable(System.getenv("BENCH_KEYS"))
            .map(Integer::valueOf)
            .orElse((int) (10_000_000 * SCALE));

    /** For this checkout's oidmint alone, to try another default. They are given as {@code key=value}, with spaces between. */
    static final Map<String, String> SETTINGS = Stream.of(
                    System.getenv().getOrDefault("BENCH_SET", "").split(" +"))
            .filter(setting -> !setting.isEmpty())
            .map(setting -> setting.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));

    /** Beside the names of formats, it has them race only the copy. */
    private static final String COPY = "copy";

    private static final List<String> PARTS = List.of(
            "formats",
            "keyless",
            "start",
            "hash",
            "keys",
            "hop",
            "map",
            "recovery",
            "debezium",
            "routes",
            "release",
            "reservations",
            "growth",
            "tenfold",
            "latency",
            "micro");

    private static final List<String> FORMATS =
            Stream.of(Format.values()).map(Format::toString).toList();

    private Bench() {}

    public static void main(String[] args) throws Exception {
        List<String> parts = args.length == 0 ? PARTS : List.of(args);
        List<Format> formats =
                parts.stream().filter(FORMATS::contains).map(Format::named).toList();
        if (!parts.stream()
                .allMatch(part ->
                        PARTS.contains(part) || FORMATS.contains(part) || (part.equals(COPY) && !formats.isEmpty()))) {
            System.err.printf(
                    "Usage: bin/bench [PART...], where a part is one of %s or of %s, which may follow the word copy%n",
                    PARTS, FORMATS);
            System.exit(2);
        }

        // The threads of a registry or a client that was left open would keep a failed run alive.
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            LoggerFactory.getLogger(Bench.class).error("The benchmark has failed", failure);
            System.exit(1);
        });
        System.out.printf(
                "%s cores, Java %s, Kafka's data in %s, scale %s, settings %s. See docs/performance.md for the method.%n",
                Runtime.getRuntime().availableProcessors(), Runtime.version(), Arena.dataFolder(), SCALE, SETTINGS);
        if (!formats.isEmpty()) {
            try (Arena arena = new Arena()) {
                if (parts.contains(COPY)) {
                    new SideBySide(arena, true).measureAgainstCopy(formats);
                } else {
                    new SideBySide(arena, true).measure(formats);
                }
            }
        }
        for (String part : parts.stream().filter(PARTS::contains).toList()) {
            System.err.printf("%tT %s%n", LocalTime.now(ZoneId.systemDefault()), part);
            if (part.equals("micro")) {
                Micro.measure();
                continue;
            }
            try (Arena arena = new Arena()) {
                measure(part, arena);
            }
        }
    }

    private static void measure(String part, Arena arena) throws IOException {
        switch (part) {
            case "formats" -> new SideBySide(arena, true).measure(List.of(Format.values()));
            case "keyless" -> new SideBySide(arena, false).measure(List.of(Format.AVRO, Format.JSON));
            case "start" -> new StartUp(arena).measure();
            case "hash" -> new KeyRace(arena).measureHashIds();
            case "keys" -> new KeyRace(arena).measureKeyIds();
            case "hop" -> new Latency(arena, Arena.PARTITIONS).measureHop();
            case "recovery" -> new Recovery(arena).measure();
            case "debezium" -> new DebeziumRace(arena).measure();
            case "map" -> {
                LargeKeyMap.printHead();
                new LargeKeyMap(arena, Arena.PARTITIONS).measure();
                new LargeKeyMap(arena, Arena.MANY_PARTITIONS).measure();
            }
            case "routes" -> new ManyRoutes(arena).measure();
            case "release" -> {
                new Latency(arena, Arena.PARTITIONS).measureAgainst(Checkout.release());
                new SideBySide(arena, true).measureAgainst(Checkout.release());
                new StartUp(arena).measureAgainst(Checkout.release());
            }
            case "reservations" -> {
                new SideBySide(arena, true).measureManyPartitionsAgainst(Checkout.release());
                new Latency(arena, Arena.MOST_PARTITIONS).measureAgainst(Checkout.release());
                new StartUp(arena).measureBehindReservations();
            }
            case "growth" -> new Growth(arena).measure();
            case "tenfold" -> new Tenfold(arena).measure();
            case "latency" -> new Latency(arena, Arena.PARTITIONS).measure();
            default -> throw new IllegalArgumentException(part);
        }
    }
}
