package io.github.oidmint.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;

/** Test files from the Avro and BSON projects, in the folder that {@code -Doidmint.corpora} names. */
public final class Corpora {
    private Corpora() {}

    /** Skips the test if no folder is named, and fails it if the file is not there. */
    public static Path resolve(String name) {
        String folder = System.getProperty("oidmint.corpora", "");
        assumeTrue(!folder.isEmpty(), "-Doidmint.corpora is not set");
        Path path = Path.of(folder, name);
        assertThat(path).exists();
        return path;
    }
}
