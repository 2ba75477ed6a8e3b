package io.github.oidmint.streams.ids;

import static java.util.Objects.requireNonNull;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.OwnId;
import io.github.oidmint.format.Reason;
import io.github.oidmint.id.ObjectId;
import java.util.Objects;
import java.util.function.LongFunction;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** One key keeps one id, from its first record to its tombstone. */
public final class KeyIds implements IdPolicy {
    /** Debezium puts it on the delete of a row whose primary key has changed. */
    private static final String NEW_KEY_HEADER = "__debezium.newkey";

    private final KeyMap map;
    private final LongFunction<ObjectId> ids;
    private KeyMap.@Nullable Entry before;
    private KeyMap.@Nullable Entry after;

    public KeyIds(KeyMap map, LongFunction<ObjectId> ids) {
        this.map = map;
        this.ids = ids;
    }

    @Override
    public Decision decide(byte @Nullable [] keyValue, @Nullable OwnId own, Record<byte[], byte[]> record) {
        KeyMap.Entry known = map.get(requireNonNull(keyValue));
        Decision decision = own == null ? ofTombstone(known, record) : ofDocument(known, own, record);
        before = known;
        after = own == null ? null : new KeyMap.Entry(requireNonNull(decision.id()), own.id() != null);
        return decision;
    }

    private static Decision ofTombstone(KeyMap.@Nullable Entry known, Record<byte[], byte[]> record) {
        // A row with its own id lives on under its new key, whose insert may have passed already on another partition.
        boolean livesOn = known != null && known.isAdopted() && record.headers().lastHeader(NEW_KEY_HEADER) != null;
        return known == null || livesOn
                ? new Decision(Outcome.TOMBSTONE, null)
                : new Decision(Outcome.DELETED, known.id());
    }

    private Decision ofDocument(KeyMap.@Nullable Entry known, OwnId own, Record<byte[], byte[]> record) {
        ObjectId brought = own.id();
        if (own.kind() == OwnId.Kind.OTHER) {
            throw new BadRecordException(
                    Reason.BAD_ID,
                    "The document's own id is no ObjectId, so it cannot be its key's id. Send it under another name, or choose another --id-field.");
        }
        if (known == null) {
            return brought == null
                    ? new Decision(Outcome.NEW_KEY, ids.apply(record.timestamp()))
                    : new Decision(Outcome.ADOPTED, brought);
        }
        if (brought != null && !brought.equals(known.id())) {
            throw new BadRecordException(
                    Reason.BAD_ID,
                    "The document's own id differs from its key's id, %s. Send it with that id or none, or send a tombstone first."
                            .formatted(known.id()));
        }
        return new Decision(Outcome.KNOWN_KEY, known.id());
    }

    @Override
    public void accepted(byte @Nullable [] keyValue) {
        if (!Objects.equals(before, after)) {
            map.put(requireNonNull(keyValue), after);
        }
    }
}
