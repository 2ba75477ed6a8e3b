package io.github.oidmint.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.oidmint.app.Settings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.InterruptException;

/**
 * A contender in a JVM of its own with a 256 MB heap, which stays warm from round to round. A line of settings on its
 * standard input starts a round, and the next line ends it.
 */
final class Worker implements AutoCloseable {
    final Contender contender;
    private final Process process;
    private final PrintStream commands;
    private final BufferedReader answers;

    Worker(Contender contender) throws IOException {
        this.contender = contender;
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-Xms256m", "-Xmx256m"));
        Stream.of(System.getenv().getOrDefault("JAVA_OPTS", "").split(" "))
                .filter(flag -> !flag.isEmpty())
                .forEach(command::add);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Worker.class.getName(), contender.name()));
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        commands = new PrintStream(process.getOutputStream(), true, UTF_8);
        answers = process.inputReader(UTF_8);
    }

    void start(Map<String, String> settings) {
        commands.println(settings.entrySet().stream().map(String::valueOf).collect(Collectors.joining(" ")));
    }

    void requireAlive() {
        if (!process.isAlive()) {
            throw new IllegalStateException("A contender has died; its log is above.");
        }
    }

    void stop() throws IOException {
        commands.println("stop");
        answers.readLine();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Contender contender = Contender.valueOf(args[0]);
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            Map<String, String> settings = Stream.of(line.split(" "))
                    .map(pair -> pair.split("=", 2))
                    .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
            Thread round = new Thread(() -> {
                try {
                    contender.run(new Settings(Map.of(), settings, Map.of()));
                } catch (InterruptedException | InterruptException stopped) {
                    System.out.println("stopped");
                } catch (RuntimeException | Error e) {
                    e.printStackTrace();
                    System.exit(1);
                }
            });
            round.start();
            in.readLine();
            round.interrupt();
            round.join();
        }
    }
}
