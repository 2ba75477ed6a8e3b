package io.github.oidmint.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The in-memory registry behind HTTP, with enough of Confluent's REST API for serializers and deserializers. */
public final class RegistryServer implements AutoCloseable {
    static final int MAX_REQUEST_BYTES = 4 << 20;

    private static final Logger log = LoggerFactory.getLogger(RegistryServer.class);

    static {
        // The JDK's server writes headers and body apart, so Nagle's algorithm would hold each answer for 40 ms.
        System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
    }

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final RegistryRoutes routes;
    private final String url;

    private RegistryServer(HttpServer server, String host, RegistryRoutes routes) {
        this.server = server;
        this.routes = routes;
        boolean wildcard = server.getAddress().getAddress().isAnyLocalAddress();
        this.url = "http://" + Ports.address(wildcard ? Ports.LOOPBACK : host, port());
    }

    /** Starts an empty registry that keeps nothing when it stops. */
    public static RegistryServer start(String host, int port) {
        return start(host, port, null);
    }

    /**
     * Starts a registry.
     *
     * @param port 0 for any free one
     * @param file keeps the schemas, with their ids, for the next start
     * @throws io.github.oidmint.SetupException if the port is taken or the file cannot be read
     */
    public static RegistryServer start(String host, int port, @Nullable Path file) {
        RegistryRoutes routes = new RegistryRoutes(SchemaStore.open(file));
        HttpServer server;
        try {
            server = HttpServer.create(new InetSocketAddress(host, port), 0);
        } catch (IOException e) {
            throw Ports.cannotListen("registry", host, port, e);
        }
        RegistryServer registry = new RegistryServer(server, host, routes);
        server.createContext("/", registry::handle);
        server.setExecutor(registry.threads);
        server.start();
        return registry;
    }

    /** The URL by which this machine reaches the registry. */
    public String url() {
        return url;
    }

    public int port() {
        return server.getAddress().getPort();
    }

    @Override
    public void close() {
        // The JDK's server would swallow the flag, and return before its port is free.
        boolean interrupted = Thread.interrupted();
        server.stop(0);
        threads.shutdown();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            try {
                send(exchange, 200, routes.answer(exchange.getRequestMethod(), path(exchange), body(exchange)));
            } catch (RegistryError e) {
                send(exchange, e.status(), e.toJson());
            } catch (RuntimeException e) {
                log.error("The sandbox's registry failed to answer a request", e);
                send(exchange, 500, new RegistryError(50001, "The sandbox's registry failed; see its log").toJson());
            }
        }
    }

    /** Splits before decoding, since a subject may hold a slash. A plus in a path is no space. */
    private static List<String> path(HttpExchange exchange) {
        return Arrays.stream(exchange.getRequestURI().getRawPath().split("/"))
                .filter(segment -> !segment.isEmpty())
                .map(segment -> URLDecoder.decode(segment.replace("+", "%2B"), UTF_8))
                .toList();
    }

    private static byte[] body(HttpExchange exchange) throws IOException {
        byte[] body = exchange.getRequestBody().readNBytes(MAX_REQUEST_BYTES + 1);
        if (body.length > MAX_REQUEST_BYTES) {
            // A client that is cut off while it sends sees a broken connection, and never the reason.
            exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
            throw new RegistryError(42209, "The sandbox's registry takes requests of at most 4 MiB");
        }
        return body;
    }

    private static void send(HttpExchange exchange, int status, JsonNode answer) throws IOException {
        byte[] body = answer.toString().getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "application/vnd.schemaregistry.v1+json");
        if (exchange.getRequestMethod().equals("HEAD")) {
            exchange.sendResponseHeaders(status, -1);
        } else {
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
