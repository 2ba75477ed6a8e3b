package io.github.oidmint.format;

import io.github.oidmint.Internal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * What a value that failed in one format seems to be instead. A few bytes cannot tell the formats apart for sure, so
 * this only ever goes into messages.
 */
@Internal
public enum Lookalike {
    // From the surest sign to the weakest.
    BSON("It looks like BSON: if the topic holds that, use --format bson."),
    JSON("It looks like JSON: if the topic holds that, use --format json."),
    AVRO("It seems to start with a Schema Registry prefix: if the topic holds Avro, use --format avro.");

    private final String advice;

    Lookalike(String advice) {
        this.advice = advice;
    }

    /** A sentence that names the format which suits the value better than this one, or else {@code otherwise}. */
    public String adviceFor(byte[] value, String otherwise) {
        for (Lookalike format : values()) {
            if (format.resembles(value)) {
                return format == this ? otherwise : format.advice;
            }
        }
        return otherwise;
    }

    private boolean resembles(byte[] value) {
        return switch (this) {
            case BSON ->
                value.length >= 5
                        && ByteBuffer.wrap(value).order(ByteOrder.LITTLE_ENDIAN).getInt() == value.length
                        && value[value.length - 1] == 0;
            case JSON -> opensAnObject(value);
            case AVRO -> (value.length >= 5 && value[0] == 0) || (value.length >= 17 && value[0] == 1);
        };
    }

    private static boolean opensAnObject(byte[] value) {
        int brace = skipSpace(value, value.length > 0 && value[0] == (byte) 0xef ? 3 : 0);
        int next = skipSpace(value, brace + 1);
        return next < value.length && value[brace] == '{' && (value[next] == '"' || value[next] == '}');
    }

    private static int skipSpace(byte[] value, int from) {
        int at = from;
        while (at < value.length && Character.isWhitespace(value[at])) {
            at++;
        }
        return at;
    }
}
