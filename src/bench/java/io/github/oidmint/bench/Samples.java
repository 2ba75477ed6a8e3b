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

    /** The ratio of two means, then its 95% confidence interval within this run. It needs some tens of rounds. */
    static <T> String ratio(List<T> rounds, ToDoubleFunction<T> above, ToDoubleFunction<T> below) {
        double divisor = rounds.stream().mapToDouble(below).sum();
        double ratio = rounds.stream().mapToDouble(above).sum() / divisor;
        double squares = rounds.stream()
                .mapToDouble(round -> Math.pow(above.applyAsDouble(round) - ratio * below.applyAsDouble(round), 2))
                .sum();
        double margin = 2 * Math.sqrt(squares * rounds.size() / (rounds.size() - 1)) / divisor;
        return String.format(Locale.ROOT, "%.2f (%.2f to %.2f)", ratio, ratio - margin, ratio + margin);
    }

    void add(double value) {
        int found = Collections.binarySearch(sorted, value);
        sorted.add(found < 0 ? -found - 1 : found, value);
    }

    double percentile(double percent) {
        return sorted.get((int) Math.round((sorted.size() - 1) * percent / 100));
    }

    double median() {
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    /** The median, then the lowest and the highest, each in this format. */
    String summary(String number) {
        return String.format(
                Locale.ROOT,
                number + " (" + number + " to " + number + ")",
                median(),
                sorted.get(0),
                sorted.get(sorted.size() - 1));
    }
}
