package io.github.oidmint.format.avro;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Reason;
import io.github.oidmint.registry.SchemaId;

/** Why no record with some schema can pass. The message goes on from "The schema with id 7". */
final class UnusableSchemaException extends RuntimeException {
    private static final int MAX_QUOTE_LENGTH = 200;

    private final Reason reason;

    UnusableSchemaException(Reason reason, String message) {
        super(message, null, false, false);
        this.reason = reason;
    }

    static UnusableSchemaException unsupported(String message) {
        return new UnusableSchemaException(Reason.UNSUPPORTED_SCHEMA, message);
    }

    static UnusableSchemaException invalid(String detail) {
        return unsupported("is not valid Avro: " + quote(detail) + ". Register a corrected version.");
    }

    /** Makes text from a schema fit for one line of a log. */
    static String quote(String text) {
        String cut = text.length() > MAX_QUOTE_LENGTH ? text.substring(0, MAX_QUOTE_LENGTH) + "..." : text;
        return cut.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
    }

    BadRecordException forRecordsWith(SchemaId id) {
        return new BadRecordException(reason, "The schema with " + id + " " + getMessage());
    }
}
