package io.github.oidmint.tools.deadletters;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.key.KeyReader;
import java.nio.ByteBuffer;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Says which records of an input are about the same document.
 *
 * @param values null where the route's ids do not follow keys, so that only a key's bytes in one partition count
 */
record KeyMatcher(String topic, @Nullable KeyReader values) {
    private static final int ANY_PARTITION = -1;
    private static final int BY_OWN_ID = -2;

    /** Equal for the records of one document. */
    record DocumentKey(KeyMatcher matcher, int partition, ByteBuffer bytes) {
        boolean spansPartitions() {
            return isOwnId() || matcher.values != null;
        }

        boolean isOwnId() {
            return partition == BY_OWN_ID;
        }
    }

    /** For a record with no key, which may be in any partition. Null if its value shows no own id. */
    @Nullable
    DocumentKey ownIdOf(byte @Nullable [] value) {
        byte[] id = value == null ? null : OwnIds.of(value);
        return id == null ? null : new DocumentKey(this, BY_OWN_ID, ByteBuffer.wrap(id));
    }

    DocumentKey keyOf(int partition, byte[] key, Headers headers) {
        if (values != null) {
            try {
                return new DocumentKey(this, ANY_PARTITION, ByteBuffer.wrap(values.valueOf(key, headers)));
            } catch (BadRecordException hasNoValue) {
                // It may have one later, as when its schema is registered, and then the same as its copies have.
            }
        }
        return new DocumentKey(this, partition, ByteBuffer.wrap(key));
    }
}
