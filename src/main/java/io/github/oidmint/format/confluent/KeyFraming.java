package io.github.oidmint.format.confluent;

import io.github.oidmint.registry.SchemaId;
import java.util.Objects;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Where a key names its schema. The prefix is that of a value's {@link Framing}, but the header and the subject differ. */
public final class KeyFraming {
    public static final String HEADER = "__key_schema_id";

    private KeyFraming() {}

    public static String subject(String topic) {
        return topic + "-key";
    }

    /** The schema that a key names, or null if it does not look framed. */
    public static @Nullable SchemaId schemaId(byte[] key, Headers headers) {
        return Framing.schemaIdIn(Objects.requireNonNullElse(header(headers), key));
    }

    /** The prefix, if it is in a header and not in front of the key. */
    public static byte @Nullable [] header(Headers headers) {
        return Framing.header(headers, HEADER);
    }
}
