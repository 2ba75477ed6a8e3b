package io.github.oidmint.format.key;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.confluent.Framing;
import io.github.oidmint.format.confluent.UnusableSchemaException;
import io.github.oidmint.format.protobuf.KeyMessages;
import io.github.oidmint.format.protobuf.ProtobufFormat;
import io.github.oidmint.registry.SchemaRegistry;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one Protobuf schema. A key's value is its message's bytes, which needs none of Protobuf's libraries, so the
 * schema is parsed only for a type's name or for a shape. Thread-safe.
 */
final class ProtobufKeys {
    private static final int MAX_CACHED_MESSAGES = 16;

    private final String schema;
    private final SchemaRegistry registry;

    /** Null unless a type's name is part of a key's value. */
    private final KeyMessages.@Nullable Names typeNames;

    private final Map<ByteBuffer, String> shapesByIndexes = new ConcurrentHashMap<>();

    // Both are guarded by this object's lock.
    private KeyMessages.@Nullable Names messages;
    private boolean isUnreadable;

    ProtobufKeys(String schema, SchemaRegistry registry, boolean hasTypeNames) {
        this.schema = schema;
        this.registry = registry;
        this.typeNames = hasTypeNames ? parse(schema, registry) : null;
    }

    static boolean isMessage(byte[] bytes) {
        try {
            KeyMessages.requireMessage(bytes, 0);
            return true;
        } catch (BadRecordException e) {
            return false;
        }
    }

    /** The prefix and the message indexes are at the start of the header, if there is one, or else of the key. */
    byte[] valueOf(byte[] key, byte @Nullable [] header) {
        byte[] prefix = header == null ? key : header;
        int indexes = Framing.prefixLength(prefix);
        int start;
        String name;
        try {
            int indexesEnd = KeyMessages.skipIndexes(prefix, indexes);
            start = header == null ? indexesEnd : 0;
            KeyMessages.requireMessage(key, start);
            name = typeNames == null ? "" : typeNames.at(prefix, indexes);
        } catch (BadRecordException e) {
            throw KeyFaults.ofKey(e, "Protobuf");
        }
        return ValueWriter.named(name, key, start);
    }

    /** The {@link KeyShape} of the message that a prefix names, once {@link #valueOf} has accepted it. */
    String shapeOf(byte[] prefix) {
        int from = Framing.prefixLength(prefix);
        byte[] indexes = Arrays.copyOfRange(prefix, from, KeyMessages.skipIndexes(prefix, from));
        String known = shapesByIndexes.get(ByteBuffer.wrap(indexes));
        return known != null ? known : findShape(indexes);
    }

    private synchronized String findShape(byte[] indexes) {
        if (isUnreadable) {
            return KeyShape.UNKNOWN;
        }
        try {
            messages = messages == null ? parse(schema, registry) : messages;
            String shape = KeyShape.ofNumbers(messages.fieldNumbersAt(indexes, 0));
            if (shapesByIndexes.size() < MAX_CACHED_MESSAGES) {
                shapesByIndexes.put(ByteBuffer.wrap(indexes), shape);
            }
            return shape;
        } catch (UnusableSchemaException | BadRecordException e) {
            // A key's value does not depend on its schema.
            isUnreadable = messages == null;
            return KeyShape.UNKNOWN;
        }
    }

    private static KeyMessages.Names parse(String schema, SchemaRegistry registry) {
        // It names the library that the application lacks, if there is one.
        ProtobufFormat.of(registry);
        return new KeyMessages.Names(schema);
    }
}
