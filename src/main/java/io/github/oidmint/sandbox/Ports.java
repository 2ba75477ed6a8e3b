package io.github.oidmint.sandbox;

import io.github.oidmint.SetupException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.utils.Utils;

/** Where the sandbox's servers listen. */
final class Ports {
    static final String LOOPBACK = "127.0.0.1";

    /**
     * Kafka binds a port seconds after it was found free. So free ports come from below the range in which systems by default
     * pick one for any socket that asks, and they are dealt in turn, so that two brokers of one process never get the same.
     */
    private static final int FIRST = 20_000;

    /** Ends before MongoDB's 27017. */
    private static final int COUNT = 5_000;

    private static final int TRIES = 100;
    private static final AtomicInteger DEALT = new AtomicInteger(new Random().nextInt(COUNT));

    private Ports() {}

    /** Holds a port, or any free one for 0, until the socket is closed. */
    static ServerSocket reserve(String server, String host, int port) throws IOException {
        for (int tried = 1; ; tried++) {
            var address = new InetSocketAddress(host, port == 0 ? FIRST + DEALT.getAndIncrement() % COUNT : port);
            ServerSocket socket = new ServerSocket();
            try {
                socket.bind(address);
                return socket;
            } catch (IOException e) {
                socket.close();
                if (port != 0 || tried == TRIES) {
                    throw cannotListen(server, host, port, e);
                }
            }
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
