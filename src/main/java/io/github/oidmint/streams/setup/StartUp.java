package io.github.oidmint.streams.setup;

import static java.util.Objects.requireNonNull;

import io.github.oidmint.SetupException;
import io.github.oidmint.Warnings;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.GroupAdmin;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.kafka.TopicAdmin;
import io.github.oidmint.streams.reservations.ReservedIds;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.apache.kafka.streams.StreamsConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one start-up of a route, for {@code run}, {@code check} and the library: {@link #plan}, then {@link #apply}. */
public record StartUp(ClusterClient cluster, RouteConfig route, StreamsConfig streams) {
    private static final Logger LOG = LoggerFactory.getLogger(StartUp.class);

    /** Reads a snapshot of the cluster, and judges it. Changes nothing. */
    public Plan plan(Optional<DefaultId> defaultId) {
        return Planner.plan(route, streams, defaultId, new SnapshotReader(cluster, route, streams, defaultId).read());
    }

    /** The same for the library, whose application id is always given. */
    public Plan plan() {
        return plan(Optional.empty());
    }

    /** Throws the plan's first failure. If it has none, raises its warnings. */
    public void accept(Plan plan, Warnings warnings) {
        for (Finding finding : plan.findings()) {
            if (finding instanceof Finding.Failed failed) {
                throw failed.failure() instanceof SetupException setup
                        ? route.wording().of(setup)
                        : failed.failure();
            }
        }
        for (Finding finding : plan.findings()) {
            if (finding instanceof Finding.Warned warned) {
                warned.raise(warnings);
            } else if (finding instanceof Finding.Ok ok) {
                LOG.debug("{}: {}", ok.subject(), ok.detail());
            }
        }
        plan.newGroup().ifPresent(words -> LOG.info("The group {}.", words));
    }

    /** Carries out a plan that was accepted. */
    public StartedRoute apply(Plan plan, Warnings warnings) {
        Plan.Changes changes = plan.changes();
        Map<String, Topic> topics = new HashMap<>(plan.topics());
        TopicAdmin admin = new TopicAdmin(cluster);
        admin.create(changes.newTopics()).forEach(topic -> topics.put(topic.name(), topic));
        changes.newPartitions().forEach((name, count) -> topics.put(name, admin.grow(name, count)));
        changes.keepAll().forEach(name -> topics.put(name, admin.keepAll(name)));

        boolean hasOffsets = !changes.commitsStartOffsets() || hasOffsets() || commit(plan.startOffsets());

        Topic map = topics.get(KeyMapTopic.name(applicationId()));
        Optional<RouteRecord> present = plan.routeRecord();
        if (changes.migratesKeyMap()) {
            // Another instance may have done it, with other options.
            present = Optional.of(new KeyMapMigration(cluster, route, streams, requireNonNull(map)).run());
            accept(Planner.recheck(route, streams, cluster.address(), topics, present.get()), warnings);
        }
        Topic input = requireNonNull(topics.get(route.inputTopic()));
        Topic output = requireNonNull(topics.get(route.outputTopic()));
        RouteRecord wanted = RouteRecord.of(route, present).withTopics(input, output);
        if (hasOffsets) {
            wanted = wanted.started();
        }
        if (changes.upgradesClassicIds()) {
            wanted = wanted.upgraded(Unreserved.before(plan.startOffsets(), input));
        }
        RouteRecord record =
                write(map == null ? wanted : wanted.withMap(RouteRecord.MapState.READY, map.id(), List.of()), present);
        // A new topic shows its permissions only now, and another writer's entry may forbid this start.
        if (!changes.newTopics().isEmpty() || !plan.routeRecord().equals(Optional.of(record))) {
            accept(Planner.recheck(route, streams, cluster.address(), topics, record), warnings);
        }
        return new StartedRoute(
                new RouteTopics(
                        input,
                        output,
                        requireNonNull(topics.get(route.deadLetterTopic())),
                        map,
                        topics.get(InnerTopic.name(applicationId())),
                        topics.get(ReservedIds.topic(applicationId()))),
                KeyFormatDecision.recording(route, record, streams.originals(), applicationId()),
                StartingPoint.afterFirstStart(streams));
    }

    /** Whether a group with no offsets would skip what the input holds. */
    public boolean beginsAtEnd() {
        return StartingPoint.of(route, streams) instanceof OffsetSpec.LatestSpec;
    }

    /** Whether the application had written documents before this start. */
    public boolean hasMadeIds(Plan plan) {
        boolean isKnown = plan.newGroup().isEmpty()
                || plan.routeRecord().filter(RouteRecord::hasRun).isPresent();
        return isKnown && cluster.hasHadRecords(route.outputTopic(), IsolationLevel.READ_COMMITTED);
    }

    /** Returns the entry that holds. Most starts change nothing, and write none. */
    private RouteRecord write(RouteRecord wanted, Optional<RouteRecord> present) {
        return present.filter(known -> known.next().equals(wanted))
                .orElseGet(() -> new RouteLog(cluster, applicationId()).append(wanted));
    }

    static boolean hasOffsets(Map<TopicPartition, Long> committed, String topic) {
        return committed.keySet().stream()
                .anyMatch(partition -> partition.topic().equals(topic));
    }

    /** Asked anew, since an instance that starts beside this one may have begun by now. */
    private boolean hasOffsets() {
        return hasOffsets(new GroupAdmin(cluster).committed(applicationId()), route.inputTopic());
    }

    /** Returns whether the group has offsets now. Only one with no members takes any from outside. */
    private boolean commit(Map<TopicPartition, Long> offsets) {
        Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();
        offsets.forEach((partition, offset) -> commits.put(partition, new OffsetAndMetadata(offset)));
        try {
            ClusterClient.await(cluster.admin()
                    .alterConsumerGroupOffsets(applicationId(), commits)
                    .all());
            return true;
        } catch (UnknownMemberIdException hasMembers) {
            boolean hasBegun = hasOffsets();
            // Instances of 0.2.0 commit nothing for an empty input, and a partition with no offset starts at its
            // beginning anyway.
            if (!hasBegun && !(StartingPoint.of(route, streams) instanceof OffsetSpec.EarliestSpec)) {
                throw new SetupException(
                        "The group %s has members but no offsets, so its starting point cannot be set. Stop its other instances, and start again in a minute."
                                .formatted(applicationId()));
            }
            return hasBegun;
        }
    }

    private String applicationId() {
        return streams.getString(StreamsConfig.APPLICATION_ID_CONFIG);
    }
}
