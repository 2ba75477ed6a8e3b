package io.github.oidmint.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code bin/oidmint} as a real process, on a 256 MB heap. Its output stays in {@code target/process-logs}. */
public final class OidmintProcess implements AutoCloseable {
    /** Most test processes live for seconds, which the optimizing compiler would spend on itself. */
    public static final String JAVA_OPTS = "-Xmx256m -XX:TieredStopAtLevel=1";

    /** How long a test waits for something that should take a second or two. */
    public static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Process process;
    private final Path out;
    private final Path err;

    private OidmintProcess(Map<String, String> environment, List<String> args) throws IOException {
        Path logs = Files.createDirectories(Path.of("target", "process-logs"));
        err = Files.createTempFile(logs, args.get(0) + "-", ".err");
        out = Path.of(err.toString().replaceFirst("err$", "out"));
        List<String> command = new ArrayList<>(args);
        command.add(0, Path.of("bin", "oidmint").toAbsolutePath().toString());
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
        // Whoever runs the tests may have exported settings for a real cluster.
        builder.environment().keySet().removeIf(name -> name.matches("(OIDMINT|KAFKA)_.*"));
        builder.environment().put("JAVA_OPTS", JAVA_OPTS);
        builder.environment().putAll(environment);
        process = builder.start();
    }

    public static OidmintProcess start(String... args) {
        return start(Map.of(), List.of(args));
    }

    public static OidmintProcess start(Map<String, String> environment, List<String> args) {
        try {
            return new OidmintProcess(environment, args);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public String out() {
        return read(out);
    }

    public String err() {
        return read(err);
    }

    /** Waits until either stream matches, and returns the match. Fails if the process ends first. */
    public Matcher awaitOutput(String regex) {
        Pattern pattern = Pattern.compile(regex);
        await().atMost(PATIENCE)
                .until(() -> !isAlive() || pattern.matcher(out() + err()).find());
        Matcher match = pattern.matcher(out() + err());
        assertThat(match.find()).as("%s in:%n%s", regex, err()).isTrue();
        return match;
    }

    public int awaitExit() {
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(isAlive()).as(this::err).isFalse());
        return process.exitValue();
    }

    /** Sends SIGTERM, and returns the exit code. */
    public int stop() {
        process.destroy();
        return awaitExit();
    }

    /** Sends a signal such as {@code STOP} or {@code CONT}. */
    public void signal(String name) {
        try {
            Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid()).start();
            assertThat(kill.onExit().join().exitValue()).isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** {@code kill -9}. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
