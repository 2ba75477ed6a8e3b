package io.github.oidmint.format.bson;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.Splicer;
import io.github.oidmint.id.ObjectId;
import java.util.function.Supplier;
import org.apache.kafka.common.header.Headers;

/** Puts an ObjectId element after the document's length, or in the place of a null one. */
final class BsonSplicer implements Splicer {
    private final byte[] idName;

    /** The type, the name and its NUL: all of the id's element but the value, and so the length of a null one. */
    private final byte[] idHead;

    BsonSplicer(byte[] idName) {
        this.idName = idName;
        idHead = new byte[1 + idName.length + 1];
        idHead[0] = BsonScanner.OBJECT_ID;
        System.arraycopy(idName, 0, idHead, 1, idName.length);
    }

    @Override
    public byte[] addId(byte[] value, Headers headers, Supplier<ObjectId> ids) {
        BsonScanner scanner = new BsonScanner(value, idName);
        scanner.scan();
        if (scanner.idCount() > 1) {
            throw new BadRecordException(
                    Reason.BAD_ID, "The document has the id field more than once. Send it once, or not at all.");
        }
        if (scanner.idCount() == 0) {
            return replace(value, Integer.BYTES, Integer.BYTES, ids.get());
        }
        int id = scanner.idPosition();
        return value[id] == BsonScanner.NULL ? replace(value, id, id + idHead.length, ids.get()) : value;
    }

    private byte[] replace(byte[] value, int from, int to, ObjectId id) {
        int tail = value.length - to;
        byte[] output = new byte[from + idHead.length + ObjectId.BYTES + tail];
        System.arraycopy(value, 0, output, 0, from);
        System.arraycopy(idHead, 0, output, from, idHead.length);
        id.writeBytes(output, from + idHead.length);
        System.arraycopy(value, to, output, output.length - tail, tail);
        BsonScanner.INT32.set(output, 0, output.length);
        return output;
    }
}
