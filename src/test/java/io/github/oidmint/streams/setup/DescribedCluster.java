package io.github.oidmint.streams.setup;

import static java.util.stream.Collectors.toMap;

import io.github.oidmint.Warnings;
import io.github.oidmint.format.debezium.TableColumns;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.kafka.TopicPlan;
import io.github.oidmint.kafka.TopicSpec;
import io.github.oidmint.streams.Oidmint;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.streams.StreamsConfig;

/** A cluster as a test describes it, from which the planner gets its snapshot. At first it has only the input, "in". */
final class DescribedCluster {
    static final TopicPartition FIRST = new TopicPartition("in", 0);
    private static final TopicPartition SECOND = new TopicPartition("in", 1);

    final Map<String, Topic> topics = new HashMap<>();
    final Map<String, RuntimeException> unreadableTopics = new HashMap<>();
    final Map<TopicPartition, Long> committed = new HashMap<>();
    final Map<String, Object> streams = new HashMap<>(
            Map.of("bootstrap.servers", "b:1", "application.id", "app", "processing.guarantee", "exactly_once_v2"));
    Supplier<Boolean> transactionCoordinator = () -> true;
    Supplier<Boolean> keyMapHasHadRecords = () -> false;
    boolean innerHasHadRecords;
    boolean reservationsHaveHadRecords;
    Map<String, Supplier<TableColumns>> tables = Map.of();
    Optional<DefaultId> defaultId = Optional.empty();
    Supplier<List<String>> predecessors = List::of;
    boolean hasMembers;
    RouteRecord routeRecord;
    boolean outputHasHadRecords;
    long start;
    long end = 100;
    Long endOfSecond;
    long startingPoint;
    Uuid topicIds = Uuid.randomUuid();
    Set<AclOperation> allowed = EnumSet.allOf(AclOperation.class);

    DescribedCluster() {
        topic("in", 1);
    }

    /** With three replicas, and the present {@link #topicIds} and {@link #allowed}. Settings are written as key=value. */
    void topic(String name, int partitions, String... settings) {
        var brokers = IntStream.range(0, 3)
                .mapToObj(id -> new org.apache.kafka.common.Node(id, "b", 1))
                .toList();
        List<TopicPartitionInfo> infos = IntStream.range(0, partitions)
                .mapToObj(partition -> new TopicPartitionInfo(partition, brokers.get(0), brokers, brokers))
                .toList();
        topics.put(
                name,
                new Topic(
                        new TopicDescription(name, false, infos, Set.copyOf(allowed), topicIds),
                        Stream.of(settings)
                                .map(pair -> pair.split("=", 2))
                                .collect(toMap(pair -> pair[0], pair -> pair[1]))));
    }

    Plan plan(Oidmint builder) {
        RouteConfig route = builder.routeConfig();
        Map<String, Supplier<Optional<Topic>>> described = new HashMap<>(Map.of("in", () -> describe("in")));
        Map<String, Supplier<Optional<TopicPlan>>> newTopics = new HashMap<>();
        NewTopics.of(route, "app", this::describe).forEach((name, spec) -> {
            described.put(name, () -> describe(name));
            newTopics.put(
                    name,
                    () -> accepted(spec.apply(describe("in").orElseThrow(() -> ClusterClient.missing("in", "b:1")))));
        });
        var offsets = endOfSecond == null
                ? new Snapshot.InputOffsets(
                        Map.of(FIRST, start), Map.of(FIRST, end), Map.of(FIRST, startingPoint), false)
                : new Snapshot.InputOffsets(
                        Map.of(FIRST, start, SECOND, 0L), Map.of(FIRST, end, SECOND, endOfSecond), Map.of(), false);
        return Planner.plan(
                route,
                new StreamsConfig(streams),
                defaultId,
                new Snapshot(
                        "b:1",
                        3,
                        described,
                        newTopics,
                        transactionCoordinator,
                        () -> committed,
                        () -> offsets,
                        name -> switch (name) {
                            case "out" -> outputHasHadRecords;
                            case "app-by-key" -> innerHasHadRecords;
                            case "app-reservations" -> reservationsHaveHadRecords;
                            default -> keyMapHasHadRecords.get();
                        },
                        () -> hasMembers,
                        () -> Optional.ofNullable(routeRecord),
                        predecessors,
                        tables));
    }

    private Optional<Topic> describe(String name) {
        if (unreadableTopics.containsKey(name)) {
            throw unreadableTopics.get(name);
        }
        return Optional.ofNullable(topics.get(name));
    }

    private static Optional<TopicPlan> accepted(TopicSpec spec) {
        NewTopic topic = new NewTopic(spec.name(), spec.partitions(), spec.replicas()).configs(spec.settings());
        return Optional.of(new TopicPlan(topic, spec.sizes().get(0), List.of()));
    }

    /** Each warning and failure, as "subject: text". */
    static List<String> troubles(Plan plan) {
        List<String> lines = new ArrayList<>();
        for (Finding finding : plan.findings()) {
            if (finding instanceof Finding.Warned warned) {
                warned.raise(new Warnings(text -> lines.add(finding.subject() + ": " + text)));
            } else if (finding instanceof Finding.Failed failed) {
                lines.add(finding.subject() + ": FAILED " + failed.failure().getMessage());
            }
        }
        return lines;
    }
}
