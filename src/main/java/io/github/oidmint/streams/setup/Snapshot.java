package io.github.oidmint.streams.setup;

import static java.util.Objects.requireNonNull;

import io.github.oidmint.format.debezium.TableColumns;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.kafka.TopicPlan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;

/**
 * All that start-up knows of the cluster. Each supplier holds an answer that has been read already, or throws the
 * failure that came instead, so that {@code check} can name every fault and not only the first.
 *
 * @param topics the route's topics by name, each empty if it is missing
 * @param newTopics for each topic that is missing, what the cluster would create
 * @param transactionCoordinator whether one has answered; not asked under {@code at_least_once}
 * @param committed the consumer group's committed offsets
 * @param hasHadRecords whether the topic of this name was ever written to; for the output, the key map, the inner topic and the reservations of classic ids
 * @param predecessors empty unless {@link RouteRules#mayBeRenamed}, since they are not looked for otherwise
 * @param tables for a route with references, the columns of its input and of each namespace that it refers to
 */
record Snapshot(
        String address,
        int brokers,
        Map<String, Supplier<Optional<Topic>>> topics,
        Map<String, Supplier<Optional<TopicPlan>>> newTopics,
        Supplier<Boolean> transactionCoordinator,
        Supplier<Map<TopicPartition, Long>> committed,
        Supplier<InputOffsets> inputOffsets,
        Predicate<String> hasHadRecords,
        Supplier<Boolean> groupHasMembers,
        Supplier<Optional<RouteRecord>> routeRecord,
        Supplier<List<String>> predecessors,
        Map<String, Supplier<TableColumns>> tables) {

    /**
     * Offsets in each partition of the input.
     *
     * @param ends the high watermarks
     * @param startingPoint where a group that has no committed offsets would begin; empty if it has some
     * @param hasMovedKeys what {@link MovedKeys} has found; not asked unless keys name documents
     */
    record InputOffsets(
            Map<TopicPartition, Long> starts,
            Map<TopicPartition, Long> ends,
            Map<TopicPartition, Long> startingPoint,
            boolean hasMovedKeys) {}

    Optional<Topic> topic(String name) {
        return requireNonNull(topics.get(name)).get();
    }

    TableColumns table(String topic) {
        return requireNonNull(tables.get(topic)).get();
    }

    TopicPlan newTopic(String name) {
        return requireNonNull(newTopics.get(name)).get().orElseThrow();
    }
}
