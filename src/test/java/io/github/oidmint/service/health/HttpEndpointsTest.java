package io.github.oidmint.service.health;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import io.github.oidmint.sandbox.FreePorts;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HttpEndpointsTest {
    private static final InetAddress HOST = InetAddress.getLoopbackAddress();

    private final List<Socket> sockets = new ArrayList<>();

    @Test
    @SuppressWarnings("try") // The server is reached through its port.
    void answersAProbeWhileHundredsOfRequestsAreStillStalled() throws IOException {
        int port = FreePorts.next();
        try (HttpEndpoints http = new HttpEndpoints(HOST.getHostAddress(), port, List.of())) {
            for (int i = 0; i < 100; i++) {
                send(port, "GET /health/li");
                send(port, "POST /health/live HTTP/1.1\r\nContent-Length: 10\r\n\r\nhalf");
            }

            assertThat(isAnswered(port)).isTrue();

            // So the probe did not wait for the server to give up on the others.
            Socket oldest = sockets.get(0);
            oldest.setSoTimeout(1);
            assertThatExceptionOfType(SocketTimeoutException.class).isThrownBy(oldest.getInputStream()::read);
            // Past its limit the server hangs up, and it answers again once there is room.
            for (int i = 0; i < 350; i++) {
                send(port, "GET /health/li");
            }
            await().until(() -> !isAnswered(port));
            for (Socket socket : sockets) {
                socket.close();
            }
            await().until(() -> isAnswered(port));
        } finally {
            for (Socket socket : sockets) {
                socket.close();
            }
        }
    }

    private boolean isAnswered(int port) {
        try {
            Socket probe = send(port, "GET /health/live HTTP/1.1\r\nConnection: close\r\n\r\n");
            return new String(probe.getInputStream().readAllBytes(), UTF_8).startsWith("HTTP/1.1 200");
        } catch (IOException e) {
            return false;
        }
    }

    private Socket send(int port, String request) throws IOException {
        Socket socket = new Socket(HOST, port);
        sockets.add(socket);
        socket.setSoTimeout(60_000);
        socket.getOutputStream().write(request.getBytes(UTF_8));
        return socket;
    }
}
