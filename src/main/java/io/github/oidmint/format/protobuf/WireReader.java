package io.github.oidmint.format.protobuf;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.Splicer;

/** Steps over fields by their tags and lengths. It allocates nothing from what the bytes declare. */
final class WireReader {
    static final int MAX_FIELD_NUMBER = (1 << 29) - 1;
    static final int LENGTH_DELIMITED = 2;

    private static final int VARINT = 0;
    private static final int EIGHT_BYTES = 1;
    private static final int START_GROUP = 3;
    private static final int END_GROUP = 4;
    private static final int FOUR_BYTES = 5;

    private final byte[] bytes;
    private int position;

    WireReader(byte[] bytes, int position) {
        this.bytes = bytes;
        this.position = position;
    }

    static int number(int tag) {
        return tag >>> 3;
    }

    static int wireType(int tag) {
        return tag & 7;
    }

    int position() {
        return position;
    }

    boolean hasMore() {
        return position < bytes.length;
    }

    /** A message index, or their count. Unlike a field's varints, these are zigzag. */
    long index() {
        long zigzag = varint();
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    int tag() {
        int at = position;
        long tag = varint();
        if (tag >>> 3 == 0 || tag >>> 3 > MAX_FIELD_NUMBER) {
            throw malformed("has a field number that is 0 or too high", at);
        }
        return (int) tag;
    }

    /** Steps over a length and that many bytes, and returns where those start. */
    int skipDelimited() {
        int at = position;
        long length = varint();
        int from = position;
        skipBytes(length, at);
        return from;
    }

    /** Steps over the value that follows a tag, in a message or group at this level. */
    void skipValue(int tag, int level) {
        switch (wireType(tag)) {
            case VARINT -> varint();
            case LENGTH_DELIMITED -> skipDelimited();
            case EIGHT_BYTES -> skipBytes(Long.BYTES, position);
            case FOUR_BYTES -> skipBytes(Integer.BYTES, position);
            case START_GROUP -> skipGroup(number(tag), level + 1);
            case END_GROUP -> throw malformed("ends a group that is not open", position - 1);
            default -> throw malformed("has a tag of no known wire type", position - 1);
        }
    }

    private void skipGroup(int number, int level) {
        if (level > Splicer.MAX_DEPTH) {
            throw BadRecordException.tooDeep(position - 1);
        }
        for (int tag = tag(); tag != (number << 3 | END_GROUP); tag = tag()) {
            skipValue(tag, level);
        }
    }

    private void skipBytes(long count, int at) {
        if (count < 0 || count > bytes.length - position) {
            throw malformed("is cut short: more bytes are needed than follow", at);
        }
        position += (int) count;
    }

    /** Most tags and lengths take one byte. This is small enough to be inlined wherever it is called. */
    private long varint() {
        if (position < bytes.length && bytes[position] >= 0) {
            return bytes[position++];
        }
        return longerVarint();
    }

    private long longerVarint() {
        int at = position;
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            if (at == bytes.length) {
                throw malformed("is cut short", at);
            }
            byte next = bytes[at++];
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                position = at;
                return value;
            }
        }
        throw malformed("has a varint of more than ten bytes", position);
    }

    static BadRecordException noMessage(int indexesAt) {
        return malformed("has message indexes that name no message of its schema", indexesAt);
    }

    private static BadRecordException malformed(String fault, int at) {
        return new BadRecordException(
                Reason.MALFORMED,
                "The Protobuf %s, at byte %s. Produce it with a Schema Registry Protobuf serializer."
                        .formatted(fault, at));
    }
}
