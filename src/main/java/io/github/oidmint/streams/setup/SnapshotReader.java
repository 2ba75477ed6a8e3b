package io.github.oidmint.streams.setup;

import static java.util.Objects.requireNonNull;
import static org.apache.kafka.common.IsolationLevel.READ_COMMITTED;
import static org.apache.kafka.common.IsolationLevel.READ_UNCOMMITTED;

import io.github.oidmint.SetupException;
import io.github.oidmint.format.debezium.TableColumns;
import io.github.oidmint.format.debezium.TableFormat;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.GroupAdmin;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.kafka.TopicPlan;
import io.github.oidmint.streams.ids.IdKind;
import io.github.oidmint.streams.reservations.ReservedIds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.streams.StreamsConfig;

/** Asks the cluster start-up's questions. It judges nothing, and changes nothing. */
final class SnapshotReader {
    /** Either coordinator may be missing by itself. After that the cluster is down, and a start must end soon. */
    private static final int TIMEOUTS_TO_WAIT_FOR = 2;

    private final ClusterClient cluster;
    private final RouteConfig route;
    private final StreamsConfig streams;
    private final Optional<DefaultId> defaultId;
    private final String applicationId;
    private final List<TimeoutException> timeouts = new ArrayList<>();

    SnapshotReader(ClusterClient cluster, RouteConfig route, StreamsConfig streams, Optional<DefaultId> defaultId) {
        this.cluster = cluster;
        this.route = route;
        this.streams = streams;
        this.defaultId = defaultId;
        this.applicationId = streams.getString(StreamsConfig.APPLICATION_ID_CONFIG);
    }

    /**
     * The order matters. An instance that starts beside this one creates its topics, commits offsets,
     * writes the route record, joins the group, and then writes output. So they are read in reverse, and no later step is seen without the earlier ones.
     */
    Snapshot read() {
        int brokers = cluster.brokers();
        var transactions = ask(() -> RouteConfig.isExactlyOnce(streams) && pingTransactionCoordinator());
        Map<String, Supplier<Boolean>> written = new HashMap<>();
        written.put(route.outputTopic(), ask(() -> cluster.hasHadRecords(route.outputTopic(), READ_COMMITTED)));
        String map = KeyMapTopic.name(applicationId);
        for (String name : route.hasKeyIds() ? List.of(map, InnerTopic.name(applicationId)) : List.of(map)) {
            written.put(name, ask(() -> cluster.hasHadRecords(name, READ_UNCOMMITTED)));
        }
        if (route.ids() == IdKind.CLASSIC) {
            String reservations = ReservedIds.topic(applicationId);
            written.put(reservations, ask(() -> cluster.hasHadRecords(reservations, READ_UNCOMMITTED)));
        }
        var members = ask(() -> new GroupAdmin(cluster).hasMembers(applicationId));
        var routeRecord = ask(new RouteLog(cluster, applicationId)::read);
        var committed = ask(() -> new GroupAdmin(cluster).committed(applicationId));

        Map<String, Supplier<Optional<Topic>>> topics = new HashMap<>();
        Map<String, Supplier<Optional<TopicPlan>>> newTopics = new HashMap<>();
        var found = ask(() -> cluster.describe(route.inputTopic()));
        Supplier<Topic> input = () -> found.get().orElseThrow(() -> cluster.missing(route.inputTopic()));
        topics.put(route.inputTopic(), found);
        var specs = NewTopics.of(
                route, applicationId, name -> requireNonNull(topics.get(name)).get());
        specs.keySet().forEach(name -> topics.put(name, ask(() -> cluster.describe(name))));
        specs.forEach((name, spec) -> newTopics.put(
                name,
                ask(() -> requireNonNull(topics.get(name)).get().isPresent()
                        ? Optional.empty()
                        : Optional.of(TopicPlan.rehearse(spec.apply(input.get()), cluster)))));

        return new Snapshot(
                cluster.address(),
                brokers,
                topics,
                newTopics,
                transactions,
                committed,
                ask(() -> inputOffsets(input.get(), committed.get())),
                name -> requireNonNull(written.get(name)).get(),
                members,
                routeRecord,
                ask(() -> RouteRules.mayBeRenamed(route, defaultId, routeRecord, committed)
                        ? new Predecessors(cluster, route.inputTopic()).read()
                        : List.of()),
                tables());
    }

    private Map<String, Supplier<TableColumns>> tables() {
        Map<String, Supplier<TableColumns>> tables = new HashMap<>();
        if (route.format() instanceof TableFormat table) {
            NewestEvents events = new NewestEvents(cluster, table);
            table.referencedNamespaces().stream()
                    .flatMap(namespace -> Stream.of(namespace, route.inputTopic()))
                    .distinct()
                    .forEach(topic -> tables.put(topic, ask(() -> events.columns(topic))));
        }
        return tables;
    }

    private boolean pingTransactionCoordinator() {
        cluster.pingTransactionCoordinator(applicationId);
        return true;
    }

    private Snapshot.InputOffsets inputOffsets(Topic input, Map<TopicPartition, Long> committed) {
        List<TopicPartition> partitions = input.topicPartitions();
        Map<TopicPartition, Long> startingPoint =
                StartUp.hasOffsets(committed, input.name()) ? Map.of() : startingPoint(partitions);
        Map<TopicPartition, Long> next = startingPoint.isEmpty() ? committed : startingPoint;
        Map<TopicPartition, Long> starts = cluster.offsets(partitions, OffsetSpec.earliest(), READ_UNCOMMITTED);
        return new Snapshot.InputOffsets(
                starts,
                cluster.offsets(partitions, OffsetSpec.latest(), READ_UNCOMMITTED),
                startingPoint,
                route.ids().followsKeys() && new MovedKeys(cluster, input).areAhead(next, starts));
    }

    private Map<TopicPartition, Long> startingPoint(List<TopicPartition> partitions) {
        OffsetSpec point = StartingPoint.of(route, streams);
        // The ends first, so that a record which arrives between the two questions is not skipped.
        Map<TopicPartition, Long> offsets =
                new HashMap<>(cluster.offsets(partitions, OffsetSpec.latest(), READ_COMMITTED));
        cluster.offsets(partitions, point, READ_COMMITTED).forEach((partition, offset) -> {
            // Negative if no record is that late.
            if (offset >= 0) {
                offsets.merge(partition, offset, Math::min);
            }
        });
        return offsets;
    }

    /** Asks now, and keeps the answer or the failure. */
    private <T> Supplier<T> ask(Supplier<T> question) {
        if (timeouts.size() >= TIMEOUTS_TO_WAIT_FOR) {
            return failing(new SetupException(
                    "Kafka did not answer in time (%s). Check that the brokers are up."
                            .formatted(timeouts.get(0).getMessage()),
                    timeouts.get(0)));
        }
        try {
            T answer = question.get();
            return () -> answer;
        } catch (InterruptException stopping) {
            throw stopping;
        } catch (RuntimeException e) {
            if (e instanceof TimeoutException timeout && !timeouts.contains(timeout)) {
                timeouts.add(timeout);
            }
            return failing(e);
        }
    }

    private static <T> Supplier<T> failing(RuntimeException failure) {
        return () -> {
            throw failure;
        };
    }
}
