package io.github.oidmint.claim;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.github.oidmint.Internal;
import io.github.oidmint.id.Node;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One start's claim of a node, as it is stored on the claim topic. Every later release must still read this format.
 *
 * @param time when the process started to claim, in ISO 8601
 * @param token tells this start's claims from those of a twin that agrees with it in everything else
 */
@Internal
public record Claim(Node node, String instance, long pid, String application, String time, String token) {
    private static final int VERSION = 1;
    private static final int NODE_DIGITS = 10;
    private static final JsonFactory JSON = new JsonFactory();

    /** A new start's claim of its classic node. */
    public static Claim of(String instance, long pid, String application) {
        String now = Instant.now().truncatedTo(ChronoUnit.MILLIS).toString();
        return new Claim(
                Node.of(instance, pid),
                instance,
                pid,
                application,
                now,
                UUID.randomUUID().toString());
    }

    Claim withNode(Node other) {
        return new Claim(other, instance, pid, application, time, token);
    }

    byte[] toJson() {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            json.writeStartObject();
            json.writeNumberField("version", VERSION);
            json.writeStringField("node", node.toString());
            json.writeStringField("instance", instance);
            json.writeNumberField("pid", pid);
            json.writeStringField("application", application);
            json.writeStringField("time", time);
            json.writeStringField("token", token);
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString().getBytes(UTF_8);
    }

    /** Any JSON object with a node counts, whatever its version: passing over a claim could repeat its ids. */
    static Optional<Claim> fromJson(byte @Nullable [] value) {
        if (value == null) {
            return Optional.empty();
        }
        String node = "";
        String instance = "";
        long pid = 0;
        String application = "";
        String time = "";
        String token = "";
        try (JsonParser json = JSON.createParser(value)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                return Optional.empty();
            }
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                json.nextToken();
                switch (field) {
                    case "node" -> node = json.getValueAsString("");
                    case "instance" -> instance = json.getValueAsString("");
                    case "pid" ->
                        pid = json.hasToken(JsonToken.VALUE_NUMBER_INT)
                                ? json.getNumberValue().longValue()
                                : 0;
                    case "application" -> application = json.getValueAsString("");
                    case "time" -> time = json.getValueAsString("");
                    case "token" -> token = json.getValueAsString("");
                    default -> {}
                }
                json.skipChildren();
            }
            if (node.length() != NODE_DIGITS) {
                return Optional.empty();
            }
            var claimed = new Node(HexFormat.fromHexDigits(node, 0, 6), HexFormat.fromHexDigits(node, 6, NODE_DIGITS));
            return Optional.of(new Claim(claimed, instance, pid, application, time, token));
        } catch (IOException | IllegalArgumentException notAClaim) {
            return Optional.empty();
        }
    }
}
