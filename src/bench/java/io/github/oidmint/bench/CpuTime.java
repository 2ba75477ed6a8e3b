package io.github.oidmint.bench;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/** The nanoseconds that each kind of thread has run. */
record CpuTime(Map<ThreadKind, Long> nanos) {
    /** From Linux's count for each live thread, which can be read while the process is stopped. */
    static CpuTime of(Process process) {
        Map<ThreadKind, Long> nanos = new EnumMap<>(ThreadKind.class);
        for (File thread : new File("/proc/" + process.pid() + "/task").listFiles()) {
            try {
                String name = Files.readString(thread.toPath().resolve("comm"));
                String schedule = Files.readString(thread.toPath().resolve("schedstat"));
                nanos.merge(ThreadKind.of(name), Long.parseLong(schedule.split(" ", 2)[0]), Long::sum);
            } catch (IOException ended) {
                // The thread has ended since the listing.
            }
        }
        return new CpuTime(nanos);
    }

    CpuTime plus(CpuTime other) {
        return plus(other, 1);
    }

    CpuTime minus(CpuTime other) {
        return plus(other, -1);
    }

    private CpuTime plus(CpuTime other, int sign) {
        Map<ThreadKind, Long> sum = new EnumMap<>(nanos);
        other.nanos.forEach((kind, more) -> sum.merge(kind, sign * more, Long::sum));
        return new CpuTime(sum);
    }

    /** Such as {@code 2.00 (stream 1.50, producer 0.50)}. */
    String microsEach(long documents) {
        long total = nanos.values().stream().reduce(0L, Long::sum);
        return nanos.entrySet().stream()
                .map(kind -> kind.getKey().name().toLowerCase(Locale.ROOT) + " " + micros(kind.getValue(), documents))
                .collect(joining(", ", micros(total, documents) + " (", ")"));
    }

    private static String micros(long nanos, long documents) {
        return String.format(Locale.ROOT, "%.2f", nanos / 1e3 / documents);
    }
}
