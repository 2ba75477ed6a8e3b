package io.github.oidmint.tools.deadletters;

import io.github.oidmint.kafka.RecordSize;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.streams.Attempts;
import io.github.oidmint.streams.DeadLetters;
import java.util.Arrays;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * The record that a resend produces for a dead letter.
 *
 * @param letterOffset its offset in the dead-letter topic
 * @param record the original or the mended one, with no timestamp: under its old one, retention could delete it on arrival.
 *     It has no partition if its key was mended
 * @param timestamp the original's
 * @param key null if there is no need or no way to look for a later record of its document
 * @param keyNamesDocument whether it would surely overwrite such a record. If not, only the route can tell
 * @param needsProof false if the user has mended it or vouches for it, so that only a later record holds it back
 * @param mayBeRefused whether only the broker can tell if the input takes it
 */
record ResendRecord(
        long letterOffset,
        DeadLetter.Origin origin,
        ProducerRecord<byte[], byte[]> record,
        long timestamp,
        KeyMatcher.@Nullable DocumentKey key,
        boolean keyNamesDocument,
        boolean needsProof,
        boolean mayBeRefused) {
    /** The content is that of the letter itself, of a truncated one's original, or of a mended line. */
    static ResendRecord of(
            DeadLetter letter,
            DeadLetter.Origin origin,
            ProducerRecord<byte[], byte[]> content,
            Topic input,
            KeyMatcher keys,
            boolean isMended,
            boolean isNamed) {
        byte[] key = content.key();
        byte[] value = content.value();
        Headers headers = new RecordHeaders(DeadLetters.withoutErrors(content.headers()));
        for (Header attempt : letter.record().headers().headers(DeadLetters.ATTEMPT)) {
            headers.add(isMended ? Attempts.forMended(attempt, input.name(), key, value) : attempt);
        }
        // Under any kind of id, compaction would keep the resent record and drop the newer one.
        boolean keyNamesDocument = !letter.keyFormat().isEmpty() || input.isCompacted();
        // Such a letter gets here only on the word of the user, who knows of the later record.
        boolean isOverruled = letter.heldBack() == Outcome.OVERTAKEN;
        boolean wasOvertaken = letter.record().headers().lastHeader(DeadLetters.OVERTAKEN) != null;
        boolean isRekeyed =
                isMended && key != null && !Arrays.equals(key, letter.record().key());
        Integer partition = isRekeyed ? null : origin.partition().partition();
        boolean mayUndo = keyNamesDocument || isRekeyed || !isOverruled;
        KeyMatcher.DocumentKey document = null;
        if (mayUndo && key != null) {
            document = keys.keyOf(origin.partition().partition(), key, headers);
        } else if (mayUndo && !keyNamesDocument) {
            document = keys.ownIdOf(value);
        }
        ResendRecord resend = new ResendRecord(
                letter.record().offset(),
                origin,
                new ProducerRecord<>(input.name(), partition, key, value, headers),
                letter.originalTimestamp(),
                document,
                keyNamesDocument,
                !isMended && !isNamed,
                RecordSize.of(key, value, headers) > input.maxMessageBytes() / 2
                        || (key == null && input.isCompacted()));
        // With nothing to look for, there is no proof. Only the route can tell whether the record needs any.
        if (!isOverruled && (wasOvertaken || (document == null && !keyNamesDocument))) {
            resend.markOvertaken();
        }
        return resend;
    }

    boolean isRekeyed() {
        return record.partition() == null;
    }

    /** A copy for one attempt, since a producer makes the headers that it sends read-only. With null, the producer picks the partition. */
    ProducerRecord<byte[], byte[]> copyFor(@Nullable Integer partition) {
        return new ProducerRecord<>(record.topic(), partition, record.key(), record.value(), record.headers());
    }

    /** Tells the route of a later record with its key. */
    void markOvertaken() {
        if (!isMarkedOvertaken()) {
            record.headers().add(DeadLetters.OVERTAKEN, new byte[0]);
        }
    }

    boolean isMarkedOvertaken() {
        return record.headers().lastHeader(DeadLetters.OVERTAKEN) != null;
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
