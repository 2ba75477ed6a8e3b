package io.github.oidmint.format;

import io.github.oidmint.Internal;
import io.github.oidmint.Warnings;
import io.github.oidmint.id.ObjectId;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** One value that has passed its format's check, and can now be written. Writing never changes the value. */
@Internal
public interface Document {
    OwnId ownId();

    /**
     * The output, with this id in the place of the document's own, which must not be {@link OwnId#OTHER}. For null, it
     * has the id that the document brought, and may be the value itself.
     *
     * @throws BadRecordException if the output cannot hold it
     */
    byte[] withId(@Nullable ObjectId id);

    default byte[] withOwnId() {
        return withId(null);
    }

    /** Warns if its record seems to be in another shape than its user thinks. Slow, so only a sample gets here. */
    default void inspect(byte[] value, Headers headers, Warnings warnings) {
        Debezium.search(value, warnings);
    }
}
