package io.github.oidmint.faults;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.awaitility.core.ConditionTimeoutException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The entry point of {@code bin/faults}. */
@Command(
        name = "bin/faults",
        sortOptions = false,
        description = "Run oidmint through crashes and outages, and check every record. Exits with 1 on any finding.")
final class FaultsCommand implements Callable<Integer> {
    @Option(names = "--seed", paramLabel = "N", description = "Decides the faults and the documents. Default: 1.")
    long seed = 1;

    @Option(names = "--short", description = "The short form, as in mvn verify.")
    boolean brief;

    @Option(names = "--at-least-once", description = "Run without transactions, to see the checker find duplicates.")
    boolean atLeastOnce;

    @Option(names = "--gaps", description = "Instead, measure how long output stops when an instance restarts.")
    boolean gaps;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new FaultsCommand()).execute(args));
    }

    @Override
    public Integer call() throws IOException {
        try {
            if (gaps) {
                RestartGaps.measure(seed, System.out);
                return 0;
            }
            Scenario scenario = brief ? Scenario.brief(seed) : Scenario.full(seed);
            FaultRun.Result result = FaultRun.play(atLeastOnce ? scenario.atLeastOnce() : scenario, System.out);
            return result.findings().isEmpty() ? 0 : 1;
        } catch (AssertionError | ConditionTimeoutException e) {
            System.err.printf("%s%nThe processes' logs are in target/process-logs.%n", e.getMessage());
            return 1;
        }
    }
}
