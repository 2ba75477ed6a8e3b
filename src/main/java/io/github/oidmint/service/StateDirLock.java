package io.github.oidmint.service;

import io.github.oidmint.SetupException;
import io.github.oidmint.config.Route;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.service.clients.KeyMapTuning;
import io.github.oidmint.streams.setup.RocksDbLibrary;
import io.github.oidmint.streams.setup.StateDir;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A state directory that no other instance of the application uses. Streams allows one instance to a directory, so each takes
 * the first numbered one that is free, and a restart finds its copy of the map again.
 */
record StateDirLock(Path path, FileChannel lock) implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StateDirLock.class);

    /** Also adds what the key map needs to the settings for Streams. */
    static StateDirLock take(Route route, Topic map, Map<String, Object> settings) {
        Path stateDir = route.streams().stateDir();
        String applicationId = route.applicationId();
        StateDirLock folder;
        try {
            folder = firstFree(stateDir, applicationId);
        } catch (IOException e) {
            throw StateDir.unwritable(stateDir, e);
        }
        try {
            folder.loadRocksDb(applicationId);
        } catch (RuntimeException e) {
            folder.close();
            throw e;
        }
        LOG.info("The key map is {}, with a copy in {}.", map.name(), folder.path);
        KeyMapTuning.expect(map.name(), map.partitions());
        settings.put("state.dir", folder.path.toString());
        settings.putIfAbsent("rocksdb.config.setter", KeyMapTuning.class);
        // A new instance gets its share of the work only at such a rebalance, once it has copied the map.
        settings.putIfAbsent("probing.rebalance.interval.ms", 60_000);
        return folder;
    }

    private void loadRocksDb(String applicationId) {
        try {
            RocksDbLibrary.load(path.resolve(applicationId + ".native"));
        } catch (IOException e) {
            throw StateDir.unwritable(path, e);
        } catch (UnsatisfiedLinkError e) {
            throw new SetupException(
                    "RocksDB's library cannot be loaded (%s). It needs libstdc++, and a state.dir that is not mounted noexec."
                            .formatted(e.getMessage()));
        }
    }

    private static StateDirLock firstFree(Path stateDir, String applicationId) throws IOException {
        for (int number = 0; ; number++) {
            Path path = Files.createDirectories(stateDir.resolve(String.valueOf(number)));
            FileChannel lock = FileChannel.open(
                    path.resolve(applicationId + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (tryLock(lock)) {
                return new StateDirLock(path, lock);
            }
            lock.close();
        }
    }

    private static boolean tryLock(FileChannel file) throws IOException {
        try {
            return file.tryLock() != null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        }
    }

    @Override
    public void close() {
        Utils.closeQuietly(lock, "the state folder's lock");
    }
}
