package io.github.oidmint.sandbox;

import java.io.IOException;
import java.net.ServerSocket;

/** For a server whose port must be known before it starts, or be free again when it restarts. */
public final class FreePorts {
    private FreePorts() {}

    public static int next() throws IOException {
        try (ServerSocket free = Ports.reserve("test", Ports.LOOPBACK, 0)) {
            return free.getLocalPort();
        }
    }
}
