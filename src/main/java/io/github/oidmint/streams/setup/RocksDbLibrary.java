package io.github.oidmint.streams.setup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.RocksDB;

/** Loads RocksDB's native library. Left to itself, RocksDB would leave another copy of it in the temporary folder at each crash. */
public final class RocksDbLibrary {
    private RocksDbLibrary() {}

    /**
     * Unpacks it in the folder that RocksDB's own variable names, or else in this one, which no other process may use.
     * Only a process's first call does that.
     *
     * @throws UnsatisfiedLinkError if the library lacks one that it needs, or may not run from that folder
     */
    public static void load(Path ownFolder) throws IOException {
        String chosen = System.getenv().getOrDefault("ROCKSDB_SHAREDLIB_DIR", "");
        Path folder = Files.createDirectories(chosen.isEmpty() ? ownFolder : Path.of(chosen));
        NativeLibraryLoader.getInstance().loadLibrary(folder.toAbsolutePath().toString());
        RocksDB.loadLibrary();
    }
}
