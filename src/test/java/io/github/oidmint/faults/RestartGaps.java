package io.github.oidmint.faults;

import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Times a lone instance's restart: from the signal until every partition has committed output from its successor. */
final class RestartGaps {
    private static final int TRIES = 3;
    private static final int DOCUMENTS_A_SECOND = 3000;

    /** Kafka's default, where the sandbox has 0. An empty group waits this long before its first member may work. */
    private static final List<String> BROKER_SETTINGS = List.of("group.initial.rebalance.delay.ms=3000");

    private RestartGaps() {}

    static void measure(long seed, PrintStream out) throws IOException {
        out.println("Seconds from the signal until all partitions have committed output from the new process");
        try (Rig rig = new Rig(seed, BROKER_SETTINGS)) {
            rig.feeder.pace(DOCUMENTS_A_SECOND);
            for (List<String> settings : List.of(List.<String>of(), List.of("group.instance.id=lone"))) {
                rig.startInstances(1, Scenario.USUAL_JAVA_OPTIONS, settings);
                String name = settings.isEmpty() ? "default settings" : "group.instance.id";
                printRow(rig, name + ", SIGTERM", Instance::stop, out);
                printRow(rig, name + ", kill -9", instance -> instance.process.close(), out);
                rig.stopInstances();
            }
        }
    }

    private static void printRow(Rig rig, String name, Consumer<Instance> end, PrintStream out) {
        out.printf("%-28s", name);
        for (int i = 0; i < TRIES; i++) {
            out.printf(Locale.ROOT, "%6.1f", gapSeconds(rig, end));
        }
        out.println();
    }

    private static double gapSeconds(Rig rig, Consumer<Instance> end) {
        rig.awaitRecovery();
        Instance old = rig.instances.get(0);
        // The worst moment: readers cannot get past an open transaction.
        Moment.IN_TRANSACTION.pause(rig, old);
        long signalled = System.nanoTime();
        end.accept(old);
        Instance successor = rig.replace(old);
        rig.await("the successor's output", () -> rig.reader.partitionsServedBy(successor) == Document.PARTITIONS);
        return (System.nanoTime() - signalled) / 1e9;
    }
}
