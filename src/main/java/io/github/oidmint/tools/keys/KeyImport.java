package io.github.oidmint.tools.keys;

import static java.util.Objects.requireNonNull;

import io.github.oidmint.SetupException;
import io.github.oidmint.config.Route;
import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.key.ImportedKeys;
import io.github.oidmint.format.key.KeyReader;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.GroupAdmin;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.kafka.TopicAdmin;
import io.github.oidmint.kafka.TopicPlan;
import io.github.oidmint.kafka.TopicScan;
import io.github.oidmint.streams.InnerRecord;
import io.github.oidmint.streams.ids.IdKind;
import io.github.oidmint.streams.setup.InnerTopic;
import io.github.oidmint.streams.setup.KeyMapTopic;
import io.github.oidmint.streams.setup.KeyMapWriter;
import io.github.oidmint.streams.setup.KeyTable;
import io.github.oidmint.streams.setup.KeyTable.Row;
import io.github.oidmint.streams.setup.NewTopics;
import io.github.oidmint.streams.setup.RouteLog;
import io.github.oidmint.streams.setup.RouteRecord;
import io.github.oidmint.streams.setup.RouteRecord.MapState;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Fills a stopped route's key map. It checks the set-up and all keys before it writes anything, and the route record keeps
 * {@code run} away from then until the map is whole.
 */
public final class KeyImport {
    private final ClusterClient cluster;
    private final Route route;
    private final String applicationId;
    private final RouteLog log;
    private final Optional<RouteRecord> present;
    private final Topic input;
    private final Optional<Topic> oldMap;
    private final Optional<Topic> inner;
    private final int partitions;
    private final AtomicLong read = new AtomicLong();
    private final AtomicLong written = new AtomicLong();

    /** Without a count of partitions, the map keeps the one that it had, or takes the input's. */
    public KeyImport(ClusterClient cluster, Route route, OptionalInt partitions) {
        this.cluster = cluster;
        this.route = route;
        this.applicationId = route.applicationId();
        this.log = new RouteLog(cluster, applicationId);
        this.present = log.read();
        this.input = cluster.require(route.config().inputTopic());
        this.oldMap = cluster.describe(KeyMapTopic.name(applicationId));
        this.inner = cluster.describe(InnerTopic.name(applicationId));
        this.partitions = partitions.orElse(oldMap.or(() -> inner).orElse(input).partitions());
    }

    /** Makes an empty map. */
    public void init() {
        if (oldMap.isPresent() && isIn(MapState.IMPORTING)) {
            throw KeyMapTopic.halfImported(oldMap.get().name());
        }
        fill((table, known, counter) -> RouteRecord.of(route.config(), known).keyFormat());
    }

    public void fill(KeySource source) {
        requireOwnRoute();
        requireStopped();
        oldMap.ifPresent(this::requireFillable);
        try (KeyTable table = new KeyTable(route.streams().stateDir(), applicationId)) {
            String keyFormat = source.readInto(table, present, read::incrementAndGet);
            inner.ifPresent(topic -> requireWaitingRecordsFit(topic, keyFormat));
            requireStopped();
            Topic map = makeTopics();
            try (KeyMapWriter writer = new KeyMapWriter(cluster, applicationId, map)) {
                RouteRecord importing = RouteRecord.of(route.config(), present)
                        .withIdFormOf(present)
                        .withKeyFormat(keyFormat)
                        .withKeyShape(shapeOf(table))
                        .withMap(MapState.IMPORTING, map.id(), List.of());
                record(importing);
                write(table, map, writer);
                // An instance may have passed its own checks just before the import began.
                requireStopped();
                record(importing.next().withMap(MapState.READY, map.id(), List.of()));
            }
        }
    }

    private static String shapeOf(KeyTable table) {
        ImportedKeys keys = new ImportedKeys();
        table.forEachValue(rows -> keys.add(rows.get(0).value()));
        return keys.shape();
    }

    private void requireOwnRoute() {
        present.filter(known -> !known.input().equals(input.name())
                        && !known.output().equals(route.config().outputTopic()))
                .ifPresent(known -> {
                    throw new SetupException(
                            "The application id %s belongs to the route from %s to %s. Give this one its own --application-id."
                                    .formatted(applicationId, known.input(), known.output()));
                });
    }

    private void requireStopped() {
        if (new GroupAdmin(cluster).hasMembers(applicationId)) {
            throw new SetupException(
                    "The group %s has members, which would give out ids during the import. Stop every instance of the route, and try again once their sessions have timed out."
                            .formatted(applicationId));
        }
    }

