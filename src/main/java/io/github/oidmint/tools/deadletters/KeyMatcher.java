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

    /** Equal for the records of one document. */
    record DocumentKey(
            KeyMatcher matcher, int partition, @Nullable ByteBuffer bytes) {
        boolean spansPartitions() {
            return bytes == null || matcher.values != null;
        }
    }

    /** All records without a key count as one document's, since any of them may have brought the same id along. */
    DocumentKey keyOf(int partition, byte @Nullable [] key, Headers headers) {
        if (key == null) {
            return new DocumentKey(this, ANY_PARTITION, null);
        }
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
