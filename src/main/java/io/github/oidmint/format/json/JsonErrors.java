package io.github.oidmint.format.json;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Lookalike;
import io.github.oidmint.format.Reason;

/** Words for a value that is not JSON. They give a position, never the content. */
final class JsonErrors {
    private static final String CURE = "Send one JSON object in UTF-8.";

    private JsonErrors() {}

    static BadRecordException expected(byte[] json, int at, String what) {
        return malformed(json, at, at == json.length ? "it is cut short before " + what : "expected " + what);
    }

    static BadRecordException malformed(byte[] json, int at, String cause) {
        String message;
        if (json.length == 0) {
            message = "The value is empty. Send one JSON object, or a null value for a tombstone.";
        } else if (isWideText(json)) {
            message = "The value looks like UTF-16 or UTF-32 text. " + CURE;
        } else {
            message = "The value is not valid JSON at byte %s of %s: %s. %s"
                    .formatted(at, json.length, cause, Lookalike.JSON.adviceFor(json, CURE));
        }
        return new BadRecordException(Reason.MALFORMED, message);
    }

    /** A byte order mark, or two ASCII characters with zeros between them. BSON's length has three zeros in a row. */
    private static boolean isWideText(byte[] json) {
        if (json.length < 4 || json.length % 2 != 0) {
            return false;
        }
        int mark = (json[0] & 0xff) << 8 | (json[1] & 0xff);
        boolean littleEndian = json[0] == '{' && json[1] == 0 && json[2] != 0 && json[3] == 0;
        boolean bigEndian = json[0] == 0 && json[1] == '{' && json[2] == 0 && json[3] != 0;
        return mark == 0xfeff || mark == 0xfffe || littleEndian || bigEndian;
    }
}
