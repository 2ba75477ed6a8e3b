package io.github.oidmint.streams.setup;

import io.github.oidmint.SetupException;
import io.github.oidmint.Warning;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.kafka.TopicPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;

/** A plan while the rules are making it, and what they all read. */
final class Draft {
    final RouteConfig route;
    final StreamsConfig streams;
    final String applicationId;
    final Optional<DefaultId> defaultId;
    final Snapshot cluster;

    final Map<String, Integer> newPartitions = new HashMap<>();
    final List<String> keepAll = new ArrayList<>();
    final Map<TopicPartition, Long> startOffsets = new HashMap<>();
    Optional<RouteRecord> routeRecord = Optional.empty();
    Optional<String> newGroup = Optional.empty();
    boolean migratesKeyMap;
    boolean commitsStartOffsets;
    boolean upgradesClassicIds;

    private final List<Finding> findings = new ArrayList<>();
    private final Map<String, Topic> topics = new HashMap<>();
    private final List<NewTopic> newTopics = new ArrayList<>();
    private String subject = "";

    Draft(RouteConfig route, StreamsConfig streams, Optional<DefaultId> defaultId, Snapshot cluster) {
        this.route = route;
        this.streams = streams;
        this.applicationId = streams.getString(StreamsConfig.APPLICATION_ID_CONFIG);
        this.defaultId = defaultId;
        this.cluster = cluster;
    }

    /** Applies a rule, which returns what it has found, or throws. */
    void check(String next, Supplier<String> rule) {
        subject = next;
        findings.add(Finding.of(subject, rule));
    }

    void warn(Warning warning, Object... details) {
        findings.add(new Finding.Warned(subject, warning, List.of(details)));
    }

    /** Null if it is missing. */
    @Nullable
    Topic find(String name) {
        Topic topic = cluster.topic(name).orElse(null);
        if (topic != null) {
            topics.put(name, topic);
        }
        return topic;
    }

    /**
     * Finds one of the application's own topics, and plans to create it if it is missing. A principal that may not describe
     * or create it is shown none of its other permissions, so all that it needs are named then.
     */
    @Nullable
    Topic findOrCreate(String name, String permissions) {
        try {
            Topic topic = find(name);
            if (topic == null) {
                create(name);
            }
            return topic;
        } catch (SetupException e) {
            throw ClusterClient.isDenial(e)
                    ? new SetupException(
                            e.getMessage() + " That topic needs Create, DescribeConfigs, " + permissions + ".", e)
                    : e;
        }
    }

    TopicPlan create(String name) {
        TopicPlan topic = cluster.newTopic(name);
        newTopics.add(topic.topic());
        if (!topic.refused().isEmpty()) {
            warn(Warning.SETTINGS_REFUSED, name, String.join(", ", topic.refused()));
        }
        return topic;
    }

    /**
     * Whether offsets with no route record may be those of a first start. That creates the route topic and commits offsets
     * before it writes its entry, and beside an output with records it has a starting point.
     */
    boolean mayBeStarting() {
        return topics.containsKey(RouteLog.topic(applicationId)) && route.startFrom() != null;
    }

    /** Empty if the input's rule has not found it. */
    Optional<Topic> input() {
        return Optional.ofNullable(topics.get(route.inputTopic()));
    }

    Plan toPlan() {
        return new Plan(
                List.copyOf(findings),
                Map.copyOf(topics),
                routeRecord,
                Map.copyOf(startOffsets),
                newGroup,
                new Plan.Changes(
                        List.copyOf(newTopics),
                        Map.copyOf(newPartitions),
                        List.copyOf(keepAll),
                        migratesKeyMap,
                        commitsStartOffsets,
                        upgradesClassicIds));
    }
}
