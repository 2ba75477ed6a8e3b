package io.github.oidmint.id;

import io.github.oidmint.Internal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The name of a Kafka Streams instance, which gives its ids their machine bytes.
 *
 * @param source where the name came from, for the start-up log
 */
@Internal
public record InstanceName(String value, String source) {
    private static final Pattern LOOPBACK_OR_WILDCARD =
            Pattern.compile("(?i)localhost\\.?|127(\\.\\d+){3}|0\\.0\\.0\\.0|\\[?[0:]*:0*1?]?|\\*?");

    /** The first of {@code group.instance.id}, a telling {@code application.server} host, and the host name. */
    public static InstanceName of(Map<?, ?> streamsSettings) {
        return groupInstanceId(streamsSettings)
                .map(id -> new InstanceName(id, "group.instance.id"))
                .or(() -> serverHost(streamsSettings).map(host -> new InstanceName(host, "application.server")))
                .orElseGet(InstanceName::ofHost);
    }

    /** This machine's host name. Never fails, and waits at most two seconds for a resolver. */
    public static InstanceName ofHost() {
        return new InstanceName(kernelHostName().orElseGet(InstanceName::resolvedHostName), "the host name");
    }

    /** The static member id of the main consumer, under any of the three keys that Streams reads it from. */
    public static Optional<String> groupInstanceId(Map<?, ?> streamsSettings) {
        return Stream.of("main.consumer.", "consumer.", "")
                .flatMap(prefix -> text(streamsSettings, prefix + "group.instance.id").stream())
                .findFirst();
    }

    /** The classic node of this name in this process. */
    public Node node() {
        return Node.of(value, ProcessHandle.current().pid());
    }

    private static Optional<String> serverHost(Map<?, ?> settings) {
        return text(settings, "application.server")
                .map(server -> server.replaceFirst("^\\w+://", "").replaceFirst(":\\d+$", ""))
                .filter(host -> !LOOPBACK_OR_WILDCARD.matcher(host).matches());
    }

    private static Optional<String> text(Map<?, ?> settings, String key) {
        return Optional.ofNullable(settings.get(key))
                .map(value -> value.toString().strip())
                .filter(value -> !value.isEmpty());
    }

    private static Optional<String> kernelHostName() {
        try {
            return Optional.of(
                    Files.readString(Path.of("/proc/sys/kernel/hostname")).strip());
        } catch (IOException notLinux) {
            return Optional.empty();
        }
    }

    /** The JDK gives the host name only by resolving it, which can fail or hang. */
    private static String resolvedHostName() {
        Map<String, String> environment = System.getenv();
        String fallback = environment.getOrDefault("HOSTNAME", environment.getOrDefault("COMPUTERNAME", "localhost"));
        CompletableFuture<String> name = new CompletableFuture<>();
        Thread resolver = new Thread(() -> {
            try {
                name.complete(InetAddress.getLocalHost().getHostName());
            } catch (UnknownHostException e) {
                name.complete(fallback);
            }
        });
        resolver.setDaemon(true);
        resolver.start();
        return name.completeOnTimeout(fallback, 2, TimeUnit.SECONDS).join();
    }
}
