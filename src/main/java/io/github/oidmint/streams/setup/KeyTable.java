package io.github.oidmint.streams.setup;

import io.github.oidmint.SetupException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.utils.Utils;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.CompactionStyle;
import org.rocksdb.CompressionType;
import org.rocksdb.IndexType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteOptions;

/**
 * Groups entries by their keys' values on disk, so that their number does not depend on the heap. It is deleted when it is
 * closed, or else by the next one that is made. Not thread-safe.
 */
public final class KeyTable implements AutoCloseable {
    private static final long MIB = 1 << 20;
    private static final int HEAD_BYTES = Long.BYTES + 1;

    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    private final Path stateDir;
    private final String applicationId;
    private final WriteOptions unlogged;
    private final RocksDB rows;

    /**
     * A key's id as one source has it. It replaces a row with the same value, partition and spelling.
     *
     * @param id as the map stores it
     */
    @SuppressWarnings("ArrayRecordComponent") // Rows are never compared for equality.
    public record Row(byte[] value, int partition, byte[] spelling, long timestamp, byte[] id, boolean isAdopted) {
        /** Of the rows of one value, the greatest stays. */
        public static final Comparator<Row> PRECEDENCE =
                Comparator.comparingLong(Row::timestamp).thenComparing(Row::id, Arrays::compareUnsigned);
    }

    public KeyTable(Path stateDir, String applicationId) {
        this.stateDir = stateDir;
        this.applicationId = applicationId;
        try {
            Path folder = firstFree(stateDir.resolve(applicationId + ".sorting"));
            Utils.delete(folder.toFile());
            Files.createDirectories(folder);
            resources.push(() -> Utils.delete(folder.toFile()));
            RocksDbLibrary.load(folder);
            unlogged = held(new WriteOptions()).setDisableWAL(true);
            rows = held(RocksDB.open(options(), folder.resolve("rows").toString()));
        } catch (IOException | RocksDBException | UnsatisfiedLinkError e) {
            close();
            throw failed(e);
        }
    }

    private Path firstFree(Path parent) throws IOException {
        Files.createDirectories(parent);
        for (int number = 1; ; number++) {
            FileChannel lock = held(FileChannel.open(
                    parent.resolve(number + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE));
            try {
                if (lock.tryLock() != null) {
                    return parent.resolve(String.valueOf(number));
                }
            } catch (OverlappingFileLockException heldInThisProcess) {
                // The next number may be free.
            }
        }
    }

    /** The index is cached in pieces, since that of long keys is nearly as large as they are. */
    private Options options() {
        return held(new Options())
                .setCreateIfMissing(true)
                .setAvoidFlushDuringShutdown(true)
                .setWriteBufferSize(32 * MIB)
                .setCompactionStyle(CompactionStyle.UNIVERSAL)
                .setLevel0FileNumCompactionTrigger(12)
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                .setTableFormatConfig(new BlockBasedTableConfig()
                        .setBlockCache(held(new LRUCache(32 * MIB, 2)))
                        .setBlockSize(32 << 10)
                        .setCacheIndexAndFilterBlocks(true)
                        .setIndexType(IndexType.kTwoLevelIndexSearch));
    }

    private <T extends AutoCloseable> T held(T resource) {
        resources.push(resource);
        return resource;
    }

    public void put(Row row) {
        byte[] data = ByteBuffer.allocate(HEAD_BYTES + row.id.length)
                .putLong(row.timestamp)
                .put((byte) (row.isAdopted ? 1 : 0))
                .put(row.id)
                .array();
        try {
            rows.put(unlogged, key(row.value, row.partition, row.spelling), data);
        } catch (RocksDBException e) {
            throw failed(e);
        }
    }

    public void remove(byte[] value, int partition, byte[] spelling) {
        try {
            rows.delete(unlogged, key(value, partition, spelling));
        } catch (RocksDBException e) {
            throw failed(e);
        }
    }

    /** Removes those rows of this value that pass the test. */
    public void removeIf(byte[] value, Predicate<Row> test) {
        try (RocksIterator cursor = rows.newIterator()) {
            for (cursor.seek(key(value, 0, new byte[0]));
                    isValid(cursor) && Arrays.equals(row(cursor).value, value);
                    cursor.next()) {
                Row row = row(cursor);
                if (test.test(row)) {
                    remove(value, row.partition, row.spelling);
                }
            }
        }
    }

    /** An empty table beside this one. */
    public KeyTable another() {
        return new KeyTable(stateDir, applicationId);
    }

    public boolean has(byte[] value) {
        try (RocksIterator cursor = rows.newIterator()) {
            cursor.seek(key(value, 0, new byte[0]));
            return isValid(cursor) && Arrays.equals(row(cursor).value, value);
        }
    }

    /** Gives the rows of each value together, shorter values first. */
    public void forEachValue(Consumer<List<Row>> action) {
        List<Row> group = new ArrayList<>();
        try (RocksIterator cursor = rows.newIterator()) {
            for (cursor.seekToFirst(); isValid(cursor); cursor.next()) {
                Row row = row(cursor);
                if (!group.isEmpty() && !Arrays.equals(group.get(0).value, row.value)) {
                    action.accept(group);
                    group = new ArrayList<>();
                }
                group.add(row);
            }
        }
        if (!group.isEmpty()) {
            action.accept(group);
        }
    }

    /** A cursor that has failed looks like one at its end. */
    private boolean isValid(RocksIterator cursor) {
        if (Thread.interrupted()) {
            throw new InterruptException("Stopped while the keys were sorted.");
        }
        try {
            if (cursor.isValid()) {
                return true;
            }
            cursor.status();
            return false;
        } catch (RocksDBException e) {
            throw failed(e);
        }
    }

    private static byte[] key(byte[] value, int partition, byte[] spelling) {
        return ByteBuffer.allocate(2 * Integer.BYTES + value.length + spelling.length)
                .putInt(value.length)
                .put(value)
                .putInt(partition)
                .put(spelling)
                .array();
    }

    private static Row row(RocksIterator cursor) {
        ByteBuffer key = ByteBuffer.wrap(cursor.key());
        ByteBuffer data = ByteBuffer.wrap(cursor.value());
        byte[] value = take(key, key.getInt());
        int partition = key.getInt();
        long timestamp = data.getLong();
        boolean isAdopted = data.get() == 1;
        return new Row(
                value, partition, take(key, key.remaining()), timestamp, take(data, data.remaining()), isAdopted);
    }

    private static byte[] take(ByteBuffer from, int length) {
        byte[] bytes = new byte[length];
        from.get(bytes);
        return bytes;
    }

    private SetupException failed(Throwable cause) {
        return new SetupException(
                "Cannot sort the keys in %s (%s). Set state.dir to a folder with free space, where oidmint may write files and load RocksDB's library."
                        .formatted(stateDir, cause),
                cause);
    }

    @Override
    public void close() {
        while (!resources.isEmpty()) {
            Utils.closeQuietly(resources.pop(), "the table of keys");
        }
    }
}
