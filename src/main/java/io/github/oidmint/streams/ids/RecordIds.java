package io.github.oidmint.streams.ids;

import io.github.oidmint.format.OwnId;
import io.github.oidmint.id.ObjectId;
import java.util.function.LongFunction;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * Takes every record for a new document.
 *
 * @param ids makes an id for the record with this timestamp
 * @param normalize whether an own ObjectId is spelled as a new one would be
 */
public record RecordIds(LongFunction<ObjectId> ids, boolean normalize) implements IdPolicy {
    @Override
    public Decision decide(byte @Nullable [] keyValue, @Nullable OwnId own, Record<byte[], byte[]> record) {
        if (own == null) {
            return new Decision(Outcome.TOMBSTONE, null);
        }
        if (own.kind() == OwnId.Kind.ABSENT) {
            return new Decision(Outcome.MINTED, ids.apply(record.timestamp()));
        }
        return new Decision(normalize && own.id() != null ? Outcome.NORMALIZED : Outcome.KEPT, own.id());
    }
}
