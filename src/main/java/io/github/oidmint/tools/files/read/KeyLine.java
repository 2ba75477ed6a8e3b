package io.github.oidmint.tools.files.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import io.github.oidmint.format.OwnId;
import io.github.oidmint.id.ObjectId;
import java.io.IOException;
import java.util.List;

/** A line of {@code keys export}, read back. */
@SuppressWarnings("ArrayRecordComponent") // Lines are never compared.
public record KeyLine(byte[] key, ObjectId id, boolean isAdopted) {
    /** Room for the longest key, if each of its bytes is escaped. */
    private static final int MAX_BYTES = 1 << 20;

    private static final List<String> MEMBERS = List.of("key", "id", "adopted");

    /** Takes an object from {@link JsonDocuments}. */
    public static KeyLine of(byte[] json) throws IOException {
        JsonNode line = parse(json);
        if (!line.propertyStream().allMatch(member -> MEMBERS.contains(member.getKey()))) {
            throw new UnreadableException(
                    "a line has only the members key, id and adopted. Write it as {\"key\":\"...\",\"id\":\"...\"}.");
        }
        JsonNode adopted = line.path("adopted");
        if (!adopted.isMissingNode() && !adopted.isBoolean()) {
            throw new UnreadableException("adopted must be true or false. Correct it, or leave it out.");
        }
        return new KeyLine(key(line.path("key")), id(line.path("id")), adopted.booleanValue());
    }

    /** The bytes that <code>{"$base64":"..."}</code> spells. */
    public static byte[] key(byte[] json) throws IOException {
        return key(parse(json));
    }

    private static JsonNode parse(byte[] json) throws IOException {
        if (json.length > MAX_BYTES) {
            throw new UnreadableException("the line is over the limit of 1 MiB. Put only a key and its id on it.");
        }
        try {
            return JsonTree.parse(json);
        } catch (SchemaMismatch e) {
            throw new UnreadableException(e.sentence());
        }
    }

    private static byte[] key(JsonNode node) throws IOException {
        if (node.isMissingNode() || node.isNull()) {
            throw new UnreadableException("the line has no key. Add one, or remove the line.");
        }
        try (JsonParser key = node.traverse()) {
            key.nextToken();
            return RecordLine.bytes(key, "the key");
        }
    }

    private static ObjectId id(JsonNode node) {
        JsonNode digits = node.size() == 1 && node.has("$oid") ? node.path("$oid") : node;
        byte[] text = digits.isTextual() ? digits.textValue().getBytes(UTF_8) : new byte[0];
        ObjectId id = text.length == ObjectId.HEX_DIGITS
                ? OwnId.ofText(text, 0, text.length).id()
                : null;
        if (id == null) {
            throw new UnreadableException(
                    "the id must be an ObjectId other than zero. Write its 24 hex digits as a string, or remove the line.");
        }
        return id;
    }
}
