package io.github.oidmint.streams;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.streams.processor.TimestampExtractor;

/** Lets a record without a timestamp reach the processor. Streams' own extractors drop it, or stop the application. */
final class Timestamps implements TimestampExtractor {
    /** Streams allows no negative stand-in. This one lies beyond what any topic accepts, so it is never written. */
    static final long MISSING = Long.MAX_VALUE;

    @Override
    public long extract(ConsumerRecord<Object, Object> record, long partitionTime) {
        return record.timestamp() < 0 ? MISSING : Math.min(record.timestamp(), MISSING - 1);
    }
}
