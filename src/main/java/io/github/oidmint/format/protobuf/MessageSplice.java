package io.github.oidmint.format.protobuf;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Document;
import io.github.oidmint.format.IdEncoding;
import io.github.oidmint.format.OwnId;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.Shapes;
import io.github.oidmint.format.Splice;
import io.github.oidmint.format.confluent.Framing;
import io.github.oidmint.format.confluent.OutputSchema;
import io.github.oidmint.format.protobuf.IdField.Kind;
import io.github.oidmint.id.ObjectId;
import org.jspecify.annotations.Nullable;

/**
 * Copies the values of one message type with the id behind them, and the prefix of the derived schema in front.
 *
 * @param refusal thrown for a valid value if the type cannot gain the field; not for garbage, which must not stop the
 *     application
 */
record MessageSplice(
        IdField field,
        MessageShape shape,
        Shapes shapes,
        OutputSchema output,
        @Nullable RuntimeException refusal) {
    private static final int NONE = -1;

    /** Walks the top level from where the reader stands. The message indexes are in the value, or in its header. */
    Document check(byte[] indexes, int indexesFrom, int indexesTo, byte[] value, WireReader in) {
        int start = in.position();
        int marks = shape.schemaMarks();
        int idTag = NONE;
        int idFrom = NONE;
        int idTo = NONE;
        boolean isDisplaced = false;
        boolean hasUnknownField = false;
        while (in.hasMore()) {
            int at = in.position();
            int tag = in.tag();
            int number = WireReader.number(tag);
            if (number != field.number) {
                marks |= shape.skipValue(tag, value, in);
                isDisplaced |= field.isDisplacedBy(number);
            } else if (WireReader.wireType(tag) == WireReader.LENGTH_DELIMITED) {
                idTag = at;
                idFrom = in.skipDelimited();
                idTo = in.position();
                isDisplaced = false;
                hasUnknownField |= field.kind == Kind.ADDED && ObjectId.readHex(value, idFrom, idTo) == null;
            } else {
                int content = in.position();
                in.skipValue(tag, 1);
                // To a decoder, a string in another wire type is an unknown field.
                hasUnknownField |= field.kind == Kind.ADDED;
                if (field.kind == Kind.UNFIT) {
                    idTag = at;
                    idFrom = content;
                    idTo = in.position();
                    isDisplaced = false;
                }
            }
        }
        shapes.require(marks);
        if (refusal != null) {
            throw refusal;
        }
        if (hasUnknownField) {
            throw badId("The message has a field " + field.number + " that its schema lacks, which the id would hide. "
                    + "Produce it with the schema that has the field, or choose another --id-number.");
        }
        OwnId own = idFrom == NONE || isDisplaced ? OwnId.ABSENT : ownId(value, idFrom, idTo);
        boolean isAbsent = own.kind() == OwnId.Kind.ABSENT;
        if (isAbsent && (isDisplaced || !field.holdsObjectIds())) {
            throw badId(
                    isDisplaced
                            ? "Another field of the id's oneof is set, and the id would clear it. Move the id out of the oneof."
                            : "The id field is not set, or empty, and its type cannot hold an ObjectId. Make it one string, or take it out of the schema.");
        }
        // An empty field is as good as none, so the id goes last, where it wins.
        // Any other is replaced with its tag and length.
        return idFrom == idTo
                ? new Checked(indexes, indexesFrom, indexesTo, value, start, value.length, value.length, own)
                : new Checked(indexes, indexesFrom, indexesTo, value, start, idTag, idTo, own);
    }

    private OwnId ownId(byte[] value, int from, int to) {
        // Most encoders do not write an empty field, so one that is written means no more.
        if (from == to) {
            return OwnId.ABSENT;
        }
        return switch (field.kind) {
            case ADDED, STRING -> OwnId.ofText(value, from, to);
            case BYTES -> OwnId.ofBytes(value, from, to);
            case TIME_ONLY -> throw OwnId.timeOnly();
            case UNFIT -> OwnId.OTHER;
        };
    }

    private static BadRecordException badId(String message) {
        return new BadRecordException(Reason.BAD_ID, message);
    }

    private final class Checked extends Splice {
        private final byte[] indexes;
        private final int indexesFrom;
        private final int indexBytes;
        private final int start;

        Checked(byte[] indexes, int indexesFrom, int indexesTo, byte[] value, int start, int from, int to, OwnId own) {
            super(value, from, to, own);
            this.indexes = indexes;
            this.indexesFrom = indexesFrom;
            this.indexBytes = indexesTo - indexesFrom;
            this.start = start;
        }

        @Override
        protected IdEncoding encoding() {
            return field.whole;
        }

        @Override
        public byte[] withId(@Nullable ObjectId id) {
            byte[] written = output.newValue(indexBytes + value.length - start + growth(id));
            System.arraycopy(indexes, indexesFrom, written, Framing.PLAIN_BYTES, indexBytes);
            copy(start, value.length, id, written, Framing.PLAIN_BYTES + indexBytes);
            return written;
        }
    }
}
