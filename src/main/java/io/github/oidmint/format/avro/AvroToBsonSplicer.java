package io.github.oidmint.format.avro;

import io.github.oidmint.format.Splicer;
import io.github.oidmint.format.bson.BsonNames;
import io.github.oidmint.id.ObjectId;
import io.github.oidmint.registry.SchemaRegistry;
import java.util.List;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.apache.kafka.common.header.Headers;
import org.bson.BsonType;

/** Checks the datum with the same walk as a splice, then writes it out as BSON, with a real ObjectId. */
final class AvroToBsonSplicer implements Splicer {
    private static final int NO_NEW_ID = -1;

    private final String idField;
    private final byte[] idName;
    private final PreparedSchemas<Roots<Plan>> plans;

    AvroToBsonSplicer(SchemaRegistry registry, Target target) {
        idField = target.idField();
        idName = BsonNames.idField(idField);
        plans = new PreparedSchemas<>(registry, target.inputTopic(), this::prepare);
    }

    @Override
    public byte[] addId(byte[] value, Headers headers, Supplier<ObjectId> ids) {
        Roots<Plan> roots = plans.get(Framing.schemaId(value, headers));
        AvroReader in = new AvroReader(value, Framing.payloadOffset(value, headers));
        Plan plan = roots.select(in);
        int firstField = in.position();
        plan.walk().check(in);
        in.seek(firstField);

        BsonBuffer out = new BsonBuffer(value.length);
        int document = out.startDocument();
        plan.beforeId().forEach(field -> field.write(in, out, 2));
        int id = writeId(plan, in, out);
        plan.afterId().forEach(field -> field.write(in, out, 2));
        out.endDocument(document);

        byte[] output = out.toByteArray();
        if (id != NO_NEW_ID) {
            ids.get().writeBytes(output, id);
        }
        return output;
    }

    @Override
    public boolean outdates(String headerName) {
        return headerName.equals(Framing.HEADER);
    }

    /** Converts an id that is set. Otherwise leaves room for a new one, and returns where. */
    private int writeId(Plan plan, AvroReader in, BsonBuffer out) {
        int start = in.position();
        if (plan.walk().lacksId(in)) {
            out.setType(out.startElement(idName, 0, idName.length), BsonType.OBJECT_ID);
            return out.reserve(ObjectId.BYTES);
        }
        in.seek(start);
        plan.declaredId().forEach(field -> field.write(in, out, 2));
        return NO_NEW_ID;
    }

    private Roots<Plan> prepare(WriterSchema writer) {
        if (writer.encryptsFields()) {
            throw UnusableSchemaException.unsupported("has rules that encrypt fields. BSON has no schema to carry "
                    + "them, so no consumer would decrypt those fields. Keep the output in Avro.");
        }
        Shape.Compiler shapes = new Shape.Compiler();
        BsonConversions conversions = new BsonConversions();
        return new Roots<>(writer.schema(), record -> {
            List<BsonConversions.Field> fields = conversions.fields(record);
            Schema.Field id = record.getField(idField);
            int from = id == null ? 0 : id.pos();
            int to = id == null ? 0 : from + 1;
            return new Plan(
                    new RootWalk(record, idField, shapes),
                    fields.subList(0, from),
                    fields.subList(from, to),
                    fields.subList(to, fields.size()));
        });
    }

    private record Plan(
            RootWalk walk,
            List<BsonConversions.Field> beforeId,
            List<BsonConversions.Field> declaredId,
            List<BsonConversions.Field> afterId) {}
}
