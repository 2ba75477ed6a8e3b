package io.github.oidmint.streams.ids;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.OwnId;
import io.github.oidmint.id.ObjectId;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of the ids of one task's records. */
public interface IdPolicy {
    /** Stands in for a missing timestamp. Streams allows no negative one, and no topic accepts this, so it is never written. */
    long NO_TIMESTAMP = Long.MAX_VALUE;

    /**
     * Decides, and changes nothing that lasts.
     *
     * @param keyValue the value of the record's key; null unless keys name documents
     * @param own what the document has in its id field; null for a tombstone
     * @throws BadRecordException if the record can have no id
     */
    Decision decide(byte @Nullable [] keyValue, @Nullable OwnId own, Record<byte[], byte[]> record);

    /** The output that follows from the last decision is known to fit its topic, and will be sent. */
    default void accepted(byte @Nullable [] keyValue) {}

    /**
     * What is to become of a record.
     *
     * @param id null for a kept id that is no ObjectId, and for a tombstone whose id is not known
     */
    record Decision(Outcome outcome, @Nullable ObjectId id) {}
}
