package io.github.oidmint.bench;

import io.github.oidmint.kafka.ClusterClient;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * One program with an input and an output of its own. It keeps running from round to round: a new Streams instance would
 * make the JVM throw away compiled code, and the round would measure the compiler.
 */
final class Lane implements AutoCloseable {
    static final double FIRST_RATE = 10_000;

    final Program program;
    final int partitions;
    final String input;
    final String output;

    /** Null unless a key must keep its id. */
    FirstOutputs firstOutputs;

    /** Documents a second in its last heat of a race. */
    double lastRate = FIRST_RATE;

    /** How many it has worked off. */
    long documents;

    final Map<String, String> settings;

    private final ClusterClient cluster;
    private Jvm jvm;

    Lane(Arena arena, Program program, Format format) {
        this(arena, program, format, Arena.PARTITIONS, Map.of());
    }

    Lane(Arena arena, Program program, Format format, int partitions, Map<String, String> overrides) {
        this.program = program;
        this.partitions = partitions;
        cluster = arena.cluster();
        input = arena.newTopic(partitions);
        output = arena.newOutput(partitions);
        settings = new HashMap<>(arena.settings(input, output, format));
        settings.putAll(overrides);
        firstOutputs = settings.containsKey("oidmint.ids") ? new FirstOutputs(Keys::numberOf) : null;
    }

    String title() {
        return program.title()
                + (settings.containsKey("oidmint.ids") ? ", " + settings.get("oidmint.ids") + " ids" : "");
    }

    /** Whether its records pass oidmint's inner topic. */
    boolean repartitions() {
        return program.equals(Checkout.THIS) && "key".equals(settings.get("oidmint.ids"));
    }

    /** Whether a document comes out as it went in, but for its id. */
    boolean splices() {
        return !"debezium".equals(settings.get("oidmint.format"));
    }

    /** Also after {@link #close}. */
    Lane start() throws IOException {
        jvm = program.start(cluster, settings);
        return this;
    }

    /** In place of {@link #start}: this process runs the lane among others. */
    void share(Jvm shared) {
        jvm = shared;
    }

    Jvm jvm() {
        return jvm;
    }

    @Override
    public void close() throws IOException {
        jvm.close();
    }
}
