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

/**
 * The standard streams.
 *
 * @param out for data, in UTF-8 whatever the locale. It is buffered: {@link PrintStream#checkError()} flushes it, and
 *     tells whether its reader has gone.
 * @param err for everything else
 * @param isTerminal whether a person is watching {@code err}
 */
record Console(InputStream in, PrintStream out, PrintStream err, boolean isTerminal) {
    private static final int FILE_TYPE = 0xf000;
    private static final int PIPE = 0x1000;
    private static final int SOCKET = 0xc000;

    static Console system() {
        var out = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16);
        return new Console(System.in, new PrintStream(out, false, UTF_8), System.err, errIsTerminal());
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

    /** {@link System#console()} asks about the other two streams, which pipes often take, so it comes second. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean errIsTerminal() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString().matches("/dev/(pts/|tty).*");
        } catch (IOException notLinux) {
            return System.console() != null;
        }
    }
}
