package io.github.oidmint.format.key;

import io.github.oidmint.Internal;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** Finds the values of one topic's keys. Two keys name one document if their values are equal. Thread-safe. */
@Internal
public interface KeyReader {
    /** The limit for a key, and for its value. */
    int MAX_BYTES = 64 << 10;

    /**
     * The key's value, which is a stored format. It may be the key's own array. Changes neither argument.
     *
     * @throws io.github.oidmint.format.BadRecordException if the record has no key, or one that can never be read
     * @throws io.github.oidmint.registry.RegistryUnavailableException if it may be read later
     */
    byte[] valueOf(byte @Nullable [] key, Headers headers);

    /** The same for a record on its way through a route, whose document may tell more about its key. */
    default byte[] valueOf(byte @Nullable [] key, byte @Nullable [] document, Headers headers) {
        return valueOf(key, headers);
    }

    /** Whether the document has a field of one of these names, as {@link KeyShape#column} spells them. Empty if it does not tell. */
    default Optional<Boolean> hasAny(List<String> columns, byte[] document, Headers headers) {
        return Optional.empty();
    }

    /** A key's value, and its {@link KeyShape}. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Key(byte[] value, String shape) {}

    /** Like {@link #valueOf}, with the key's shape. */
    default Key read(byte @Nullable [] key, Headers headers) {
        return new Key(valueOf(key, headers), KeyShape.UNKNOWN);
    }

    /** Like {@link #valueOf}, for a key that a user has given, which may also be a key's value already. */
    default byte[] valueOfGiven(byte[] key) {
        return valueOf(key, new RecordHeaders());
    }

    /** The {@link KeyFormat#label}; empty while the application's first key has yet to decide. */
    String label();

    /** Whether reading a key may ask a registry, and so be slow. */
    default boolean looksUpSchemas() {
        return false;
    }
}
