package io.github.oidmint.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A process of the benchmark. {@code JAVA_OPTS} applies to it, for a profiler or another collector. */
record Jvm(Process process) implements AutoCloseable {
    static final String CLASS_PATH = System.getProperty("java.class.path");

    private static final Pattern ALLOCATED = Pattern.compile(" allocated=(\\d+)([BKMG]) ");

    /** The launcher's, and these classes. */
    static String shortClassPath() {
        return "target/lib/*" + File.pathSeparator + CLASS_PATH.split(File.pathSeparator, 2)[0];
    }

    /** The class must end when its standard input does, so that it cannot outlive this process. */
    static Jvm start(Class<?> main, String classPath, String heap, List<String> args) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(options(heap).split(" +")));
        command.addAll(List.of("-cp", classPath, main.getName()));
        command.addAll(args);
        return of(new ProcessBuilder(command));
    }

    static Jvm launch(Path script, String heap, List<String> args) throws IOException {
        ProcessBuilder launcher = new ProcessBuilder(script.toAbsolutePath().toString());
        launcher.command().addAll(args);
        // Whoever runs this may have exported settings for a real cluster.
        launcher.environment().keySet().removeIf(name -> name.matches("(OIDMINT|KAFKA)_.*"));
        launcher.environment().put("JAVA_OPTS", options(heap));
        return of(launcher);
    }

    private static Jvm of(ProcessBuilder program) throws IOException {
        Process process = program.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        return new Jvm(process);
    }

    private static String options(String heap) {
        return "-Xms" + heap + " -Xmx" + heap + " " + System.getenv().getOrDefault("JAVA_OPTS", "");
    }

    void tell(String line) throws IOException {
        process.getOutputStream().write((line + "\n").getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    /** Such as {@code STOP}. */
    void signal(String name) {
        try {
            Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
            if (kill.onExit().join().exitValue() != 0) {
                throw died();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** {@code kill -9}. */
    void kill() {
        process.destroyForcibly().onExit().join();
    }

    Duration cpu() {
        return process.info().totalCpuDuration().orElseThrow(Jvm::died);
    }

    CpuTime cpuByThread() {
        requireAlive();
        return CpuTime.of(process);
    }

    /** None while the process is still the launcher's shell. */
    long compilerMillis() {
        return cpuByThread().nanos().getOrDefault(ThreadKind.COMPILER, 0L) / 1_000_000;
    }

    /** By its live threads, since they started. */
    long allocatedBytes() throws IOException {
        return jcmd("Thread.print", "-e")
                .inputReader(UTF_8)
                .lines()
                .flatMap(line -> ALLOCATED.matcher(line).results())
                .mapToLong(size -> Long.parseLong(size.group(1)) << (10 * "BKMG".indexOf(size.group(2))))
                .sum();
    }

    /** Since its start. */
    long peakResidentBytes() throws IOException {
        return 1024 * status("VmHWM");
    }

    long threads() throws IOException {
        return status("Threads");
    }

    /** Only Linux tells. */
    private long status(String field) throws IOException {
        String status = Files.readString(Path.of("/proc", String.valueOf(process.pid()), "status"));
        return Long.parseLong(status.replaceFirst("(?s).*\n" + field + ":\\s*(\\d+).*", "$1"));
    }

    /** After a full collection. */
    long liveHeapBytes() throws IOException {
        return Long.parseLong(
                new Jvm(jcmd("GC.class_histogram")).readAfter("Total").replaceFirst(".* ", ""));
    }

    private Process jcmd(String... command) throws IOException {
        ProcessBuilder jcmd = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(), String.valueOf(process.pid()));
        jcmd.command().addAll(List.of(command));
        return jcmd.start();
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
        if (process.isAlive()) {
            // A failed race may have left it stopped.
            signal("CONT");
        }
        process.getOutputStream().close();
        process.toHandle().destroy();
        process.onExit().join();
    }
}