    private void requireFillable(Topic map) {
        if (isIn(MapState.MIGRATING) && isRecorded(map)) {
            throw KeyMapReader.unmigrated(map.name());
        }
        if (!(isIn(MapState.IMPORTING) && isRecorded(map))) {
            try (KeyTable entries = KeyMapReader.entriesOf(map, cluster, route, read::incrementAndGet)) {
                entries.forEachValue(first -> {
                    throw new SetupException(
                            "The key map %s has keys, whose ids would be lost. To replace it, save it with 'oidmint keys export', and delete that topic."
                                    .formatted(map.name()));
                });
            }
        }
        if (map.partitions() != partitions) {
            throw new SetupException(
                    "The key map %s has %s partition(s). Leave out --map-partitions, or delete that topic first."
                            .formatted(map.name(), map.partitions()));
        }
        KeyMapTopic.requireKeepsIds(map, cluster.address());
        map.requireAsDurableAs(input, "key map");
    }

    /** Records on the inner topic were placed for the map that there was, and must find their keys in this one. */
    private void requireWaitingRecordsFit(Topic topic, String keyFormat) {
        KeyReader keys = keyFormat.isEmpty()
                        || keyFormat.equals(present.map(RouteRecord::keyFormat).orElse(keyFormat))
                ? null
                : route.config().keys().named(keyFormat).reader(input.name());
        new TopicScan(cluster)
                .forEach(topic.topicPartitions(), new GroupAdmin(cluster).committed(applicationId), record -> {
                    if (record.key() != null && !fits(record, keys)) {
                        throw new SetupException(
                                ("Records wait in %s, and would miss their ids in this map. Import with the partition count and the key format that the map had,"
                                                + " and run the route until it has caught up. If that topic has gained partitions,"
                                                + " delete it, and reset the group's offsets on %s to a time before the route stopped.")
                                        .formatted(topic.name(), input.name()));
                    }
                });
        if (topic.partitions() > partitions) {
            throw new SetupException(
                    "%s has %s partitions, and the key map must have as many. Use --map-partitions %s, or delete that topic once no record waits in it."
                            .formatted(topic.name(), topic.partitions(), topic.partitions()));
        }
    }

    private boolean fits(ConsumerRecord<byte[], byte[]> record, @Nullable KeyReader otherFormat) {
        if (KeyMapTopic.partitionOf(record.key(), partitions) != record.partition()) {
            return false;
        }
        var original =
                InnerRecord.of(record.key(), record.value(), record.headers()).input();
        try {
            return otherFormat == null
                    || Arrays.equals(record.key(), otherFormat.valueOf(original.key(), original.headers()));
        } catch (BadRecordException e) {
            return false;
        }
    }

    /** Returns the map. An inner topic that was lost is left to {@code run}, which warns of that. */
    private Topic makeTopics() {
        String routeTopic = RouteLog.topic(applicationId);
        if (cluster.find(routeTopic).isEmpty()) {
            new TopicAdmin(cluster).create(planned(routeTopic, 1));
        }
        String innerTopic = InnerTopic.name(applicationId);
        if (inner.isPresent()) {
            new TopicAdmin(cluster).grow(innerTopic, partitions);
        } else if (present.filter(known -> known.has(IdKind.KEY)).isEmpty()) {
            new TopicAdmin(cluster).create(planned(innerTopic, partitions));
        }
        return oldMap.orElseGet(
                () -> new TopicAdmin(cluster).create(planned(KeyMapTopic.name(applicationId), partitions)));
    }

    private NewTopic planned(String name, int count) {
        var spec = NewTopics.of(route.config(), applicationId, other -> Optional.empty())
                .get(name);
        return TopicPlan.rehearse(requireNonNull(spec).apply(input).withPartitions(count), cluster)
                .topic();
    }

    private void write(KeyTable table, Topic map, KeyMapWriter writer) {
        // What an import that was cut short has left may come from another file.
        try (KeyTable left = KeyMapReader.entriesOf(map, cluster, route, read::incrementAndGet)) {
            left.forEachValue(rows -> rows.forEach(row -> writer.delete(row.partition(), row.value())));
        }
        table.forEachValue(rows -> {
            Row winner = Collections.max(rows, Row.PRECEDENCE);
            // Only a file says so, and the output may have the same id.
            boolean isAdopted = rows.stream().anyMatch(row -> row.isAdopted() && Arrays.equals(row.id(), winner.id()));
            writer.put(winner.value(), winner.id(), isAdopted);
            written.incrementAndGet();
        });
        writer.commit();
    }

    private void record(RouteRecord entry) {
        if (!log.append(entry).equals(entry)) {
            throw new SetupException(
                    "Another import or the route itself has started meanwhile. Check that none is under way, and try again.");
        }
    }

    private boolean isIn(MapState state) {
        return present.filter(known -> known.map() == state).isPresent();
    }

    private boolean isRecorded(Topic map) {
        return present.filter(known -> known.mapId().equals(map.id().toString()))
                .isPresent();
    }

    /** Any thread may ask. */
    public String progress() {
        return written.get() == 0 ? "Reading keys: " + read : "Writing keys: " + written;
    }

    public String summary() {
        return "The key map %s has %s key(s) in %s partition(s)."
                .formatted(KeyMapTopic.name(applicationId), written, partitions);
    }
}
