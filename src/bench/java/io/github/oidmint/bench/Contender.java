package io.github.oidmint.bench;

import io.github.oidmint.config.Options;
import io.github.oidmint.config.Settings;
import io.github.oidmint.config.StreamsSettings;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.Topic;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The applications that oidmint is compared with. Their settings are worked out here, to spare them that at start. */
enum Contender implements Program {
    COPY("Copy"),
    HAND_WRITTEN("Hand-written");

    private final String title;

    Contender(String title) {
        this.title = title;
    }

    @Override
    public String title() {
        return title;
    }

    @Override
    public Jvm start(ClusterClient cluster, Map<String, String> settings) throws IOException {
        Settings parsed = new Settings(Map.of(), settings, Map.of());
        String output = parsed.get(Options.OUTPUT_TOPIC);
        Map<String, Object> streams = new HashMap<>(parsed.kafka());
        streams.putAll(Map.of("application.id", output, "processing.guarantee", "exactly_once_v2"));
        Topic topic = cluster.require(output);
        streams.putIfAbsent("max.poll.records", StreamsSettings.pollRecords(topic.partitions()));
        List<String> args = new ArrayList<>(List.of(
                parsed.get(Options.INPUT_TOPIC),
                output,
                settings.get("oidmint.format"),
                this == COPY ? "none" : settings.getOrDefault("oidmint.ids", "classic")));
        new StreamsSettings(streams, output)
                .fittedTo(topic, topic)
                .forEach((key, value) -> args.addAll(List.of(key, value.toString())));
        // The copy's start is timed, so it gets no more jars to search than oidmint has.
        return Jvm.start(PlainStreams.class, this == COPY ? Jvm.shortClassPath() : Jvm.CLASS_PATH, HEAP, args);
    }
}
