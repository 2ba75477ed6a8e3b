package io.github.oidmint.streams.setup;

import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_DELETE;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_MS_CONFIG;

import io.github.oidmint.kafka.Topic;
import io.github.oidmint.kafka.TopicPlan;
import io.github.oidmint.kafka.TopicSpec;
import io.github.oidmint.streams.reservations.ReservedIds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.kafka.common.config.TopicConfig;

/** The topics that a route creates if they are missing. Each is made after the pattern of the input. */
public final class NewTopics {
    static final long FOR_EVER = Long.MAX_VALUE;

    private static final long MIB = 1 << 20;
    /** Room for MongoDB's largest document, with its id, key and headers. */
    private static final long WANTED_BYTES = 17 * MIB;

    /** Far more than a batch of entries takes, and less than any cluster allows. */
    private static final long ENTRY_BATCH_BYTES = 64 << 10;

    private NewTopics() {}

    /**
     * For each topic's name, a function from the input to what oidmint asks the cluster for.
     *
     * @param existing finds one of these topics, since those of key ids take their partition count from each other
     */
    public static Map<String, Function<Topic, TopicSpec>> of(
            RouteConfig route, String applicationId, Function<String, Optional<Topic>> existing) {
        Map<String, Function<Topic, TopicSpec>> specs = new LinkedHashMap<>();
        ToIntFunction<Topic> tasks = input -> taskPartitions(route, applicationId, input, existing);
        // Only where a key names a document does its last record stand for all of them.
        specs.put(
                route.outputTopic(),
                input -> forDocuments(
                        route.outputTopic(), input, settings(input, route.ids().followsKeys())));
        specs.put(
                route.deadLetterTopic(), input -> forDocuments(route.deadLetterTopic(), input, settings(input, false)));
        specs.put(
                RouteLog.topic(applicationId),
                input -> forEntries(RouteLog.topic(applicationId), input).withPartitions(1));
        if (route.hasKeyIds()) {
            specs.put(
                    KeyMapTopic.name(applicationId),
                    input -> KeyMapTopic.spec(applicationId, input).withPartitions(tasks.applyAsInt(input)));
            specs.put(
                    InnerTopic.name(applicationId),
                    input -> forDocuments(InnerTopic.name(applicationId), input, innerSettings(input))
                            .withPartitions(tasks.applyAsInt(input)));
        }
        if (route.ids().needsNode()) {
            specs.put(
                    ReservedIds.topic(applicationId),
                    input -> forEntries(ReservedIds.topic(applicationId), input)
                            .withPartitions(tasks.applyAsInt(input)));
        }
        return specs;
    }

    /** How many tasks give ids. With key ids, that is fixed when the map is made. */
    static int taskPartitions(
            RouteConfig route, String applicationId, Topic input, Function<String, Optional<Topic>> existing) {
        return !route.hasKeyIds()
                ? input.partitions()
                : existing.apply(KeyMapTopic.name(applicationId))
                        .or(() -> existing.apply(InnerTopic.name(applicationId)))
                        .orElse(input)
                        .partitions();
    }

    /** A broker takes no batch that is larger than a segment. */
    private static Map<String, String> innerSettings(Topic input) {
        Map<String, String> settings = new HashMap<>(Topic.KEEPS_ALL);
        long segment = Math.max(InnerTopic.SEGMENT_BYTES, wantedBytes(input));
        settings.put(TopicConfig.SEGMENT_BYTES_CONFIG, String.valueOf(segment));
        return settings;
    }

    private static TopicSpec forEntries(String name, Topic input) {
        return TopicSpec.like(input, name, Topic.KEEPS_ALL, List.of(ENTRY_BATCH_BYTES));
    }

    static long wantedBytes(Topic input) {
        return Math.min(Integer.MAX_VALUE, Math.max(WANTED_BYTES, input.maxMessageBytes() + MIB));
    }

    static long retentionMs(Topic topic) {
        long ms = topic.number(RETENTION_MS_CONFIG, -1);
        return topic.deletes() && ms >= 0 ? ms : FOR_EVER;
    }

    private static String retentionSetting(Topic topic) {
        return String.valueOf(retentionMs(topic) == FOR_EVER ? -1 : retentionMs(topic));
    }

    private static TopicSpec forDocuments(String name, Topic input, Map<String, String> settings) {
        long wanted = wantedBytes(input);
        long least = input.maxMessageBytes();
        List<Long> sizes = Stream.of(wanted, 8 * MIB, least + MIB, least)
                .filter(bytes -> bytes >= least && bytes <= wanted)
                .distinct()
                .sorted(Comparator.reverseOrder())
                .toList();
        return TopicSpec.like(input, name, settings, sizes);
    }

    private static Map<String, String> settings(Topic input, boolean mayCompact) {
        Map<String, String> settings = new HashMap<>();
        settings.put(CLEANUP_POLICY_CONFIG, CLEANUP_POLICY_DELETE);
        settings.put(RETENTION_MS_CONFIG, retentionSetting(input));
        // The input's limit would delete records sooner here, where they are longer and perhaps not compressed.
        settings.put(RETENTION_BYTES_CONFIG, "-1");
        List<String> copied = new ArrayList<>();
        if (Boolean.parseBoolean(input.settings().get(TopicConfig.REMOTE_LOG_STORAGE_ENABLE_CONFIG))) {
            // Without tiered storage, the input's long retention would fill the brokers' disks.
            copied.addAll(TopicPlan.TIER);
        }
        if (mayCompact && input.isCompacted()) {
            copied.addAll(List.of(CLEANUP_POLICY_CONFIG, TopicConfig.DELETE_RETENTION_MS_CONFIG));
        }
        copied.forEach(
                key -> Optional.ofNullable(input.settings().get(key)).ifPresent(value -> settings.put(key, value)));
        return settings;
    }
}
