package io.github.oidmint.format.avro;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.Splicer;
import io.github.oidmint.id.ObjectId;
import io.github.oidmint.registry.RegistrySchema;
import io.github.oidmint.registry.SchemaRegistry;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Copies the datum with the id in its place, behind the prefix of the derived schema. */
final class AvroSplicer implements Splicer {
    private final SchemaRegistry registry;
    private final String idField;
    private final String outputTopic;
    private final PreparedSchemas<Roots<Plan>> plans;

    AvroSplicer(SchemaRegistry registry, Target target) {
        if (!target.idField().matches("[A-Za-z_][A-Za-z0-9_]*")) {
            throw new IllegalArgumentException("Avro does not allow the id field's name. "
                    + "Use only A-Z, a-z, 0-9 and _, and do not start with a digit.");
        }
        if (target.outputTopic() == null) {
            throw new IllegalArgumentException(
                    "Avro output needs the name of the output topic, to register its schemas. Set the output topic.");
        }
        this.registry = registry;
        this.idField = target.idField();
        this.outputTopic = target.outputTopic();
        this.plans = new PreparedSchemas<>(registry, target.inputTopic(), this::prepare);
    }

    @Override
    public byte[] addId(byte[] value, Headers headers, Supplier<ObjectId> ids) {
        Roots<Plan> roots = plans.get(Framing.schemaId(value, headers));
        int payload = Framing.payloadOffset(value, headers);
        AvroReader in = new AvroReader(value, payload);
        Plan plan = roots.select(in);
        plan.walk.check(in);
        int from = in.position();
        if (!plan.walk.lacksId(in)) {
            return copyWithGap(value, payload, from, from, 0, plan.outputSchemaId());
        }
        IdEncoding id = plan.id;
        if (id == null) {
            throw new BadRecordException(
                    Reason.BAD_ID,
                    "The id field is null, and its type cannot hold an ObjectId. "
                            + "Give it a string branch, or take it out of the schema.");
        }
        byte[] output = copyWithGap(value, payload, from, in.position(), id.length(), plan.outputSchemaId());
        id.write(ids.get(), output, Framing.PLAIN_BYTES + from - payload);
        return output;
    }

    @Override
    public boolean outdates(String headerName) {
        return headerName.equals(Framing.HEADER);
    }

    private Roots<Plan> prepare(WriterSchema writer) {
        Shape.Compiler shapes = new Shape.Compiler();
        RegistrySchema derived = writer.derive(idField);
        return new Roots<>(writer.schema(), record -> new Plan(record, shapes, derived));
    }

    /** Copies the payload behind a new prefix, with a gap in the place of the bytes {@code from} up to {@code to}. */
    private static byte[] copyWithGap(byte[] value, int payload, int from, int to, int gap, int schemaId) {
        int head = from - payload;
        int tail = value.length - to;
        byte[] output = new byte[Framing.PLAIN_BYTES + head + gap + tail];
        Framing.write(output, schemaId);
        System.arraycopy(value, payload, output, Framing.PLAIN_BYTES, head);
        System.arraycopy(value, to, output, output.length - tail, tail);
        return output;
    }

    /** How the documents of one root record are spliced. */
    private final class Plan {
        private final RootWalk walk;
        private final @Nullable IdEncoding id;
        private final String recordName;
        private final RegistrySchema derived;
        private volatile @Nullable Integer registeredId;

        Plan(Schema record, Shape.Compiler shapes, RegistrySchema derived) {
            this.walk = new RootWalk(record, idField, shapes);
            this.id = IdEncoding.forField(walk.idType());
            this.recordName = record.getFullName();
            this.derived = derived;
        }

        /**
         * Registers only for a document that passes, so that garbage which happens to name somebody's schema leaves
         * nothing in the output's subject. Threads that race here get the same id.
         */
        int outputSchemaId() {
            Integer schemaId = registeredId;
            if (schemaId == null) {
                schemaId = registry.register(registry.subjectFor(outputTopic, recordName), derived);
                registeredId = schemaId;
            }
            return schemaId;
        }
    }
}
