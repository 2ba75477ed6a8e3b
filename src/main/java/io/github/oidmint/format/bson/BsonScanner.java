package io.github.oidmint.format.bson;

import io.github.oidmint.Internal;
import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Debezium;
import io.github.oidmint.format.FormatGuess;
import io.github.oidmint.format.Member;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.Shapes;
import io.github.oidmint.format.Splicer;
import io.github.oidmint.format.Utf8;
import io.github.oidmint.id.ObjectId;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Checks one value against the BSON specification and notes where its top-level id is, and its {@link Shapes} marks. Each step takes the position
 * where it starts and the limit that it must not pass, and returns the position after its end.
 */
@Internal
public final class BsonScanner {
    static final VarHandle INT32 = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    static final byte OBJECT_ID = 0x07;
    static final byte NULL = 0x0a;

    private static final byte DOUBLE = 0x01;
    static final byte STRING = 0x02;
    static final byte DOCUMENT = 0x03;
    static final byte ARRAY = 0x04;
    static final byte BINARY = 0x05;
    static final byte UNDEFINED = 0x06;
    private static final byte BOOLEAN = 0x08;
    private static final byte DATE_TIME = 0x09;
    private static final byte REGEX = 0x0b;
    private static final byte DB_POINTER = 0x0c;
    private static final byte CODE = 0x0d;
    private static final byte SYMBOL = 0x0e;
    private static final byte CODE_WITH_SCOPE = 0x0f;
    private static final byte INT = 0x10;
    private static final byte TIMESTAMP = 0x11;
    private static final byte LONG = 0x12;
    private static final byte DECIMAL = 0x13;
    private static final byte MAX_KEY = 0x7f;
    private static final byte MIN_KEY = (byte) 0xff;

    private static final byte OLD_BINARY_SUBTYPE = 0x02;
    static final int EMPTY_DOCUMENT_BYTES = 5;
    /** More than Debezium's {@code source} has before its connector and version. */
    private static final int MAX_NAMES = 32;

    private final byte[] bson;
    private final byte[] idName;
    private int idCount;
    private int idPosition;
    private int marks;
    private int source;
    private String fault = "it is nested too deeply";

    BsonScanner(byte[] bson, byte[] idName) {
        this.bson = bson;
        this.idName = idName;
    }

    /** Why the value is not exactly one document, if it is not. Its ids do not matter here. */
    public static Optional<String> faultIn(byte[] value) {
        BsonScanner scanner = new BsonScanner(value, new byte[0]);
        try {
            scanner.scan();
            return Optional.empty();
        } catch (BadRecordException e) {
            return Optional.of(scanner.fault);
        }
    }

    void scan() {
        int end = document(0, bson.length, 1);
        if (end != bson.length) {
            throw malformed(end, "more follows the document");
        }
    }

    /** How many top-level elements have the id's name. */
    int idCount() {
        return idCount;
    }

    /** Where the type byte of the last such element is. */
    int idPosition() {
        return idPosition;
    }

    private int document(int start, int limit, int level) {
        if (level > Splicer.MAX_DEPTH) {
            throw BadRecordException.tooDeep(start);
        }
        int last = start + length(start, EMPTY_DOCUMENT_BYTES, limit - start) - 1;
        if (bson[last] != 0) {
            throw malformed(last, "a document does not end with a NUL");
        }
        int element = start + Integer.BYTES;
        while (element < last) {
            int value = name(element + 1, last);
            int end = value(element, value, last, level);
            if (level == 1) {
                note(element, value, end);
            }
            element = end;
        }
        return last + 1;
    }

    /** Gets where a checked top-level element and its value start, and where they end. */
    private void note(int element, int value, int end) {
        int nameLength = value - element - 2;
        if (nameLength == idName.length && Arrays.equals(bson, element + 1, value - 1, idName, 0, nameLength)) {
            idCount++;
            idPosition = element;
        }
        if (end - value > Debezium.UNAVAILABLE.length() && isUnavailable(bson[element], value, end)) {
            marks |= Shapes.UNAVAILABLE;
        }
        if (Member.mayBeKnown(bson, element + 1, value - 1)) {
            noteMember(element, value, end);
        } else {
            marks |= Shapes.OTHER_MEMBER;
        }
    }

    private void noteMember(int element, int value, int end) {
        byte type = bson[element];
        int text = value + Integer.BYTES;
        Member member = Member.named(bson, element + 1, value - 1);
        marks = Shapes.add(marks, member, type == DOCUMENT);
        switch (member) {
            case SOURCE -> source = type == DOCUMENT ? value : source;
            case OP -> marks |= type == STRING && Debezium.isOpCode(bson, text, end - 1) ? Shapes.OP_CODE : 0;
            case DELETED -> {
                boolean isTrue = type == STRING
                        ? Debezium.saysDeleted(bson, text, end - 1)
                        : type == BOOLEAN && bson[value] == 1;
                marks |= isTrue ? Shapes.DELETED : 0;
            }
            default -> {}
        }
    }

