package io.github.oidmint.format.avro;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Finds a repeated key in one Avro map. It keeps eight bytes a key, a hash above a position: the millions of keys that
 * fit into one document would fill a small heap as a set of objects.
 */
final class MapKeys {
    private final byte[] bytes;

    /** Random, so that no document can be made of keys that all collide. */
    private final long multiplier = ThreadLocalRandom.current().nextLong() | 1;

    private long[] entries = new long[8];
    private int size;

    MapKeys(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Notes the key whose length starts at this position. */
    void add(int position) {
        if (size == entries.length) {
            entries = Arrays.copyOf(entries, size + size / 2);
        }
        long hash = multiplier;
        for (ByteBuffer key = key(position); key.hasRemaining(); ) {
            hash = (Long.rotateLeft(hash, 29) ^ key.get()) * multiplier;
        }
        entries[size++] = (hash & 0xffff_ffff_0000_0000L) | position;
    }

    boolean hasDuplicate() {
        Arrays.sort(entries, 0, size);
        for (int i = 1; i < size; i++) {
            for (int j = i - 1; j >= 0 && entries[j] >> Integer.SIZE == entries[i] >> Integer.SIZE; j--) {
                if (key((int) entries[i]).equals(key((int) entries[j]))) {
                    return true;
                }
            }
        }
        return false;
    }

    private ByteBuffer key(int position) {
        AvroReader in = new AvroReader(bytes, position);
        int length = in.readLength();
        return ByteBuffer.wrap(bytes, in.position(), length);
    }
}
