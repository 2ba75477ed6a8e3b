package io.github.oidmint.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Repeated measurements of one thing. */
final class Samples {
    private final List<Double> sorted = new ArrayList<>();

    static <T> Samples of(List<T> rounds, ToDoubleFunction<T> measure) {
        Samples samples = new Samples();
        rounds.stream().mapToDouble(measure).forEach(samples::add);
        return samples;
    }

    void add(double value) {
        int found = Collections.binarySearch(sorted, value);
        sorted.add(found < 0 ? -found - 1 : found, value);
    }

    double percentile(double percent) {
        return sorted.get((int) Math.round((sorted.size() - 1) * percent / 100));
    }

    double median() {
        return percentile(50);
    }

    /** The median, then the lowest and the highest, each in this format. */
    String summary(String number) {
        return String.format(
                Locale.ROOT, number + " (" + number + " to " + number + ")", median(), percentile(0), percentile(100));
    }
}
