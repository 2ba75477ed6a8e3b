package io.github.oidmint.format.confluent;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.FormatGuess;
import io.github.oidmint.format.Reason;
import io.github.oidmint.registry.SchemaId;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.UUID;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** The prefix that names a value's schema: a number or a GUID, in front of the payload or in a header. */
public final class Framing {
    static final String HEADER = "__value_schema_id";
    public static final int PLAIN_BYTES = 1 + Integer.BYTES;

    private static final int GUID_BYTES = 1 + 2 * Long.BYTES;
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private Framing() {}

    /** The datum behind the plain prefix. */
    public static byte[] frame(int schemaId, byte[] datum) {
        byte[] value = newValue(schemaId, datum.length);
        System.arraycopy(datum, 0, value, PLAIN_BYTES, datum.length);
        return value;
    }

    /** The schema type is that of the format that asks, whose serializer a refusal recommends. */
    public static SchemaId schemaId(byte[] value, Headers headers, String type) {
        return schemaId(value, header(headers), type);
    }

    static SchemaId schemaId(byte[] value, byte @Nullable [] header, String type) {
        byte[] prefix = header != null ? header : value;
        SchemaId id = schemaIdIn(prefix);
        if (id == null) {
            throw unframed(value, header != null, type);
        }
        return id;
    }

    /** The schema that these bytes name, or null if they do not start with a prefix. */
    public static @Nullable SchemaId schemaIdIn(byte[] prefix) {
        return switch (prefixLength(prefix)) {
            case PLAIN_BYTES -> new SchemaId.Numeric((int) INT.get(prefix, 1));
            case GUID_BYTES ->
                new SchemaId.Guid(new UUID((long) LONG.get(prefix, 1), (long) LONG.get(prefix, 1 + Long.BYTES)));
            default -> null;
        };
    }

    /** Where the datum starts, in a value that {@link #schemaId} has accepted. */
    public static int payloadOffset(byte[] value, Headers headers) {
        return header(headers) != null ? 0 : prefixLength(value);
    }

    /** The plain prefix, with room for a payload behind it. */
    static byte[] newValue(int schemaId, int payloadBytes) {
        byte[] value = new byte[PLAIN_BYTES + payloadBytes];
        INT.set(value, 1, schemaId);
        return value;
    }

    static byte @Nullable [] header(Headers headers) {
        return header(headers, HEADER);
    }

    /** As Confluent's deserializers have it: only the last such header counts, and only if it is not null. */
    static byte @Nullable [] header(Headers headers, String name) {
        Header last = headers.lastHeader(name);
        return last == null ? null : last.value();
    }

    public static int prefixLength(byte[] bytes) {
        if (bytes.length >= PLAIN_BYTES && bytes[0] == 0) {
            return PLAIN_BYTES;
        }
        return bytes.length >= GUID_BYTES && bytes[0] == 1 ? GUID_BYTES : 0;
    }

    private static BadRecordException unframed(byte[] value, boolean hasHeader, String type) {
        String cause = hasHeader
                ? "The " + HEADER + " header holds neither a schema id nor a GUID. "
                : "The " + value.length + "-byte value does not start with a Schema Registry prefix. ";
        String cure = FormatGuess.AVRO.adviceFor(
                value, "Produce it with a Schema Registry " + UnusableSchemaException.inWords(type) + " serializer.");
        return new BadRecordException(Reason.MALFORMED, cause + cure);
    }
}
