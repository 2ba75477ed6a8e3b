package io.github.oidmint.tools.deadletters;

import io.github.oidmint.kafka.RecordSize;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.streams.DeadLetters;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * The record that a resend produces for a dead letter.
 *
 * @param letterOffset its offset in the dead-letter topic
 * @param record the original, with no timestamp: under its old one, retention could delete it on arrival
 * @param timestamp the original's
 * @param key null unless its key names a document, so that it would overwrite that document's later records
 * @param mayBeRefused whether only the broker can tell if the input takes it
 */
record ResendRecord(
        long letterOffset,
        DeadLetter.Origin origin,
        ProducerRecord<byte[], byte[]> record,
        long timestamp,
        KeyMatcher.@Nullable DocumentKey key,
        boolean mayBeRefused) {
    /** The content is the letter itself, or the original of a truncated one. */
    static ResendRecord of(
            DeadLetter letter,
            DeadLetter.Origin origin,
            ConsumerRecord<byte[], byte[]> content,
            Topic input,
            KeyMatcher keys) {
        Headers headers = new RecordHeaders(DeadLetters.withoutErrors(content.headers()));
        letter.record().headers().headers(DeadLetters.ATTEMPT).forEach(headers::add);
        byte[] key = content.key();
        return new ResendRecord(
                letter.record().offset(),
                origin,
                new ProducerRecord<>(input.name(), origin.partition().partition(), key, content.value(), headers),
                letter.originalTimestamp(),
                // Under any kind of id, compaction would keep the resent record and drop the newer one.
                key != null && (keys.spansPartitions() || input.isCompacted())
                        ? keys.keyOf(origin.partition().partition(), key, headers)
                        : null,
                RecordSize.of(key, content.value(), headers) > input.maxMessageBytes() / 2
                        || (key == null && input.isCompacted()));
    }

    /** The header that names the application which has failed on it. Null for a letter of 0.2.0, or of a library step. */
    @Nullable
    Header attempt() {
        return record.headers().lastHeader(DeadLetters.ATTEMPT);
    }

    long size() {
        return RecordSize.of(record.key(), record.value(), record.headers());
    }
}
