package io.github.oidmint.sandbox;

import io.github.oidmint.SetupException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import org.apache.kafka.common.utils.Utils;

/** Where the sandbox's servers listen. */
final class Ports {
    static final String LOOPBACK = "127.0.0.1";

    private Ports() {}

    /** Holds a port, or any free one for 0, until the socket is closed. */
    static ServerSocket reserve(String server, String host, int port) throws IOException {
        InetSocketAddress address = new InetSocketAddress(host, port);
        ServerSocket socket = new ServerSocket();
        try {
            socket.bind(address);
            return socket;
        } catch (IOException e) {
            socket.close();
            throw cannotListen(server, host, port, e);
        }
    }

    static SetupException cannotListen(String server, String host, int port, IOException cause) {
        return new SetupException(
                ("The sandbox's %s cannot listen on %s (%s). "
                                + "Stop the program that has the port, or choose another port or a host of this machine.")
                        .formatted(server, address(host, port), cause.getMessage()),
                cause);
    }

    /** {@code host:port}, with an IPv6 address in brackets. */
    static String address(String host, int port) {
        return host.startsWith("[") ? host + ":" + port : Utils.formatAddress(host, port);
    }
}
