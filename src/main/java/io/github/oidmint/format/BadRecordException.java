package io.github.oidmint.format;

import io.github.oidmint.Internal;

/**
 * A record that can never pass, and so becomes a dead letter. The message names cause and cure, but never the
 * document's content: that may be personal data, and messages reach logs.
 */
@Internal
public final class BadRecordException extends RuntimeException {
    /** For the JSON value {@code null}. Key ids and hash ids take it for a tombstone instead. */
    @SuppressWarnings("StaticAssignmentOfThrowable") // It has no stack trace.
    public static final BadRecordException JSON_NULL = new BadRecordException(
            Reason.NOT_A_DOCUMENT,
            "The value is the JSON text null, not an object, which is how Debezium sends a delete by default. Use --ids key, or set its delete.tombstone.handling.mode=delete-to-tombstone.");

    private final Reason reason;

    public BadRecordException(Reason reason, String message) {
        // No stack trace: it would say nothing about the record, and bad records come in floods.
        super(message, null, false, false);
        this.reason = reason;
    }

    /** For a document whose level past {@link Splicer#MAX_DEPTH} opens at this byte. */
    public static BadRecordException tooDeep(int position) {
        return new BadRecordException(
                Reason.TOO_DEEP,
                "The document is nested more than %s levels deep at byte %s. Flatten it."
                        .formatted(Splicer.MAX_DEPTH, position));
    }

    /** For a JSON string whose text is an object. */
    public static BadRecordException documentInString() {
        return new BadRecordException(
                Reason.NOT_A_DOCUMENT,
                "The value is a string that holds a document, so it was encoded twice. If MongoDB's source connector wrote it, set its"
                        + " value.converter=org.apache.kafka.connect.storage.StringConverter, and use --format json.");
    }

    public Reason reason() {
        return reason;
    }
}
