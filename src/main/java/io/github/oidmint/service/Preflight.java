package io.github.oidmint.service;

import io.github.oidmint.SetupException;
import io.github.oidmint.Warnings;
import io.github.oidmint.config.Route;
import io.github.oidmint.config.ServiceConfig;
import io.github.oidmint.id.Node;
import io.github.oidmint.id.ObjectIdGenerator;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.GroupAdmin;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.streams.Enricher;
import io.github.oidmint.streams.setup.Finding;
import io.github.oidmint.streams.setup.InnerTopic;
import io.github.oidmint.streams.setup.KeyFormatDecision;
import io.github.oidmint.streams.setup.Plan;
import io.github.oidmint.streams.setup.RouteConfig;
import io.github.oidmint.streams.setup.StartUp;
import io.github.oidmint.streams.setup.TopicLimits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;

/** A route's start-up in the service, which {@code run} and {@code check} share: the library's plan, and a few checks more. */
public final class Preflight {
    private Preflight() {}

    /** Those of the awaited topics that do not exist yet. While there is one, the route has no plan. */
    public static List<String> missing(List<String> awaitedTopics, ClusterClient cluster) {
        return awaitedTopics.stream()
                .filter(topic -> cluster.find(topic).isEmpty())
                .toList();
    }

    /** Changes nothing. */
    public static Plan plan(ServiceConfig service, Route route, ClusterClient cluster) {
        RouteConfig config = route.config();
        Plan plan = new StartUp(cluster, config, route.streams().parsed()).plan(route.defaultId());
        List<Finding> more = new ArrayList<>();
        plan.topic(config.inputTopic()).flatMap(service.memory(route)::shortage).ifPresent(more::add);
        registry(route).ifPresent(more::add);
        if (service.sharesOutput(route) && createsCompactedOutput(config, plan)) {
            more.add(new Finding.Failed(
                    "output topic",
                    new SetupException(
                            "Several routes write to %s, which would be created compacted like %s. Of two documents with one key, compaction would leave only one. Add --output-key id or --output-key mongodb. If the inputs share no key, create the topic yourself."
                                    .formatted(config.outputTopic(), config.inputTopic()))));
        }
        if (config.stopAfterDeadLetters() != RouteConfig.NEVER_STOP
                && !plan.and(more).hasFailed()) {
            Enricher enricher = trialEnricher(route, plan, new Warnings(unheard -> {}));
            more.add(Finding.of(
                    "next records",
                    () -> NextRecords.check(
                            cluster,
                            nextOffsets(route, plan, cluster),
                            config.inputTopic(),
                            enricher,
                            config.stopAfterDeadLetters())));
        }
        return plan.and(more);
    }

    private static boolean createsCompactedOutput(RouteConfig route, Plan plan) {
        return route.outputKey() == null
                && plan.topic(route.outputTopic()).isEmpty()
                && plan.topic(route.inputTopic()).filter(Topic::isCompacted).isPresent();
    }

    /**
     * The plan for a route that begins at its input's end, and has waited. It must not skip what has arrived meanwhile.
     *
     * @param ends the input's when the wait began; none if it did not exist
     */
    static Plan afterWaiting(Plan plan, Map<TopicPartition, Long> ends) {
        if (plan.newGroup().isEmpty()) {
            return plan;
        }
        Map<TopicPartition, Long> offsets = new HashMap<>(plan.startOffsets());
        offsets.replaceAll((partition, end) -> Math.min(end, ends.getOrDefault(partition, 0L)));
        Optional<String> words = Optional.of("is new, and reads all that has arrived while the route waited");
        return new Plan(plan.findings(), plan.topics(), plan.routeRecord(), offsets, words, plan.changes());
    }

    /** Where the route goes on in the input, and in the inner topic. */
    private static Map<TopicPartition, Long> nextOffsets(Route route, Plan plan, ClusterClient cluster) {
        Map<TopicPartition, Long> offsets = new HashMap<>(plan.startOffsets());
        plan.topic(InnerTopic.name(route.applicationId())).ifPresent(inner -> {
            Map<TopicPartition, Long> committed = new GroupAdmin(cluster).committed(route.applicationId());
            inner.topicPartitions().forEach(partition -> offsets.put(partition, committed.getOrDefault(partition, 0L)));
        });
        return offsets;
    }

    /** Empty unless the format needs a registry. */
    public static Optional<Finding> registry(Route route) {
        return Optional.ofNullable(route.registry())
                .map(registry -> Finding.of("registry", () -> {
                    registry.ping();
                    return registry + " answers, and accepts the credentials";
                }));
    }

    /** Does to a record what the route would, and writes nothing anywhere. */
    public static Enricher trialEnricher(Route route, Plan plan, Warnings warnings) {
        // A missing output would be created with room for whatever the input holds.
        TopicLimits output = plan.topic(route.config().outputTopic())
                .map(topic -> TopicLimits.of(topic).through(route.streams().fittedTo(topic)))
                .orElse(TopicLimits.of(null));
        return Enricher.standalone(
                route.config(),
                KeyFormatDecision.unrecorded(route.config(), plan.routeRecord()),
                ObjectIdGenerator.shared(new Node(0, 0)),
                output,
                () -> warnings);
    }
}
