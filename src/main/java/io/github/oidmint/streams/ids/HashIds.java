package io.github.oidmint.streams.ids;

import static java.util.Objects.requireNonNull;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.OwnId;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.key.KeyHash;
import io.github.oidmint.id.ObjectId;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Ids that depend on nothing but a namespace and the key's value. */
public final class HashIds implements IdPolicy {
    private final KeyHash hash;

    public HashIds(String namespace) {
        this.hash = new KeyHash(namespace);
    }

    public ObjectId of(byte[] keyValue) {
        return hash.of(keyValue);
    }

    @Override
    public Decision decide(byte @Nullable [] keyValue, @Nullable OwnId own, Record<byte[], byte[]> record) {
        ObjectId id = of(requireNonNull(keyValue));
        if (own == null) {
            return new Decision(Outcome.DELETED, id);
        }
        if (own.kind() == OwnId.Kind.OTHER || (own.id() != null && !id.equals(own.id()))) {
            throw new BadRecordException(
                    Reason.BAD_ID,
                    "The document's own id differs from its key's hash, %s, so a tombstone could never find it. Send it with no id, or choose another --id-field."
                            .formatted(id));
        }
        return new Decision(own.id() == null ? Outcome.MINTED : Outcome.NORMALIZED, id);
    }
}
