package io.github.oidmint.streams.setup;

import io.github.oidmint.kafka.Topic;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;

/**
 * What start-up has found, and what it would change. {@code check} prints it, and {@link StartUp#apply} carries it out.
 *
 * @param topics those of the route's topics that exist, by name
 * @param routeRecord the application's, if it has one yet
 * @param startOffsets where the route begins or goes on in each partition of the input
 * @param newGroup for the log: where the group begins, if it has no committed offsets
 */
public record Plan(
        List<Finding> findings,
        Map<String, Topic> topics,
        Optional<RouteRecord> routeRecord,
        Map<TopicPartition, Long> startOffsets,
        Optional<String> newGroup,
        Changes changes) {

    /**
     * What applying it does, in this order.
     *
     * @param newPartitions for each topic that must grow, how many partitions it needs
     * @param keepAll topics whose retention is to be turned off
     * @param migratesKeyMap whether the key map is from 0.2.0, or its migration was cut short
     * @param commitsStartOffsets whether the start offsets are to be committed for the group, which has none yet
     * @param upgradesClassicIds whether the records before the start offsets are to be noted as {@link Unreserved}
     */
    public record Changes(
            List<NewTopic> newTopics,
            Map<String, Integer> newPartitions,
            List<String> keepAll,
            boolean migratesKeyMap,
            boolean commitsStartOffsets,
            boolean upgradesClassicIds) {}

    public boolean hasFailed() {
        return findings.stream().anyMatch(Finding.Failed.class::isInstance);
    }

    public Optional<Topic> topic(String name) {
        return Optional.ofNullable(topics.get(name));
    }

    /** This plan, with further findings. */
    public Plan and(List<Finding> more) {
        List<Finding> all = Stream.concat(findings.stream(), more.stream()).toList();
        return new Plan(all, topics, routeRecord, startOffsets, newGroup, changes);
    }
}
