package io.github.oidmint.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A benchmark class in a process of its own. It must end when its standard input does, so it cannot outlive this one. */
record Jvm(Process process) implements AutoCloseable {
    /** {@code JAVA_OPTS} applies to it, for a profiler or another collector. */
    static Jvm start(Class<?> main, String heap, List<String> args) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-Xms" + heap, "-Xmx" + heap));
        Stream.of(System.getenv().getOrDefault("JAVA_OPTS", "").split(" "))
                .filter(flag -> !flag.isEmpty())
                .forEach(command::add);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(args);
        return new Jvm(new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start());
    }

    /** The rest of the first line that starts so. A profiler may print others before it. */
    String readAfter(String prefix) {
        return process.inputReader(UTF_8)
                .lines()
                .filter(line -> line.startsWith(prefix))
                .findFirst()
                .orElseThrow(Jvm::died)
                .substring(prefix.length());
    }

    private static IllegalStateException died() {
        return new IllegalStateException("A process of the benchmark has died; its log is above.");
    }

    void requireAlive() {
        if (!process.isAlive()) {
            throw died();
        }
    }

    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        process.onExit().join();
    }
}
