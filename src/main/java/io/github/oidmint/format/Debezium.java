package io.github.oidmint.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.oidmint.Internal;
import java.util.Arrays;
import java.util.Base64;

/** The signs, in any format, that Debezium sends something other than plain rows. */
@Internal
public final class Debezium {
    public static final String DELETED = "__deleted";
    public static final String UNAVAILABLE = "__debezium_unavailable_value";

    // What it becomes in a column of bytes, in an array of UUIDs and in an hstore.
    public static final String UNAVAILABLE_BASE64 = Base64.getEncoder().encodeToString(UNAVAILABLE.getBytes(US_ASCII));
    public static final String UNAVAILABLE_UUID = "b68a35a7-17ad-35b3-af2a-ae46edb4545a";
    public static final String UNAVAILABLE_HSTORE = "{\"" + UNAVAILABLE + "\":\"" + UNAVAILABLE + "\"}";

    /** Each form, and the hstore also as it is within a JSON string. No two are equally long. */
    private static final byte[][] BY_LENGTH = byLength(
            UNAVAILABLE,
            UNAVAILABLE_BASE64,
            UNAVAILABLE_UUID,
            UNAVAILABLE_HSTORE,
            UNAVAILABLE_HSTORE.replace("\"", "\\\""));

    private static final byte[] TRUE = {'t', 'r', 'u', 'e'};

    private Debezium() {}

    /** Whether this text, as the value of {@link #DELETED}, says that the row is deleted. */
    public static boolean saysDeleted(byte[] text, int from, int to) {
        return Arrays.equals(text, from, to, TRUE, 0, TRUE.length);
    }

    /** Whether this text says what happened to a row: created, read, updated, deleted, truncated, or a message. */
    public static boolean isOpCode(byte[] text, int from, int to) {
        return to - from == 1 && "crudtm".indexOf(text[from]) >= 0;
    }

    /**
     * Whether these bytes are what Debezium sends for a value that it does not have. An array has it as its only item, but an
     * array of numbers has the characters of {@link #UNAVAILABLE}. The length alone rules out nearly every value.
     */
    public static boolean isUnavailable(byte[] bytes, int from, int to) {
        int length = to - from;
        byte[] form = length < BY_LENGTH.length ? BY_LENGTH[length] : null;
        return form != null && bytes[from] == form[0] && Arrays.equals(bytes, from, to, form, 0, length);
    }

    private static byte[][] byLength(String... forms) {
        byte[][] table =
                new byte[Arrays.stream(forms).mapToInt(String::length).max().orElseThrow() + 1][];
        for (String form : forms) {
            table[form.length()] = form.getBytes(US_ASCII);
        }
        return table;
    }
}
