package io.github.oidmint.cli.read;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** Plain JSON documents, encoded by an Avro schema. What the schema cannot hold is refused, never dropped. */
final class AvroFromJson implements Documents {
    private final JsonDocuments source;
    private final Schema root;
    private final Output output = new Output();
    private final BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(output, null);
    private final IdentityHashMap<Schema.Field, byte[]> defaults = new IdentityHashMap<>();

    /** Without this memory of the present document, unions within unions would be tried an exponential number of times. */
    private IdentityHashMap<JsonNode, Map<Schema, Misfit>> failedBranches = new IdentityHashMap<>();

    AvroFromJson(InputStream in, Schema root) {
        List<Schema> kinds = root.isUnion() ? root.getTypes() : List.of(root);
        this.source = new JsonDocuments(in, kinds.stream().allMatch(AvroFromJson::isObject));
        this.root = root;
    }

    private static boolean isObject(Schema schema) {
        return schema.getType() == Schema.Type.RECORD || schema.getType() == Schema.Type.MAP;
    }

    @Override
    public byte @Nullable [] next() throws IOException {
        byte[] json = source.next();
        if (json == null) {
            return null;
        }
        output.reset();
        if (!failedBranches.isEmpty()) {
            failedBranches = new IdentityHashMap<>();
        }
        try {
            write(JsonTree.parse(json), root);
        } catch (Misfit e) {
            throw new UnreadableException(e.sentence());
        } catch (JsonProcessingException e) {
            throw new UnreadableException("a name holds half of a surrogate pair, which is not text. Correct it.");
        }
        return output.toByteArray();
    }

    @Override
    public String place() {
        return source.place();
    }

    private void write(JsonNode value, Schema schema) throws IOException {
        switch (schema.getType()) {
            case RECORD -> record(value, schema);
            case ARRAY -> array(value, schema.getElementType());
            case MAP -> map(value, schema.getValueType());
            case UNION -> union(value, schema);
            default -> AvroScalars.write(value, schema, encoder);
        }
        if (output.size() > MAX_BYTES) {
            throw UnreadableException.tooLarge();
        }
    }

    private void record(JsonNode value, Schema schema) throws IOException {
        if (!value.isObject()) {
            throw Misfit.needs("an object", value);
        }
        for (Map.Entry<String, JsonNode> member : value.properties()) {
            if (schema.getField(member.getKey()) == null) {
                throw new Misfit("is not in the schema. Remove it, or add it to the schema").inField(member.getKey());
            }
        }
        for (Schema.Field field : schema.getFields()) {
            JsonNode member = value.get(field.name());
            try {
                if (member == null) {
                    absent(field);
                } else {
                    write(member, field.schema());
                }
            } catch (Misfit e) {
                throw e.inField(field.name());
            }
        }
    }

    private void absent(Schema.Field field) throws IOException {
        if (!field.hasDefaultValue() && !field.schema().isNullable()) {
            throw new Misfit("is missing. Add it, or give it a default in the schema");
        }
        output.write(defaults.computeIfAbsent(field, AvroFromJson::encodeDefault));
    }

    private static byte[] encodeDefault(Schema.Field field) {
        var bytes = new ByteArrayOutputStream();
        try {
            Object value = field.hasDefaultValue() ? GenericData.get().getDefaultValue(field) : null;
            new GenericDatumWriter<>(field.schema())
                    .write(value, EncoderFactory.get().directBinaryEncoder(bytes, null));
            return bytes.toByteArray();
        } catch (IOException | RuntimeException e) {
            throw new Misfit("is missing, and its default does not fit its type. Add it, or correct the schema");
        }
    }

    private void array(JsonNode value, Schema items) throws IOException {
        if (!value.isArray()) {
            throw Misfit.needs("an array", value);
        }
        encoder.setItemCount(value.size());
        for (int i = 0; i < value.size(); i++) {
            try {
                write(value.get(i), items);
            } catch (Misfit e) {
                throw e.inItem(i);
            }
        }
        encoder.writeArrayEnd();
    }

    private void map(JsonNode value, Schema values) throws IOException {
        if (!value.isObject()) {
            throw Misfit.needs("an object", value);
        }
        encoder.setItemCount(value.size());
        for (Map.Entry<String, JsonNode> member : value.properties()) {
            try {
                AvroScalars.writeText(member.getKey(), encoder);
                write(member.getValue(), values);
            } catch (Misfit e) {
                throw e.inMap();
            }
        }
        encoder.writeMapEnd();
    }

    private void union(JsonNode value, Schema union) throws IOException {
        UnionChoice choice = new UnionChoice(value, union);
        int start = output.size();
        for (UnionChoice.Candidate candidate : choice.candidates()) {
            Misfit misfit = failuresOf(candidate.value()).get(candidate.branch());
            if (misfit == null) {
                try {
                    encoder.writeIndex(candidate.index());
                    write(candidate.value(), candidate.branch());
                    return;
                } catch (Misfit e) {
                    output.truncate(start);
                    remember(candidate, e);
                    misfit = e;
                }
            }
            choice.failed(candidate, misfit);
        }
        throw choice.failure();
    }

    private Map<Schema, Misfit> failuresOf(JsonNode value) {
        return failedBranches.getOrDefault(value, Map.of());
    }

    private void remember(UnionChoice.Candidate candidate, Misfit misfit) {
        if (candidate.value().isContainerNode()) {
            failedBranches
                    .computeIfAbsent(candidate.value(), unused -> new IdentityHashMap<>(2))
                    .put(candidate.branch(), misfit);
        }
    }

    private static final class Output extends ByteArrayOutputStream {
        void truncate(int size) {
            count = size;
        }
    }
}
