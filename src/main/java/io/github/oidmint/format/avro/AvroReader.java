package io.github.oidmint.format.avro;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Debezium;
import io.github.oidmint.format.FormatGuess;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.Shapes;
import io.github.oidmint.format.Splicer;

/**
 * A position in one Avro datum, and the walk that checks it. It accepts what Avro's own decoder does, but allocates
 * nothing, and its work is bounded by the bytes that are there, whatever lengths they declare.
 */
final class AvroReader {
    private static final int INT_BYTES = 5;
    private static final int LONG_BYTES = 10;

    private final byte[] bytes;
    private int position;
    private int emptyValuesLeft = BinaryLayout.MAX_EMPTY_VALUES;
    private int marks;
    private boolean seeksNul;

    AvroReader(byte[] bytes, int position) {
        this.bytes = bytes;
        this.position = position;
    }

    byte[] bytes() {
        return bytes;
    }

    int position() {
        return position;
    }

    void seek(int position) {
        this.position = position;
    }

    /** The {@link Shapes} marks of the values that it has stepped over. */
    int marks() {
        return marks;
    }

    /** From now on, reads the keys of maps for {@link Shapes#NUL_IN_NAME}. */
    void seekNulInKeys() {
        seeksNul = true;
    }

    /** Steps over one value, which is at {@code level} if it is a record, an array or a map. */
    void skip(BinaryLayout layout, int level) {
        switch (layout.kind) {
            case EMPTY -> {}
            case FIXED -> take(layout.size);
            case INT -> readVarint(INT_BYTES);
            case LONG -> readVarint(LONG_BYTES);
            case BYTES -> skipBytes();
            case ENUM -> readIndex(layout.size);
            case UNION -> skip(layout.parts[readIndex(layout.parts.length)], level);
            case ARRAY -> skipItems(layout.parts[0], false, enter(level));
            case MAP -> skipItems(layout.parts[0], true, enter(level));
            case RECORD -> skipFields(layout.parts, enter(level));
            case DELETED_TEXT ->
                marks |= Debezium.saysDeleted(bytes, take(readLength()), position) ? Shapes.DELETED : 0;
            case DELETED_FLAG -> marks |= bytes[take(1)] == 1 ? Shapes.DELETED : 0;
        }
    }

    void requireEnd() {
        if (position != bytes.length) {
            throw malformed("more follows the datum");
        }
    }

    /** Opens a record, array or map at this level, and returns the level of what it holds. */
    int enter(int level) {
        if (level > Splicer.MAX_DEPTH) {
            throw BadRecordException.tooDeep(position);
        }
        return level + 1;
    }

    int readInt() {
        int zigzag = (int) readVarint(INT_BYTES);
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    long readLong() {
        long zigzag = readVarint(LONG_BYTES);
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    int readIndex(int choices) {
        int index = readInt();
        if (index < 0 || index >= choices) {
            throw malformed("a union or enum index is out of range");
        }
        return index;
    }

    /** The length of a string or bytes value, all of which is there. */
    int readLength() {
        long length = readLong();
        if (length < 0 || length > bytes.length - position) {
            throw malformed(length < 0 ? "a length is negative" : "it is cut short, or a length is too great");
        }
        return (int) length;
    }

    /** The number of items in the next block of an array or map; 0 at its end. */
    long readBlockCount() {
        long count = readLong();
        // A negative count is followed by the block's size in bytes, which decoders do not rely on.
        if (count < 0 && (count == Long.MIN_VALUE || readLong() < 0)) {
            throw malformed("a block's count or size is out of range");
        }
        return Math.abs(count);
    }

    /** Steps over so many bytes, and returns where they start. */
    int take(int length) {
        if (length > bytes.length - position) {
            throw malformed("it is cut short");
        }
        position += length;
        return position - length;
    }

    private void skipBytes() {
        // A length below 64 takes one byte, which holds it doubled.
        int doubled = position < bytes.length ? bytes[position] : -1;
        if ((doubled & 0x81) == 0 && doubled >> 1 < bytes.length - position) {
            int from = position + 1;
            position = from + (doubled >> 1);
            // In Avro, every form of Debezium's placeholder is that short.
            if (Debezium.isUnavailable(bytes, from, position)) {
                marks |= Shapes.UNAVAILABLE;
            }
        } else {
            take(readLength());
        }
    }

    private void skipKey() {
        for (int at = take(readLength()); seeksNul && at < position; at++) {
            marks |= bytes[at] == 0 ? Shapes.NUL_IN_NAME : 0;
        }
    }

    /** Whether the next items are the characters of Debezium's unavailable value as numbers. Leaves the position as it is. */
    private boolean hasUnavailableNumbers(BinaryLayout item) {
        int start = position;
        boolean matches = true;
        for (int i = 0; matches && i < Debezium.UNAVAILABLE.length(); i++) {
            BinaryLayout.Kind kind =
                    (item.kind == BinaryLayout.Kind.UNION ? item.parts[readIndex(item.parts.length)] : item).kind;
            matches = (kind == BinaryLayout.Kind.INT || kind == BinaryLayout.Kind.LONG)
                    && (kind == BinaryLayout.Kind.INT ? readInt() : readLong()) == Debezium.UNAVAILABLE.charAt(i);
        }
        position = start;
        return matches;
    }

    private void skipFields(BinaryLayout[] fields, int level) {
        for (BinaryLayout field : fields) {
            // Spares the commonest kind the recursion, which the compiler cannot inline.
            if (field.kind == BinaryLayout.Kind.BYTES) {
                skipBytes();
            } else {
                skip(field, level);
            }
        }
    }

    private void skipItems(BinaryLayout item, boolean keyed, int level) {
        for (long count = readBlockCount(); count != 0; count = readBlockCount()) {
            if (item.kind == BinaryLayout.Kind.EMPTY && !keyed) {
                countEmptyItems(count, item.size);
                continue;
            }
            if (count > bytes.length - position) {
                throw malformed("it is cut short, or an item count is too great");
            }
            if (count == Debezium.UNAVAILABLE.length() && !keyed && hasUnavailableNumbers(item)) {
                marks |= Shapes.UNAVAILABLE;
            }
            for (int left = (int) count; left > 0; left--) {
                if (keyed) {
                    skipKey();
                }
                skip(item, level);
            }
        }
    }

    private void countEmptyItems(long count, int valuesEach) {
        if (count > emptyValuesLeft / valuesEach) {
            throw malformed(
                    "its arrays declare more than " + BinaryLayout.MAX_EMPTY_VALUES + " values that take no bytes");
        }
        emptyValuesLeft -= (int) count * valuesEach;
    }

    private long readVarint(int maxBytes) {
        // Most are one byte: indexes, counts, and the lengths of short strings.
        if (position < bytes.length && bytes[position] >= 0) {
            return bytes[position++];
        }
        return readLongerVarint(maxBytes);
    }

    private long readLongerVarint(int maxBytes) {
        long value = 0;
        for (int i = 0; i < maxBytes; i++) {
            byte next = bytes[take(1)];
            value |= (next & 0x7fL) << (7 * i);
            if (next >= 0) {
                return value;
            }
        }
        throw malformed("a number has too many bytes");
    }

    private BadRecordException malformed(String cause) {
        String cure =
                FormatGuess.AVRO.adviceFor(bytes, "Check that the producer writes with the schema that it names.");
        return new BadRecordException(
                Reason.MALFORMED,
                "The value does not fit its Avro schema at byte %s of %s: %s. %s"
                        .formatted(position, bytes.length, cause, cure));
    }
}
