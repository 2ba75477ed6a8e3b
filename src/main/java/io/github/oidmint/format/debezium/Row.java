package io.github.oidmint.format.debezium;

import io.github.oidmint.format.Document;
import io.github.oidmint.format.OwnId;
import io.github.oidmint.format.logical.BsonBuffer;
import io.github.oidmint.id.ObjectId;
import org.bson.BsonType;
import org.jspecify.annotations.Nullable;

/** A row that is BSON already, with room for its id in the first element. */
final class Row implements Document {
    private final BsonBuffer bson;
    private final int idEnd;
    private final OwnId ownId;
    private final @Nullable BsonBuffer idColumn;

    /**
     * Takes the buffers over.
     *
     * @param idEnd where the first element ends
     * @param idColumn the element of a column with the id's name, if the table has one
     */
    Row(BsonBuffer bson, int idEnd, @Nullable BsonBuffer idColumn) {
        this.bson = bson;
        this.idEnd = idEnd;
        this.idColumn = idColumn;
        this.ownId = idColumn == null ? OwnId.ABSENT : ownId(idColumn, idEnd - ObjectId.BYTES - Integer.BYTES);
    }

    private static OwnId ownId(BsonBuffer element, int value) {
        byte[] bytes = element.array();
        int data = value + Integer.BYTES;
        return switch (BsonType.findByValue(bytes[0])) {
            case NULL -> OwnId.ABSENT;
            case STRING -> OwnId.ofText(bytes, data, element.size() - 1);
            case BINARY -> {
                if (bytes[data] == 0) {
                    yield OwnId.ofBytes(bytes, data + 1, element.size());
                }
                // The only other subtype that a column has is a UUID's.
                yield OwnId.isBinaryPlaceholder(bytes, data + 1, element.size()) ? OwnId.ABSENT : OwnId.OTHER;
            }
            default -> OwnId.OTHER;
        };
    }

    @Override
    public OwnId ownId() {
        return ownId;
    }

    @Override
    public byte[] withId(@Nullable ObjectId id) {
        if (id != null) {
            byte[] output = bson.toByteArray();
            id.writeBytes(output, idEnd - ObjectId.BYTES);
            return output;
        }
        BsonBuffer out = new BsonBuffer(bson.size());
        int document = out.startDocument();
        if (idColumn != null) {
            out.put(idColumn.array(), 0, idColumn.size());
        }
        out.put(bson.array(), idEnd, bson.size() - 1 - idEnd);
        out.endDocument(document);
        return out.toByteArray();
    }
}
