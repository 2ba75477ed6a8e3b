package io.github.oidmint.bench;

import io.github.oidmint.app.Format;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/** Runs the JMH benchmarks. */
final class Micro {
    private Micro() {}

    static void measure() throws RunnerException {
        Table.head("Benchmark", "Document", "ns", "Bytes allocated");
        run(options("GeneratorBenchmark"));
        for (Format format : Format.values()) {
            String methods =
                    "outputArrayAlone|splice|decodeAndEncode" + (format == Format.JSON ? "|jacksonSkipAlone" : "");
            run(options("SpliceBenchmark.(" + methods + ")").param("format", format.name()));
            run(options("SpliceBenchmark.splice")
                    .param("format", format.name())
                    .param("comments", "" + Posts.commentsFor(1000), "" + Posts.commentsFor(1_000_000)));
        }
    }

    private static ChainedOptionsBuilder options(String include) {
        return new OptionsBuilder()
                .include(include)
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(1)
                .jvmArgs("-Xmx256m")
                .warmupIterations(4)
                .warmupTime(TimeValue.milliseconds(500))
                .measurementIterations(5)
                .measurementTime(TimeValue.milliseconds(500))
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
    }

    private static void run(ChainedOptionsBuilder options) throws RunnerException {
        for (RunResult result : new Runner(options.build()).run()) {
            Statistics time = result.getPrimaryResult().getStatistics();
            Table.row(
                    result.getPrimaryResult().getLabel(),
                    document(result.getParams()),
                    String.format(
                            Locale.ROOT, "%.0f (%.0f to %.0f)", time.getPercentile(50), time.getMin(), time.getMax()),
                    Math.round(result.getSecondaryResults()
                            .get("gc.alloc.rate.norm")
                            .getScore()));
        }
    }

    private static String document(BenchmarkParams params) {
        if (params.getParamsKeys().isEmpty()) {
            return "";
        }
        Format format = Format.valueOf(params.getParam("format"));
        double bytes = Throughput.meanBytes(Posts.of(format, Integer.parseInt(params.getParam("comments")), 20));
        return format + ", " + Math.round(bytes) + " B";
    }
}
