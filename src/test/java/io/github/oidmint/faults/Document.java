package io.github.oidmint.faults;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One input record. Its key is its number.
 *
 * @param reason why it must become a dead letter, or null if it must pass
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or hashed.
record Document(int number, byte[] value, @Nullable String reason) {
    static final int PARTITIONS = 6;

    /** The magic byte and the schema's id. */
    static final int FRAME_BYTES = 5;

    /** Where an output value has its id: after the frame and one byte of length. */
    static final int ID_OFFSET = FRAME_BYTES + 1;

    static final int ID_BYTES = 24;

    int partition() {
        return number % PARTITIONS;
    }

    byte[] key() {
        return ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
    }

    /** The number in a key, or -1. */
    static int numberIn(byte @Nullable [] key) {
        return key == null || key.length != Integer.BYTES
                ? -1
                : ByteBuffer.wrap(key).getInt();
    }

    /** Whatever an output value has in the place of the id; empty if it is too short. */
    static String idIn(byte @Nullable [] value) {
        return value == null || value.length < ID_OFFSET + ID_BYTES
                ? ""
                : new String(value, ID_OFFSET, ID_BYTES, US_ASCII);
    }
}
