package io.github.oidmint.format.avro;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Debezium;
import io.github.oidmint.format.Document;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.Splicer;
import io.github.oidmint.format.confluent.FramedSplicer;
import io.github.oidmint.format.confluent.UnusableSchemaException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The records that a document can be: the schema itself, or the branches of a union. */
final class Roots implements FramedSplicer.Payloads {
    private static final String CURE = ", which has no place for an id. Send records.";

    /** What becomes of the datums of one record. */
    interface Root {
        /** The datum begins at {@code start}, and the reader stands at its first field. */
        Document check(AvroReader in, int start);
    }

    private final boolean isUnion;
    private final List<Schema> branches;
    private final List<@Nullable Root> prepared = new ArrayList<>();

    Roots(Schema schema, Splicer.Target target, Function<RootWalk, Root> prepare) {
        isUnion = schema.isUnion();
        branches = isUnion ? schema.getTypes() : List.of(schema);
        if (branches.stream().noneMatch(Roots::isRecord)) {
            throw new UnusableSchemaException(
                    Reason.NOT_A_DOCUMENT, "is a top-level " + schema.getType().getName() + CURE);
        }
        Shape.Compiler shapes = new Shape.Compiler();
        for (Schema branch : branches) {
            if (isRecord(branch)) {
                Debezium.inspectSchema(name -> branch.getField(name) != null, target.warnings());
            }
            prepared.add(isRecord(branch) ? prepare.apply(new RootWalk(branch, target.idField(), shapes)) : null);
        }
    }

    @Override
    public Document check(byte[] value, int start) {
        AvroReader in = new AvroReader(value, start);
        int index = isUnion ? in.readIndex(branches.size()) : 0;
        Root root = prepared.get(index);
        if (root == null) {
            throw new BadRecordException(
                    Reason.NOT_A_DOCUMENT,
                    "The value is a top-level " + branches.get(index).getType().getName() + CURE);
        }
        return root.check(in, start);
    }

    private static boolean isRecord(Schema schema) {
        return schema.getType() == Schema.Type.RECORD;
    }
}
