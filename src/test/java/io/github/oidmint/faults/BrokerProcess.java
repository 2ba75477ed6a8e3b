package io.github.oidmint.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The sandbox's broker in a process of its own. Each start has the same port and the same data. */
final class BrokerProcess implements AutoCloseable {
    private final Path folder;
    private final List<String> settings;
    private int port;
    private volatile Process process;

    /** Starts a broker on a free port, with these {@code key=value} settings over the sandbox's. */
    BrokerProcess(Path folder, List<String> settings) {
        this.folder = folder;
        this.settings = settings;
        start();
    }

    String address() {
        return BrokerMain.HOST + ":" + port;
    }

    /** Returns once clients can use the broker. */
    void start() {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                BrokerMain.class.getName(),
                Integer.toString(port),
                folder.toString()));
        command.addAll(settings);
        try {
            Path log =
                    Files.createDirectories(Path.of("target", "process-logs")).resolve("broker.err");
            process = new ProcessBuilder(command)
                    .redirectError(Redirect.appendTo(log.toFile()))
                    .start();
            String address = process.inputReader(UTF_8).readLine();
            if (address == null) {
                throw new IllegalStateException("The broker did not start; see " + log);
            }
            port = Integer.parseInt(address.substring(address.lastIndexOf(':') + 1));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** SIGTERM. */
    void stop() {
        process.destroy();
        process.onExit().join();
    }

    /** {@code kill -9}. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