    private boolean isUnavailable(byte type, int value, int end) {
        return switch (type) {
            case DOCUMENT, ARRAY -> {
                // Debezium's has one element, so that ends where the document does.
                int element = value + Integer.BYTES;
                yield (bson[element] == STRING || bson[element] == BINARY)
                        ? isUnavailable(bson[element], name(element + 1, end), end - 1)
                        : type == ARRAY && hasUnavailableNumbers(element, end - 1);
            }
            case STRING -> Debezium.isUnavailable(bson, value + Integer.BYTES, end - 1);
            case BINARY -> Debezium.isUnavailable(bson, value + Integer.BYTES + 1, end);
            default -> false;
        };
    }

    private boolean hasUnavailableNumbers(int first, int last) {
        int element = first;
        for (int i = 0; i < Debezium.UNAVAILABLE.length(); i++) {
            if (bson[element] != INT && bson[element] != LONG) {
                return false;
            }
            int value = name(element + 1, last);
            if ((int) INT32.get(bson, value) != Debezium.UNAVAILABLE.charAt(i)) {
                return false;
            }
            element = value(element, value, last, 2);
        }
        return element == last;
    }

    /** The document's marks, once it has been scanned. */
    int marks() {
        boolean namesConnector =
                Shapes.mayBeChangeEvent(marks) && names(source).containsAll(List.of("connector", "version"));
        return namesConnector ? marks | Shapes.NAMES_CONNECTOR : marks;
    }

    /** The first few names in the checked document that starts here. */
    List<String> names(int start) {
        List<String> names = new ArrayList<>();
        int last = start + (int) INT32.get(bson, start) - 1;
        int element = start + Integer.BYTES;
        while (element < last && names.size() < MAX_NAMES) {
            int value = name(element + 1, last);
            names.add(new String(bson, element + 1, value - element - 2, StandardCharsets.UTF_8));
            element = value(element, value, last, 2);
        }
        return names;
    }

    private int value(int element, int at, int limit, int level) {
        return switch (bson[element]) {
            case NULL, UNDEFINED, MIN_KEY, MAX_KEY -> at;
            case BOOLEAN -> bool(at, limit);
            case INT -> fixed(at, Integer.BYTES, limit);
            case LONG, DOUBLE, DATE_TIME, TIMESTAMP -> fixed(at, Long.BYTES, limit);
            case OBJECT_ID -> fixed(at, ObjectId.BYTES, limit);
            case DECIMAL -> fixed(at, 2 * Long.BYTES, limit);
            case STRING, CODE, SYMBOL -> string(at, limit);
            case DOCUMENT, ARRAY -> document(at, limit, level + 1);
            case BINARY -> binary(at, limit);
            case REGEX -> name(name(at, limit), limit);
            case DB_POINTER -> fixed(string(at, limit), ObjectId.BYTES, limit);
            case CODE_WITH_SCOPE -> codeWithScope(at, limit, level);
            default -> throw malformed(element, "an element has an unknown type");
        };
    }

    /** Text up to a NUL. */
    private int name(int start, int limit) {
        int end = Utf8.skipAscii(bson, start, limit);
        return end < limit && bson[end] == 0 ? end + 1 : anyName(start, limit);
    }

    private int anyName(int start, int limit) {
        for (int at = start; at < limit; at++) {
            if (bson[at] == 0) {
                requireUtf8(start, at);
                return at + 1;
            }
        }
        throw malformed(start, "a name or pattern does not end within its document");
    }

    private int string(int at, int limit) {
        int text = at + Integer.BYTES;
        int last = text + length(at, 1, limit - text) - 1;
        if (bson[last] != 0) {
            throw malformed(last, "a string does not end with a NUL");
        }
        requireUtf8(text, last);
        return last + 1;
    }

    private int binary(int at, int limit) {
        int data = at + Integer.BYTES + 1;
        int length = length(at, 0, limit - data);
        if (bson[data - 1] == OLD_BINARY_SUBTYPE) {
            // It repeats its length inside.
            int inner = length - Integer.BYTES;
            length(data, inner, inner);
        }
        return data + length;
    }

    private int codeWithScope(int at, int limit, int level) {
        int end = at + length(at, Integer.BYTES, limit - at);
        if (document(string(at + Integer.BYTES, end), end, level + 1) != end) {
            throw malformed(at, "code with scope is shorter than its length");
        }
        return end;
    }

    private int bool(int at, int limit) {
        int end = fixed(at, 1, limit);
        if (bson[at] != 0 && bson[at] != 1) {
            throw malformed(at, "a boolean is neither 0 nor 1");
        }
        return end;
    }

    private int fixed(int at, int size, int limit) {
        if (size > limit - at) {
            throw malformed(at, "it is cut short");
        }
        return at + size;
    }

    private int length(int at, int min, int max) {
        fixed(at, Integer.BYTES, bson.length);
        int length = (int) INT32.get(bson, at);
        if (length < 0 || length < min || length > max) {
            throw malformed(at, "it is cut short, or a length is wrong");
        }
        return length;
    }

    private void requireUtf8(int from, int to) {
        if (!Utf8.isValid(bson, from, to)) {
            throw malformed(from, "a name or string is not UTF-8");
        }
    }

    private BadRecordException malformed(int at, String cause) {
        fault = cause;
        String cure = FormatGuess.BSON.adviceFor(bson, "Send one BSON document a record.");
        return new BadRecordException(
                Reason.MALFORMED,
                "The value is not valid BSON at byte %s of %s: %s. %s".formatted(at, bson.length, cause, cure));
    }
}
