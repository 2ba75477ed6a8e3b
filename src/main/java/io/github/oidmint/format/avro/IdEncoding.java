package io.github.oidmint.format.avro;

import io.github.oidmint.id.ObjectId;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryData;
import org.jspecify.annotations.Nullable;

/** The bytes of a new id in one type of field. */
final class IdEncoding {
    private final byte[] lead;
    private final boolean isHex;

    /** The numbers are what stands before the id itself: a union's index, a length, or both. */
    private IdEncoding(boolean isHex, int... numbers) {
        byte[] buffer = new byte[5 * numbers.length];
        int length = 0;
        for (int number : numbers) {
            length += BinaryData.encodeInt(number, buffer, length);
        }
        this.lead = Arrays.copyOf(buffer, length);
        this.isHex = isHex;
    }

    /** For a field declared with this type, or for the one that oidmint adds. Null if no new id fits there. */
    static @Nullable IdEncoding forField(@Nullable Schema declared) {
        if (declared == null) {
            return new IdEncoding(true, ObjectId.HEX_DIGITS);
        }
        List<Schema> branches = declared.isUnion() ? declared.getTypes() : List.of();
        int string = plainBranch(branches, Schema.Type.STRING);
        if (string >= 0) {
            return new IdEncoding(true, string, ObjectId.HEX_DIGITS);
        }
        int fixed = plainBranch(branches, Schema.Type.FIXED);
        if (fixed >= 0) {
            return new IdEncoding(false, fixed);
        }
        int bytes = plainBranch(branches, Schema.Type.BYTES);
        return bytes >= 0 ? new IdEncoding(false, bytes, ObjectId.BYTES) : null;
    }

    int length() {
        return lead.length + (isHex ? ObjectId.HEX_DIGITS : ObjectId.BYTES);
    }

    void write(ObjectId id, byte[] output, int offset) {
        System.arraycopy(lead, 0, output, offset, lead.length);
        if (isHex) {
            id.writeHex(output, offset + lead.length);
        } else {
            id.writeBytes(output, offset + lead.length);
        }
    }

    /** Readers would take an id in a branch with a logical type for a UUID, a decimal or a duration. */
    private static int plainBranch(List<Schema> branches, Schema.Type type) {
        for (int i = 0; i < branches.size(); i++) {
            Schema branch = branches.get(i);
            if (branch.getType() == type
                    && branch.getProp("logicalType") == null
                    && (type != Schema.Type.FIXED || branch.getFixedSize() == ObjectId.BYTES)) {
                return i;
            }
        }
        return -1;
    }
}
