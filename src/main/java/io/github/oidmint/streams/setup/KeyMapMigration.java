package io.github.oidmint.streams.setup;

import io.github.oidmint.SetupException;
import io.github.oidmint.format.key.KeyReader;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.GroupAdmin;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.kafka.TopicScan;
import io.github.oidmint.streams.setup.RouteRecord.MapState;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.streams.StreamsConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves the entries of a key map from 0.2.0, whose keys are bytes in their input's partition, to their keys' values. Of the
 * instances that start together, the last does the work, since it has fenced the others.
 */
record KeyMapMigration(ClusterClient cluster, RouteConfig route, StreamsConfig streams, Topic map) {
    private static final Logger LOG = LoggerFactory.getLogger(KeyMapMigration.class);
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(20);
    private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(10);

    /** Returns once the route record says that the map is ready, whoever has made it so. */
    RouteRecord run() {
        while (true) {
            long began = System.nanoTime();
            try (KeyMapWriter writer = new KeyMapWriter(cluster, applicationId(), map)) {
                // Only now, since the previous writer may have finished until it was fenced.
                Optional<RouteRecord> present = log().read();
                RouteRecord holder = present.filter(KeyMapMigration::isOver).orElseGet(() -> migrate(present, writer));
                if (isOver(holder)) {
                    return holder;
                }
            } catch (KeyMapWriter.FencedException e) {
                LOG.info("Another instance is migrating the key map {}. This one waits for it.", map.name());
                // The other one writes nothing while it reads the map, which takes about as long as it did here.
                awaitOther(LEAST_PATIENCE.toNanos() + 2 * (System.nanoTime() - began));
            } catch (SetupException e) {
                throw route.wording().of(e);
            }
        }
    }

    /** Returns the entry that holds afterwards. */
    private RouteRecord migrate(Optional<RouteRecord> present, KeyMapWriter writer) {
        TopicScan scan = new TopicScan(cluster);
        Map<TopicPartition, Long> ends = scan.ends(map.topicPartitions());
        List<Long> oldEnds = present.map(RouteRecord::oldEnds)
                .orElse(map.topicPartitions().stream().map(ends::get).toList());
        if (oldEnds.size() != map.partitions()) {
            throw new SetupException(
                    "The key map %s gained partitions during its migration. Delete it, and restore it with 'oidmint keys import'."
                            .formatted(map.name()));
        }
        KeyReader keys = present.map(RouteRecord::keyFormat)
                .filter(label -> !label.isEmpty())
                .map(label -> route.keys().named(label).reader(route.inputTopic()))
                .orElseGet(() -> KeyFormatDecision.ofAnyShape(route, Optional.empty()));
        LOG.info(
                "Migrating the key map {} from 0.2.0, which has up to {} records. If this is stopped, the next start goes on.",
                map.name(),
                ends.values().stream().mapToLong(end -> end).sum());
        Path stateDir = Path.of(streams.getString(StreamsConfig.STATE_DIR_CONFIG));
        try (KeyMoves moves = new KeyMoves(keys, oldEnds, stateDir, applicationId())) {
            Progress read = new Progress("record read", "records read");
            scan.forEach(map.topicPartitions(), record -> {
                moves.read(record);
                read.count();
            });
            // Before the route record fixes the key format, so that a refusal leaves the way back to 0.2.0 open.
            moves.requireReadable(map.name());
            RouteRecord holder = present.orElseGet(() -> begin(keys.label(), oldEnds));
            if (isOver(holder)
                    || !holder.oldEnds().equals(oldEnds)
                    || (present.isEmpty() && !holder.keyFormat().equals(keys.label()))) {
                return holder;
            }
            write(moves, writer);
            return log().append(holder.next().withMap(MapState.READY, map.id(), List.of()));
        }
    }

    private RouteRecord begin(String keyFormat, List<Long> oldEnds) {
        // In this order, since the members may be those of an instance that has finished meanwhile.
        if (new GroupAdmin(cluster).hasMembers(applicationId()) && log().read().isEmpty()) {
            throw KeyMapRules.othersRun(applicationId());
        }
        return log().append(RouteRecord.of(route, Optional.empty())
                .withKeyFormat(keyFormat)
                .withMap(MapState.MIGRATING, map.id(), oldEnds));
    }

    private void write(KeyMoves moves, KeyMapWriter writer) {
        Progress moved = new Progress("entry moved", "entries moved");
        moves.writeWinners(
                (value, id) -> {
                    writer.put(value, id, false);
                    moved.count();
                },
                LOG::warn);
        Progress deleted = new Progress("old entry deleted", "old entries deleted");
        moves.writeTombstones((partition, key) -> {
            writer.delete(partition, key);
            deleted.count();
        });
        writer.commit();
        LOG.info("The key map {} is migrated: {}, {}.", map.name(), moved, deleted);
    }

    /** Returns when the migration is over, or the map has not grown for so long that the other instance may have died. */
    private void awaitOther(long patienceNanos) {
        Map<TopicPartition, Long> ends = Map.of();
        long movedAt = System.nanoTime();
        while (log().read().filter(KeyMapMigration::isOver).isEmpty() && System.nanoTime() - movedAt < patienceNanos) {
            Map<TopicPartition, Long> now = new TopicScan(cluster).ends(map.topicPartitions());
            if (!now.equals(ends)) {
                ends = now;
                movedAt = System.nanoTime();
            }
            try {
                Thread.sleep(1000);
            } catch (InterruptedException e) {
                throw new InterruptException(e);
            }
        }
    }

    private static boolean isOver(RouteRecord record) {
        return record.map() != MapState.MIGRATING;
    }

    private RouteLog log() {
        return new RouteLog(cluster, applicationId());
    }

    private String applicationId() {
        return streams.getString(StreamsConfig.APPLICATION_ID_CONFIG);
    }

    private final class Progress {
        private final String singular;
        private final String plural;
        private long count;
        private long loggedAt = System.nanoTime();

        Progress(String singular, String plural) {
            this.singular = singular;
            this.plural = plural;
        }

        void count() {
            if (++count % 1024 == 0 && System.nanoTime() - loggedAt > PROGRESS_INTERVAL.toNanos()) {
                LOG.info("Migrating the key map {}: {}.", map.name(), this);
                loggedAt = System.nanoTime();
            }
        }

        @Override
        public String toString() {
            return count + " " + (count == 1 ? singular : plural);
        }
    }
}
