package io.github.oidmint.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.oidmint.Internal;
import io.github.oidmint.id.ObjectId;
import java.util.Arrays;

/** A new id as one kind of field holds it: the 24 hex digits or the twelve bytes, with fixed bytes around them. */
@Internal
public final class IdEncoding {
    private final byte[] template;
    private final int gap;
    private final boolean isHex;

    private IdEncoding(byte[] before, boolean isHex, byte[] after) {
        this.template = Arrays.copyOf(before, before.length + idBytes(isHex) + after.length);
        this.gap = before.length;
        this.isHex = isHex;
        System.arraycopy(after, 0, template, template.length - after.length, after.length);
    }

    /** The digits within UTF-8 text. */
    public static IdEncoding between(String before, String after) {
        return new IdEncoding(before.getBytes(UTF_8), true, after.getBytes(UTF_8));
    }

    /** The digits or the bytes, behind such things as a tag and a length. */
    public static IdEncoding behind(byte[] lead, boolean isHex) {
        return new IdEncoding(lead, isHex, new byte[0]);
    }

    public static int idBytes(boolean isHex) {
        return isHex ? ObjectId.HEX_DIGITS : ObjectId.BYTES;
    }

    int length() {
        return template.length;
    }

    /** Returns the position after it. */
    int write(ObjectId id, byte[] output, int at) {
        System.arraycopy(template, 0, output, at, template.length);
        if (isHex) {
            id.writeHex(output, at + gap);
        } else {
            id.writeBytes(output, at + gap);
        }
        return at + template.length;
    }
}
