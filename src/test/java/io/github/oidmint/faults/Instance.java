package io.github.oidmint.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.testing.OidmintProcess;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One start of {@code oidmint run}, known as an operator knows it: by its log, probes and metrics. */
final class Instance {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final Pattern NODE = Pattern.compile("Node (\\p{XDigit}{10}),");
    private static final Pattern URL = Pattern.compile("metrics are at (\\S+)\\s");
    private static final Pattern STREAMING = Pattern.compile("(Reading) \\S+ from");
    private static final Pattern CLIENT_ID = Pattern.compile("\"([\\w-]+)-StreamThread-");

    final OidmintProcess process;
    private boolean startedIntoOutage;

    Instance(OidmintProcess process) {
        this.process = process;
    }

    /** The ten hex digits in the middle of its ids, once it has claimed them. */
    Optional<String> node() {
        return find(NODE, process.err());
    }

    /** What its transactional id starts with, unless it is a static member. */
    String clientId() {
        return find(CLIENT_ID, get("/metrics")).orElseThrow();
    }

    /** The status and the body, or nothing if it does not listen yet. */
    String get(String path) {
        return find(URL, process.err())
                .map(url -> HttpRequest.newBuilder(URI.create(url + path))
                        .timeout(Duration.ofSeconds(30))
                        .build())
                .map(request -> HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                        .handle((answer, failure) ->
                                failure == null ? answer.statusCode() + " " + answer.body() : failure.toString())
                        .join())
                .orElse("");
    }

    void outageBegins() {
        startedIntoOutage |= !isStreaming();
    }

    /** An outage at start is the one cause for which an instance may exit by itself. */
    void requireGoodCauseForExit() {
        assertThat(startedIntoOutage && !isStreaming() && process.awaitExit() == 1)
                .withFailMessage("An instance exited by itself, with %s:%n%s", process.awaitExit(), process.err())
                .isTrue();
    }

    void pause() {
        process.signal("STOP");
    }

    void resume() {
        process.signal("CONT");
    }

    /** Sends SIGTERM, and requires a clean exit. The signal finds a paused instance where it was paused. */
    void stop() {
        pause();
        process.signal("TERM");
        resume();
        assertThat(process.awaitExit()).as(process::err).isZero();
    }

    private boolean isStreaming() {
        return find(STREAMING, process.err()).isPresent();
    }

    private static Optional<String> find(Pattern pattern, String text) {
        Matcher match = pattern.matcher(text);
        return match.find() ? Optional.of(match.group(1)) : Optional.empty();
    }
}
