package io.github.oidmint.streams.setup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A process loads the library only once, so each case has its own. */
class RocksDbLibraryTest {
    @ParameterizedTest
    @CsvSource({"'', own", "chosen, chosen"})
    void unpacksInTheCallersFolderUnlessTheVariableNamesAnother(String variable, String used, @TempDir Path folder)
            throws Exception {
        String java = ProcessHandle.current().info().command().orElseThrow();
        ProcessBuilder loader = new ProcessBuilder(
                java,
                "-cp",
                System.getProperty("java.class.path"),
                Loader.class.getName(),
                folder.resolve("own").toString());
        loader.environment()
                .put(
                        "ROCKSDB_SHAREDLIB_DIR",
                        variable.isEmpty() ? "" : folder.resolve(variable).toString());

        assertThat(loader.start().waitFor()).isZero();
        assertThat(folder.toFile().list()).containsExactly(used);
        assertThat(folder.resolve(used)).isDirectoryContaining("glob:**/librocksdbjni*");
    }

    static final class Loader {
        private Loader() {}

        public static void main(String[] args) throws IOException {
            RocksDbLibrary.load(Path.of(args[0]));
            // As a crash would, this leaves the copy behind.
            Runtime.getRuntime().halt(0);
        }
    }
}
