package io.github.oidmint.streams.setup;

import io.github.oidmint.SetupException;
import io.github.oidmint.Warning;
import io.github.oidmint.format.debezium.TableFormat;
import io.github.oidmint.kafka.ClusterClient;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;

/** Start-up's rules for the coordinators, and for where the consumer group goes on. No start skips or repeats history unasked. */
record GroupRules(Draft draft) {
    String transactions() {
        if (!RouteConfig.isExactlyOnce(draft.streams)) {
            draft.warn(Warning.AT_LEAST_ONCE, "the same ids");
            return "not used";
        }
        try {
            fromCoordinator(
                    draft.cluster.transactionCoordinator(),
                    "transaction",
                    "transaction.state.log.replication.factor and transaction.state.log.min.isr");
        } catch (TransactionalIdAuthorizationException e) {
            throw withOtherWay(
                    ClusterClient.denied("Write", "the transactional ids that start with the application id"));
        } catch (SetupException e) {
            throw withOtherWay(e);
        }
        return "the coordinator answers";
    }

    private static SetupException withOtherWay(SetupException failure) {
        return new SetupException(failure.getMessage() + " " + RouteConfig.WITHOUT_TRANSACTIONS, failure);
    }

    String group() {
        Map<TopicPartition, Long> committed =
                fromCoordinator(draft.cluster.committed(), "group", "offsets.topic.replication.factor");
        if (draft.input().isEmpty()) {
            return draft.applicationId;
        }
        Snapshot.InputOffsets input = draft.cluster.inputOffsets().get();
        String words = StartUp.hasOffsets(committed, draft.route.inputTopic())
                ? knownGroup(input, committed)
                : newGroup(input);
        draft.routeRecord.ifPresent(known -> known.unreserved()
                .requireBehind(draft.applicationId, draft.input().orElseThrow(), draft.startOffsets, input.ends()));
        if (draft.route.ids().followsKeys() && mayReadKeysOutOfOrder(input)) {
            draft.warn(Warning.PARTITIONS_ADDED, draft.route.inputTopic());
        }
        return words;
    }

    private String knownGroup(Snapshot.InputOffsets input, Map<TopicPartition, Long> committed) {
        long lost = 0;
        for (var start : input.starts().entrySet()) {
            TopicPartition partition = start.getKey();
            long end = input.ends().getOrDefault(partition, 0L);
            // One with no offset was added after the first start.
            long offset = committed.getOrDefault(partition, start.getValue());
            if (offset > end) {
                throw Truncation.of(draft.applicationId, partition, offset, start.getValue());
            }
            lost += Math.max(0, start.getValue() - offset);
            draft.startOffsets.put(partition, Math.max(offset, start.getValue()));
        }
        if (lost > 0) {
            draft.warn(Warning.INPUT_LOST, lost, draft.route.inputTopic());
        }
        return draft.applicationId;
    }

    /** The route record tells of growth since the last start, and only the records themselves of growth before that. */
    private boolean mayReadKeysOutOfOrder(Snapshot.InputOffsets input) {
        int before = recordOfInput().map(RouteRecord::inputPartitions).orElse(0);
        boolean isBehind = input.ends().entrySet().stream()
                .anyMatch(end -> end.getKey().partition() < before
                        && end.getValue() > draft.startOffsets.getOrDefault(end.getKey(), 0L));
        // A new group may have an input that was made again.
        return (draft.newGroup.isEmpty() && input.ends().size() > before && isBehind) || input.hasMovedKeys();
    }

    private String newGroup(Snapshot.InputOffsets input) {
        RouteConfig route = draft.route;
        requireStartingPoint();
        checkDeletedHistory(input);
        draft.startOffsets.putAll(input.startingPoint());
        draft.commitsStartOffsets = true;
        long lag = input.ends().entrySet().stream()
                .mapToLong(end -> end.getValue() - draft.startOffsets.getOrDefault(end.getKey(), 0L))
                .sum();
        String words = "%s has no offsets, and begins with up to %s record(s) of %s to read"
                .formatted(draft.applicationId, lag, route.inputTopic());
        draft.newGroup = Optional.of(words);
        return words;
    }

    /** Only a true first start may do without one. */
    private void requireStartingPoint() {
        RouteConfig route = draft.route;
        if (hasLostOffsets() && (route.startFrom() == null || route.startFrom() instanceof OffsetSpec.LatestSpec)) {
            throw new SetupException(
                    ("The application %s has run before, but its group has no offsets for %s. Kafka deletes them with the topic, and when a group has been stopped for"
                                    + " offsets.retention.minutes. Reading everything would repeat records, and beginning at the end would skip those that are not processed yet."
                                    + " Add --start-from earliest, or --start-from with a time shortly before it stopped.")
                            .formatted(draft.applicationId, route.inputTopic()));
        }
        if (route.startFrom() == null && draft.cluster.hasHadRecords().test(route.outputTopic())) {
            throw new SetupException(
                    ("The group %s has no offsets, but %s has had records. If those came from %s, reading it again would write them a second time."
                                    + " To go on where an earlier deployment stopped, give its --application-id. Otherwise add --start-from earliest,"
                                    + " --start-from latest, or --start-from with a time.")
                            .formatted(draft.applicationId, route.outputTopic(), route.inputTopic()));
        }
    }

    /** A start at the oldest record is none at the beginning, once retention has deleted that. */
    private void checkDeletedHistory(Snapshot.InputOffsets input) {
        RouteConfig route = draft.route;
        boolean beginsBehindDeleted = input.starts().entrySet().stream()
                .anyMatch(start -> start.getValue() > 0
                        && input.startingPoint().getOrDefault(start.getKey(), 0L) <= start.getValue());
        if (!beginsBehindDeleted) {
            return;
        }
        if (hasLostOffsets()) {
            draft.warn(Warning.OFFSETS_LOST, draft.applicationId, route.inputTopic());
        } else if (route.format() instanceof TableFormat && route.startFrom() == null) {
            throw new SetupException(
                    ("The oldest records of %s have been deleted, so the output would lack each row that has not changed since."
                                    + " Add --start-from earliest. Unless your store has those rows already, also have Debezium take a new snapshot.")
                            .formatted(route.inputTopic()));
        }
    }

    private boolean hasLostOffsets() {
        return recordOfInput().filter(RouteRecord::hasRun).isPresent();
    }

    /** Empty also if the route has moved here from another input. */
    private Optional<RouteRecord> recordOfInput() {
        return draft.routeRecord.filter(known -> known.input().equals(draft.route.inputTopic()));
    }

    private <T> T fromCoordinator(Supplier<T> answer, String kind, String brokerSettings) {
        try {
            return answer.get();
        } catch (TimeoutException e) {
            throw new SetupException(
                    "The cluster has no %s coordinator, which by default needs three brokers; it has %s. On the brokers, lower %s to that number."
                            .formatted(kind, draft.cluster.brokers(), brokerSettings));
        }
    }
}
