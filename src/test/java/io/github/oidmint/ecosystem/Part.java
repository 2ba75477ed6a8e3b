package io.github.oidmint.ecosystem;

import static io.github.oidmint.testing.TestCluster.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A running program from {@code .ci/install-parts}. Its output stays in {@code target/process-logs}. */
final class Part implements AutoCloseable {
    private static final String CURE = "run .ci/install-parts DIR, and pass -Doidmint.parts=DIR";

    private final Path log;
    private final Process process;

    private Part(String name, List<String> command) throws IOException {
        log = Files.createTempFile(Files.createDirectories(Path.of("target", "process-logs")), name + "-", ".log");
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        // For a run that is interrupted before it closes this part.
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    }

    /** The absolute path of an installed file or folder. Fails the test if it is missing. */
    static String installed(String path) {
        String directory = System.getProperty("oidmint.parts");
        assertThat(directory).as(CURE).isNotBlank();
        Path file = Path.of(directory, path).toAbsolutePath();
        assertThat(file).as(CURE).exists();
        return file.toString();
    }

    static Part start(String program, List<String> args) throws IOException {
        List<String> command = new ArrayList<>(List.of(installed("conda/bin/" + program)));
        command.addAll(args);
        return new Part(program, command);
    }

    static Part startJava(String name, List<String> args) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(List.of(java, "-Xmx512m", "-XX:TieredStopAtLevel=1"));
        command.addAll(args);
        return new Part(name, command);
    }

    String output() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits until the output matches, and returns the match. Fails if the program ends first. */
    Matcher awaitOutput(String regex) {
        Pattern pattern = Pattern.compile(regex);
        await(regex + " in " + log)
                .atMost(PATIENCE)
                .until(() -> !process.isAlive() || pattern.matcher(output()).find());
        Matcher match = pattern.matcher(output());
        assertThat(match.find()).as("%s in:%n%s", regex, output()).isTrue();
        return match;
    }

    int awaitExit() {
        await("the end of " + log).atMost(PATIENCE).until(() -> !process.isAlive());
        return process.exitValue();
    }

    /** {@code kill -9}: no part holds data that outlives its test. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
