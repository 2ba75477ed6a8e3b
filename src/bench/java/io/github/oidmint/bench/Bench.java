package io.github.oidmint.bench;

import io.github.oidmint.app.Format;
import java.util.List;
import java.util.Locale;

/** The entry point of {@code bin/bench}. */
public final class Bench {
    private static final List<String> PARTS = List.of("avro", "json", "bson", "growth", "latency", "claim", "micro");
    private static final int ROUNDS = 5;

    private Bench() {}

    public static void main(String[] args) throws Exception {
        List<String> parts = args.length == 0 ? PARTS : List.of(args);
        if (!PARTS.containsAll(parts)) {
            System.err.println("Usage: bin/bench [PART...], where a part is one of " + String.join(", ", PARTS));
            System.exit(2);
        }

        System.out.printf(
                "%s cores, Java %s, Kafka's data in %s. Figures are medians, with the lowest and highest in brackets.%n",
                Runtime.getRuntime().availableProcessors(), Runtime.version(), Arena.dataFolder());
        for (String part : parts) {
            if (part.equals("micro")) {
                Micro.measure();
                continue;
            }
            try (Arena arena = new Arena()) {
                switch (part) {
                    case "growth" -> new Throughput(arena, ROUNDS).growth();
                    case "latency" -> new Latency(arena).measure();
                    case "claim" -> new StartUp(arena, ROUNDS).measure();
                    default -> new Throughput(arena, ROUNDS).sideBySide(Format.valueOf(part.toUpperCase(Locale.ROOT)));
                }
            }
        }
    }
}
