package io.github.oidmint.ecosystem;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.testing.TestProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A running program from {@code .ci/install-parts}. */
final class Part extends TestProcess {
    private static final String CURE = "run .ci/install-parts DIR, and pass -Doidmint.parts=DIR";

    private Part(String name, List<String> program, List<String> args) {
        super(
                name,
                new ProcessBuilder(
                        Stream.concat(program.stream(), args.stream()).toList()));
    }

    /** The absolute path of an installed file or folder. Fails the test if it is missing. */
    static String installed(String path) {
        String directory = System.getProperty("oidmint.parts");
        assertThat(directory).as(CURE).isNotBlank();
        Path file = Path.of(directory, path).toAbsolutePath();
        assertThat(file).as(CURE).exists();
        return file.toString();
    }

    static Part start(String program, List<String> args) {
        return new Part(program, List.of(installed("conda/bin/" + program)), args);
    }

    static Part startJava(String name, List<String> args) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return new Part(name, List.of(java, "-Xmx512m", "-XX:TieredStopAtLevel=1"), args);
    }
}
