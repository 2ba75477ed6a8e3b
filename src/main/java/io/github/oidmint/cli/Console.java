package io.github.oidmint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.oidmint.SetupException;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * The standard streams.
 *
 * @param out for data, in UTF-8 whatever the locale. It is buffered: {@link PrintStream#checkError()} flushes it, and
 *     tells whether its reader has gone.
 * @param err for everything else
 * @param isTerminal whether a person is watching {@code err}
 */
record Console(InputStream in, PrintStream out, PrintStream err, boolean isTerminal) {
    static final int STDIN = 0;
    static final int STDOUT = 1;
    private static final int STDERR = 2;

    private static final int FILE_TYPE = 0xf000;
    private static final int PIPE = 0x1000;
    private static final int SOCKET = 0xc000;

    private static final long PROGRESS_INTERVAL_MS = 250;

    /** Clears the rest of the line and returns to its start, so that other output replaces the progress. */
    private static final String CLEAR = "\033[K\r";

    static Console system() {
        var out = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16);
        return new Console(System.in, new PrintStream(out, false, UTF_8), System.err, isTerminal(STDERR));
    }

    /** Does the work, and meanwhile shows its progress if a person is watching. Another thread asks for that. */
    <T> T showing(Supplier<String> progress, Supplier<T> work) {
        if (!isTerminal) {
            return work.get();
        }
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        var unused = timer.scheduleWithFixedDelay(
                () -> err.print(progress.get() + CLEAR),
                PROGRESS_INTERVAL_MS,
                PROGRESS_INTERVAL_MS,
                TimeUnit.MILLISECONDS);
        try {
            return work.get();
        } finally {
            // On the timer's own thread, so that no progress follows.
            CompletableFuture.runAsync(timer::shutdown, timer).join();
            clearProgress();
        }
    }

    /** Makes room for a line, which may be shorter than the progress. */
    void clearProgress() {
        if (isTerminal) {
            err.print(CLEAR);
        }
    }

    /** Shows no progress if this descriptor is a terminal too: it would run through what is typed or printed there. */
    Console beside(int descriptor) {
        return new Console(in, out, err, isTerminal && !isTerminal(descriptor));
    }

    /** Throws if output was lost, as on a full disk. A pipe whose reader has had enough, like {@code head}, is no failure. */
    void requireOutputWritten() {
        if (out.checkError() && !outIsPipe()) {
            throw new SetupException("Cannot write to standard output, so the output is incomplete. Is the disk full?");
        }
    }

    private static boolean outIsPipe() {
        try {
            int type = (int) Files.getAttribute(Path.of("/dev/stdout"), "unix:mode") & FILE_TYPE;
            return type == PIPE || type == SOCKET;
        } catch (IOException | UnsupportedOperationException unknown) {
            return false;
        }
    }

    /** {@link System#console()} asks about standard input and output together, so it comes second. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean isTerminal(int descriptor) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString()
                    .matches("/dev/(pts/|tty).*");
        } catch (IOException notLinux) {
            return System.console() != null;
        }
    }
}
