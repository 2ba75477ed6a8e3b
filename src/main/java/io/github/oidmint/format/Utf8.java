package io.github.oidmint.format;

import io.github.oidmint.Internal;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Checks UTF-8 in place, as strictly as RFC 3629: no overlong forms, no surrogates and nothing past U+10FFFF. */
@Internal
public final class Utf8 {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101_0101_0101_0101L;

    private Utf8() {}

    /** Whether the bytes from {@code from} up to {@code to} are whole, valid characters. */
    public static boolean isValid(byte[] bytes, int from, int to) {
        int at = skipAscii(bytes, from, to);
        while (at < to) {
            int length = bytes[at] == 0 ? 1 : sequenceLength(bytes, at, to);
            if (length == 0) {
                return false;
            }
            at = skipAscii(bytes, at + length, to);
        }
        return true;
    }

    /** The position of the first byte that is NUL or not ASCII, or {@code to} if none is before that. */
    public static int skipAscii(byte[] bytes, int from, int to) {
        int at = from;
        // A word may reach past the text, which is cheaper than to finish each text byte by byte.
        while (at <= bytes.length - Long.BYTES) {
            long word = (long) WORD.get(bytes, at);
            // A NUL borrows, and so gets a high bit too. False ones come only above a true one.
            long stops = ((word - EACH_BYTE) | word) & (EACH_BYTE << 7);
            if (stops != 0) {
                return Math.min(to, at + (Long.numberOfTrailingZeros(stops) >>> 3));
            }
            at += Long.BYTES;
            if (at >= to) {
                return to;
            }
        }
        while (at < to && bytes[at] > 0) {
            at++;
        }
        return at;
    }

    /** The length of the non-ASCII character at {@code at}, or 0 if it is invalid or does not end by {@code to}. */
    public static int sequenceLength(byte[] bytes, int at, int to) {
        int lead = bytes[at] & 0xff;
        int length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
        if (lead < 0xc2 || lead > 0xf4 || to - at < length) {
            return 0;
        }
        int second = bytes[at + 1] & 0xff;
        int lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
        int highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
        if (second < lowest || second > highest) {
            return 0;
        }
        for (int i = 2; i < length; i++) {
            if ((bytes[at + i] & 0xc0) != 0x80) {
                return 0;
            }
        }
        return length;
    }

    /** Decodes a sequence that {@link #sequenceLength} has accepted. */
    public static int codePoint(byte[] bytes, int at, int length) {
        int codePoint = bytes[at] & (0x7f >> length);
        for (int i = 1; i < length; i++) {
            codePoint = codePoint << 6 | (bytes[at + i] & 0x3f);
        }
        return codePoint;
    }
}
