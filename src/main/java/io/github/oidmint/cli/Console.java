package io.github.oidmint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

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
    static Console system() {
        var out = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16);
        return new Console(System.in, new PrintStream(out, false, UTF_8), System.err, errIsTerminal());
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
