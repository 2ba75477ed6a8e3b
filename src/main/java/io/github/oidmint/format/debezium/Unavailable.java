package io.github.oidmint.format.debezium;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.oidmint.format.Debezium;
import io.github.oidmint.format.json.CanonicalStrings;
import io.github.oidmint.format.logical.LogicalType;
import java.util.Arrays;
import java.util.stream.Stream;

/** How Debezium marks a large value that an update left unchanged, and that the database's log therefore lacks. */
final class Unavailable {
    private static final byte[][] MARKS = marks();
    private static final int SHORTEST =
            Stream.of(MARKS).mapToInt(mark -> mark.length).min().orElseThrow();

    private Unavailable() {}

    /** As JSON: for text, bytes, arrays of either, of integers and of UUIDs, and for an hstore as a map and as text. */
    private static byte[][] marks() {
        String text = CanonicalStrings.quoted(Debezium.UNAVAILABLE);
        String binary = CanonicalStrings.quoted(Debezium.UNAVAILABLE_BASE64);
        return Stream.of(
                        text,
                        binary,
                        "[" + text + "]",
                        "[" + binary + "]",
                        Arrays.toString(Debezium.UNAVAILABLE.getBytes(US_ASCII)).replace(" ", ""),
                        "[\"" + Debezium.UNAVAILABLE_UUID + "\"]",
                        Debezium.UNAVAILABLE_HSTORE,
                        CanonicalStrings.quoted(Debezium.UNAVAILABLE_HSTORE))
                .map(mark -> mark.getBytes(US_ASCII))
                .toArray(byte[][]::new);
    }

    /** Whether the checked JSON value at this position is a mark. */
    static boolean isMarked(byte[] json, int from) {
        if (json.length - from >= SHORTEST && (json[from] == '"' || json[from] == '[' || json[from] == '{')) {
            for (byte[] mark : MARKS) {
                if (spells(json, from, mark)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** A mark is a whole value, so what starts with it is equal to it. Space between tokens does not count. */
    private static boolean spells(byte[] json, int from, byte[] mark) {
        int at = from;
        boolean inString = false;
        for (int i = 0; i < mark.length; i++) {
            while (!inString && json[at] >= 0 && json[at] <= ' ') {
                at++;
            }
            if (json[at++] != mark[i]) {
                return false;
            }
            inString ^= mark[i] == '"' && (i == 0 || mark[i - 1] != '\\');
        }
        return true;
    }

    /** Whether this is an array, a vector or a shape that has no mark, and arrives as null when it is unchanged. */
    static boolean arrivesAsNull(ConnectType type) {
        if (type.kind != ConnectType.Kind.ARRAY) {
            return type.name.equals("io.debezium.data.SparseDoubleVector")
                    || type.name.equals("io.debezium.data.geometry.Geometry")
                    || type.name.equals("io.debezium.data.geometry.Geography");
        }
        ConnectType item = type.item();
        boolean hasMark = switch (item.kind) {
            case STRING, BYTES, INT32, INT64 ->
                item.name.isEmpty()
                        || item.logical == LogicalType.JSON
                        || item.logical == LogicalType.UUID
                        || item.logical == LogicalType.DATE;
            default -> false;
        };
        return !hasMark;
    }
}
