package io.github.oidmint.format.key;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.oidmint.Internal;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link KeyShape} that an import leaves behind. A file may spell its keys otherwise than the records do, as
 * {@code 7} for {@code {"id":7}}, and would then be of no use. So if its keys all look alike, so must the next record's.
 */
@Internal
public final class ImportedKeys {
    private static final String IMPORTED = "imported as ";
    private static final String BINARY = IMPORTED + KeyShape.BINARY;

    private @Nullable String shape;

    public void add(byte[] value) {
        if (!KeyShape.UNKNOWN.equals(shape)) {
            String seen = shapeOf(value);
            // Binary keys look like text now and then, so they promise nothing.
            shape = (shape == null || shape.equals(seen)) && !seen.equals(BINARY) ? seen : KeyShape.UNKNOWN;
        }
    }

    public String shape() {
        return shape == null ? KeyShape.UNKNOWN : shape;
    }

    static boolean isImported(String shape) {
        return shape.startsWith(IMPORTED);
    }

    /** For a message, such as "an object of id". */
    static String describe(String shape) {
        return shape.substring(IMPORTED.length());
    }

    /** Unknown for a value that holds a null, whose type does not show. */
    static String shapeOf(byte[] value) {
        // A Protobuf message may be empty, or start with a tag that reads as white space.
        if (value.length == 0 || Character.isWhitespace(value[0])) {
            return BINARY;
        }
        JsonNode json = KeyTrees.read(value);
        if (!json.isContainerNode()) {
            String plain = JsonKeys.plainShape(value, new RecordHeaders());
            return switch (plain) {
                case KeyShape.BINARY, KeyShape.FRAMED -> BINARY;
                case KeyShape.QUOTED, KeyShape.PRINTED_STRUCT -> IMPORTED + plain;
                default -> IMPORTED + "a bare value";
            };
        }
        List<String> parts = new ArrayList<>();
        if (json.isObject()) {
            json.properties()
                    .forEach(member -> parts.add(
                            KeyShape.column(member.getKey(), member.getValue().isTextual())));
        } else {
            json.forEach(item -> parts.add(item.isTextual() ? "text" : "other"));
        }
        String shape = IMPORTED + (json.isObject() ? "an object of " : "an array of ") + String.join(",", parts);
        return shape.length() > KeyShape.MAX_CHARS || json.valueStream().anyMatch(JsonNode::isNull)
                ? KeyShape.UNKNOWN
                : shape;
    }
}
