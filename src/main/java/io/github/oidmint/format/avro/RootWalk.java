package io.github.oidmint.format.avro;

import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Checks a root record, and finds the place of its id. */
final class RootWalk {
    private final Shape beforeId;
    private final Shape rest;
    private final @Nullable Schema idType;
    private final int nullBranch;

    RootWalk(Schema record, String idField, Shape.Compiler shapes) {
        List<Schema.Field> fields = record.getFields();
        Schema.Field id = record.getField(idField);
        int split = id == null ? 0 : id.pos();
        beforeId = shapes.compile(fields.subList(0, split));
        rest = shapes.compile(fields.subList(split, fields.size()));
        idType = id == null ? null : id.schema();
        nullBranch = idType != null && idType.isUnion()
                ? idType.getTypes().stream().map(Schema::getType).toList().indexOf(Schema.Type.NULL)
                : -1;
    }

    /** The type with which the schema declares the id field, if it does. */
    @Nullable
    Schema idType() {
        return idType;
    }

    /** Walks from the first field to the end of the value, and leaves the reader where the id is or belongs. */
    void check(AvroReader in) {
        in.skip(beforeId, 1);
        int id = in.position();
        in.skip(rest, 1);
        in.requireEnd();
        in.seek(id);
    }

    /** Whether the id at the reader is absent or null. If so, the reader ends up after it. */
    boolean lacksId(AvroReader in) {
        if (idType == null || idType.getType() == Schema.Type.NULL) {
            return true;
        }
        return nullBranch >= 0 && in.readInt() == nullBranch;
    }
}
