package io.github.oidmint.streams;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.oidmint.Internal;
import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.OwnId;
import io.github.oidmint.format.Reason;
import io.github.oidmint.id.ObjectId;
import io.github.oidmint.streams.ids.IdPolicy;
import io.github.oidmint.streams.ids.Outcome;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * Ties a resent record to its original, which may pass too: after a reset of offsets, or in another application that reads
 * the same input. A dead letter says in a header which application has failed, and which id the record would have got
 * there. A resend keeps that header. Users store it, so its format never changes.
 *
 * <p>The header also has a checksum of the record and its topic. So a copy that was edited, or sent elsewhere, is a new
 * record, and two documents cannot share the id. Only a resend, which sends each letter once, moves the id to an edited copy.
 */
@Internal
public final class Attempts {
    private final String application;
    private final byte[] topic;

    Attempts(String applicationId, String inputTopic) {
        this.application = checksum(List.of(applicationId.getBytes(UTF_8)));
        this.topic = inputTopic.getBytes(UTF_8);
    }

    /**
     * The header for this record's dead letter.
     *
     * @param newId the id of the record's offset; null if ids do not come from offsets
     */
    Header headerFor(Record<byte[], byte[]> record, @Nullable Supplier<ObjectId> newId) {
        String header = checksum(record) + " " + application;
        if (newId != null && record.value() != null) {
            ObjectId earlier = earlierId(record);
            header += " " + (earlier != null ? earlier : newId.get());
        }
        return DeadLetters.text(DeadLetters.ATTEMPT, header);
    }

    /** A letter's header, with the same application and id, for the mended record that is sent in its place. */
    public static Header forMended(Header attempt, String inputTopic, byte @Nullable [] key, byte @Nullable [] value) {
        String text = attempt.value() == null ? "" : new String(attempt.value(), US_ASCII);
        int rest = text.indexOf(' ');
        return rest < 0
                ? attempt
                : DeadLetters.text(
                        DeadLetters.ATTEMPT,
                        checksum(Arrays.asList(inputTopic.getBytes(UTF_8), key, value)) + text.substring(rest));
    }

    /** For a route whose keys name documents. A repeat does it no harm, but another route's resend may be out of date. */
    static IdPolicy aroundKeys(IdPolicy byKey) {
        return new IdPolicy() {
            @Override
            public Decision decide(byte @Nullable [] keyValue, @Nullable OwnId own, Record<byte[], byte[]> record) {
                requireNotOvertaken(record);
                return byKey.decide(keyValue, own, record);
            }

            @Override
            public void accepted(byte @Nullable [] keyValue) {
                byKey.accepted(keyValue);
            }
        };
    }

    private static void requireNotOvertaken(Record<byte[], byte[]> record) {
        if (record.headers().lastHeader(DeadLetters.OVERTAKEN) != null) {
            throw new BadRecordException(
                    Reason.OVERTAKEN,
                    "The record updates or deletes a document, and was resent after a later record for that document may have passed, so it could undo that one."
                            + " If it is out of date, skip this letter. If not, name the letter in the file of mended records that 'dead-letters resend' takes.");
        }
    }

    /** A policy that takes every record for a new document, except for resent ones. */
    IdPolicy around(IdPolicy forNewRecords) {
        return (keyValue, own, record) -> {
            if (own == null || own.kind() != OwnId.Kind.ABSENT) {
                requireNotOvertaken(record);
            }
            if (record.headers().lastHeader(DeadLetters.ATTEMPT) != null
                    && own != null
                    && own.kind() == OwnId.Kind.ABSENT) {
                ObjectId earlier = earlierId(record);
                if (earlier != null) {
                    return new IdPolicy.Decision(Outcome.MINTED, earlier);
                }
                // This application's own attempt may hold no id, as that of a tombstone which was mended into a
                // document.
                if (find(record, application) == null && find(record, "") != null) {
                    throw new BadRecordException(
                            Reason.REPEATED,
                            "The record was resent for another application that reads this topic, so it repeats an earlier one."
                                    + " If this route has passed that one or has its own letter for it, skip this letter. If not, name the letter in the file of mended records that 'dead-letters resend' takes.");
                }
            }
            return forNewRecords.decide(keyValue, own, record);
        };
    }

    private @Nullable ObjectId earlierId(Record<byte[], byte[]> record) {
        String digits = find(record, application + " ");
        return digits == null ? null : ObjectId.readHex(digits.getBytes(US_ASCII), 0, digits.length());
    }

    /** The rest of a header that was made for this very record, and goes on with this text. */
    private @Nullable String find(Record<byte[], byte[]> record, String text) {
        String start = checksum(record) + " " + text;
        for (Header header : record.headers().headers(DeadLetters.ATTEMPT)) {
            String value = header.value() == null ? "" : new String(header.value(), US_ASCII);
            if (value.startsWith(start)) {
                return value.substring(start.length());
            }
        }
        return null;
    }

    private String checksum(Record<byte[], byte[]> record) {
        return checksum(Arrays.asList(topic, record.key(), record.value()));
    }

    private static String checksum(List<byte @Nullable []> parts) {
        CRC32C crc = new CRC32C();
        for (byte[] part : parts) {
            crc.update(ByteBuffer.allocate(Integer.BYTES).putInt(0, part == null ? -1 : part.length));
            if (part != null) {
                crc.update(part);
            }
        }
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }
}
