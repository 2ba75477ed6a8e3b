package io.github.oidmint.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.oidmint.Internal;
import io.github.oidmint.id.ObjectId;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a document has in its id field.
 *
 * @param id the ObjectId that it spells, if that is its kind
 */
@Internal
public record OwnId(Kind kind, @Nullable ObjectId id) {
    public static final OwnId ABSENT = new OwnId(Kind.ABSENT, null);
    public static final OwnId OTHER = new OwnId(Kind.OTHER, null);

    private static final int UUID_BYTES = 16;
    private static final byte[] ZEROS = new byte[UUID_BYTES];

    /** What languages print for no value, and an ObjectId and a GUID of zeros. The last two are Base64. */
    private static final List<byte[]> PLACEHOLDERS = Stream.of(
                    "",
                    "undefined",
                    "null",
                    "NULL",
                    "(null)",
                    "<nil>",
                    "None",
                    "<NA>",
                    "NaN",
                    "000000000000000000000000",
                    "00000000-0000-0000-0000-000000000000",
                    "{00000000-0000-0000-0000-000000000000}",
                    "00000000000000000000000000000000",
                    "AAAAAAAAAAAAAAAA",
                    "AAAAAAAAAAAAAAAAAAAAAA==")
            .map(text -> text.getBytes(US_ASCII))
            .toList();

    /** What JavaScript and .NET print for an object that has no text of its own. */
    private static final Pattern TYPE_NAME = Pattern.compile("\\[object [A-Z]\\w*]|System\\.(Object|Byte\\[])");

    private static final Pattern BASE64_GROUPS = Pattern.compile("([A-Za-z0-9+/]{4})+");

    /** Shorter than an ObjectId's digits, which are so never looked at twice. */
    private static final int MAX_TYPE_NAME = 23;

    public enum Kind {
        /** No such field, null, or a placeholder: what programs write for an id that is not set. */
        ABSENT,
        OBJECT_ID,
        OTHER
    }

    /** For a string, whose content runs from {@code from} up to {@code to}. Throws as {@link #isPlaceholder} does. */
    public static OwnId ofText(byte[] text, int from, int to) {
        if (isPlaceholder(text, from, to)) {
            return ABSENT;
        }
        ObjectId id = ObjectId.readHex(text, from, to);
        return id == null ? OTHER : new OwnId(Kind.OBJECT_ID, id);
    }

    /** For binary data. */
    public static OwnId ofBytes(byte[] bytes, int from, int to) {
        if (isBinaryPlaceholder(bytes, from, to)) {
            return ABSENT;
        }
        return to - from == ObjectId.BYTES
                ? new OwnId(Kind.OBJECT_ID, ObjectId.fromBytes(Arrays.copyOfRange(bytes, from, to)))
                : OTHER;
    }

    /** Throws a {@link BadRecordException} for a type's name: the document had an id, so a new one would be wrong. */
    public static boolean isPlaceholder(byte[] text, int from, int to) {
        if (isTypeName(text, from, to)) {
            throw new BadRecordException(
                    Reason.BAD_ID,
                    "The id is the name of a type, which is what JavaScript or .NET prints for an object, so all such documents"
                            + " would share it. Have the producer write the id itself, such as an ObjectId's hex digits.");
        }
        for (int i = 0; i < PLACEHOLDERS.size(); i++) {
            byte[] placeholder = PLACEHOLDERS.get(i);
            if (placeholder.length == to - from && Arrays.equals(text, from, to, placeholder, 0, placeholder.length)) {
                return true;
            }
        }
        return false;
    }

    /** The same for text that should be Base64. Some placeholders, such as {@code null}, are that too, and then their bytes decide. */
    public static boolean isBase64Placeholder(byte[] text, int from, int to) {
        if (!isPlaceholder(text, from, to)) {
            return false;
        }
        String placeholder = new String(text, from, to - from, US_ASCII);
        if (!BASE64_GROUPS.matcher(placeholder).matches()) {
            return true;
        }
        byte[] bytes = Base64.getDecoder().decode(placeholder);
        return isBinaryPlaceholder(bytes, 0, bytes.length);
    }

    public static boolean isTypeName(byte[] text, int from, int to) {
        return to - from > 1
                && to - from <= MAX_TYPE_NAME
                && (text[from] == '[' || (text[from] == 'S' && text[from + 1] == 'y'))
                && TYPE_NAME
                        .matcher(new String(text, from, to - from, US_ASCII))
                        .matches();
    }

    public static boolean isBinaryPlaceholder(byte[] bytes, int from, int to) {
        int length = to - from;
        return (length == 0 || length == ObjectId.BYTES || length == UUID_BYTES)
                && Arrays.equals(bytes, from, to, ZEROS, 0, length);
    }

    /**
     * Whether an id of just these two members is what a serializer has left of an ObjectId: Jackson writes the getters of
     * Java's driver, and System.Text.Json the properties of .NET's.
     */
    public static boolean isTimeOnly(String first, String second) {
        return (first.equalsIgnoreCase("timestamp") && isDate(second))
                || (second.equalsIgnoreCase("timestamp") && isDate(first));
    }

    private static boolean isDate(String name) {
        return name.equals("date") || name.equalsIgnoreCase("creationTime");
    }

    public static BadRecordException timeOnly() {
        return new BadRecordException(
                Reason.BAD_ID,
                "The id has only a timestamp and a date, which is what Jackson or System.Text.Json leaves of an ObjectId, so all documents of one second"
                        + " would share it. Have the producer's serializer write its hex digits, as Jackson's ToStringSerializer does.");
    }
}
