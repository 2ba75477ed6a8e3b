package io.github.oidmint.streams.setup;

import io.github.oidmint.SetupException;
import io.github.oidmint.kafka.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.stream.Stream;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The directory where Streams keeps one instance's copy of a key map. The copy is only a cache of the map's topic, and is
 * trusted only while it cannot have missed a tombstone. Thread-safe.
 */
public final class StateDir {
    private static final Logger LOG = LoggerFactory.getLogger(StateDir.class);
    /** The map's tasks are those of the second sub-topology. */
    private static final String TASK_PREFIX = "1_";

    /** Has a file for each partition whose copy was current at the file's time. Streams touches its own files, so theirs tell nothing. */
    private final Path marks;

    private final Duration trustedFor;
    private final InstantSource clock;
    private volatile @Nullable Instant lastContact;
    private volatile boolean isStale;

    /**
     * Deletes each partition's copy unless it was filled from this very topic, and lately. Streams goes by the topic's name, so
     * it would take old entries for those of a topic that was made again, and skip the new ones.
     */
    public StateDir(Topic map, Path stateDir, String applicationId, InstantSource clock) {
        this.marks =
                stateDir.resolve(applicationId + ".current").resolve(map.id().toString());
        this.trustedFor = Duration.ofMillis(map.number(
                        TopicConfig.DELETE_RETENTION_MS_CONFIG,
                        Duration.ofDays(1).toMillis())
                / 2);
        this.clock = clock;
        try {
            if (!Files.exists(marks)) {
                Utils.delete(stateDir.resolve(applicationId).toFile());
                Utils.delete(stateDir.resolve(applicationId + ".current").toFile());
                Files.createDirectories(marks);
            }
            for (int partition = 0; partition < map.partitions(); partition++) {
                Path copy = stateDir.resolve(applicationId).resolve(TASK_PREFIX + partition);
                if (!isRecent(timeOf(mark(partition))) || !isRecentlyFlushed(copy)) {
                    Utils.delete(copy.toFile());
                }
            }
        } catch (IOException e) {
            throw unwritable(stateDir, e);
        }
    }

    /** Streams turns RocksDB's write-ahead log off. So a kill takes a copy back to its last flush, which on a quiet partition is old. */
    private boolean isRecentlyFlushed(Path copy) throws IOException {
        if (!Files.exists(copy)) {
            return false;
        }
        try (Stream<Path> files = Files.walk(copy)) {
            return files.anyMatch(file -> file.toString().endsWith(".sst") && isRecent(timeOf(file)));
        }
    }

    private static Instant timeOf(Path file) {
        return Instant.ofEpochMilli(file.toFile().lastModified());
    }

    /** This partition's copy is up to date now. */
    public void markCurrent(int partition) {
        try {
            if (!isStale()) {
                Files.setLastModifiedTime(Files.write(mark(partition), new byte[0]), FileTime.from(clock.instant()));
            }
        } catch (IOException e) {
            LOG.debug("The copy of partition {} will be restored anew at the next start", partition, e);
        }
    }

    /** The instance has reached Kafka. Once it has told of that, it must go on telling. */
    public void inContact() {
        if (!isStale()) {
            lastContact = clock.instant();
        }
    }

    /** Whether the instance was paused or cut off for so long that a standby task may have missed a tombstone. That lasts. */
    public boolean isStale() {
        Instant contact = lastContact;
        if (contact != null && !isRecent(contact)) {
            isStale = true;
        }
        return isStale;
    }

    /** For a task that is about to use its copy. */
    public void requireCurrent() {
        if (isStale()) {
            throw new SetupException(
                    "This instance's copy of the key map may have missed deletes. Start it again, which restores the map anew.");
        }
    }

    private boolean isRecent(Instant then) {
        return Duration.between(then, clock.instant()).compareTo(trustedFor) <= 0;
    }

    private Path mark(int partition) {
        return marks.resolve(String.valueOf(partition));
    }

    public static SetupException unwritable(Path stateDir, IOException cause) {
        return new SetupException(
                "Cannot keep the key map in %s (%s). Set state.dir to a folder that oidmint may write to."
                        .formatted(stateDir, cause),
                cause);
    }
}
