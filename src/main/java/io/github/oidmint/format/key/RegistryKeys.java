package io.github.oidmint.format.key;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.avro.WriterSchema;
import io.github.oidmint.format.confluent.Framing;
import io.github.oidmint.format.confluent.InputSchema;
import io.github.oidmint.format.confluent.KeyFraming;
import io.github.oidmint.format.confluent.PreparedSchemas;
import io.github.oidmint.format.confluent.SchemaTrees;
import io.github.oidmint.format.confluent.UnusableSchemaException;
import io.github.oidmint.registry.RegistrySchema;
import io.github.oidmint.registry.SchemaId;
import io.github.oidmint.registry.SchemaRegistry;
import java.util.Arrays;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** A key's value is the datum behind a registry's prefix, whichever schema that names. */
final class RegistryKeys implements KeyReader {
    /** Avro's and Protobuf's models take up to about half of this for each character of a schema. */
    private static final int BYTES_PER_CHAR = 64;

    private final String label;
    private final SchemaRegistry registry;
    private final boolean typeNames;
    private final PreparedSchemas<Prepared> schemas;

    /** Reads the keys of one schema. The prefix is at the start of the header, if there is one, or else of the key. */
    private interface Data {
        byte[] valueOf(byte[] key, byte @Nullable [] header);
    }

    /** Gives the {@link KeyShape} of one schema's keys, from the key or the header that starts with the prefix. */
    private interface Shape {
        String of(byte[] prefix);
    }

    private record Prepared(Data data, Shape shape, long heapBytes) implements PreparedSchemas.Prepared {}

    /** The topic is empty if it is not known. */
    RegistryKeys(String label, SchemaRegistry registry, String topic, boolean typeNames) {
        this.label = label;
        this.registry = registry;
        this.typeNames = typeNames;
        this.schemas =
                PreparedSchemas.ofAnyType(registry, topic.isEmpty() ? null : KeyFraming.subject(topic), this::prepare);
    }

    @Override
    public byte[] valueOf(byte @Nullable [] key, Headers headers) {
        byte[] bytes = BytesKeys.require(key);
        return schemaOf(bytes, headers).data().valueOf(bytes, KeyFraming.header(headers));
    }

    /** With type names, a topic has keys of several types, and so no one shape. */
    @Override
    public Key read(byte @Nullable [] key, Headers headers) {
        byte[] bytes = BytesKeys.require(key);
        byte[] header = KeyFraming.header(headers);
        Prepared schema = schemaOf(bytes, headers);
        byte[] value = schema.data().valueOf(bytes, header);
        return new Key(value, typeNames ? KeyShape.UNKNOWN : schema.shape().of(header == null ? bytes : header));
    }

    private Prepared schemaOf(byte[] key, Headers headers) {
        SchemaId id = KeyFraming.schemaId(key, headers);
        if (id == null) {
            throw new BadRecordException(
                    Reason.MALFORMED,
                    "The key does not name its schema, in a prefix or in the header " + KeyFraming.HEADER
                            + ". Produce it with a Schema Registry serializer.");
        }
        try {
            return schemas.get(id);
        } catch (BadRecordException e) {
            throw new BadRecordException(e.reason(), "The key cannot be read. " + e.getMessage());
        }
    }

    /**
     * No value starts like a prefix: neither JSON, nor a type's name, nor a Protobuf tag starts with the byte 0 or 1.
     * The value of a Protobuf message with no field set is empty.
     */
    @Override
    public byte[] valueOfGiven(byte[] key) {
        if (key.length == 0) {
            return key;
        }
        if (key[0] == 0 || key[0] == 1) {
            return KeyReader.super.valueOfGiven(key);
        }
        BytesKeys.require(key);
        return ProtobufKeys.isMessage(key) ? key : Objects.requireNonNullElse(JsonKeys.canonicalIfObject(key), key);
    }

    @Override
    public String label() {
        return label;
    }

    @Override
    public boolean looksUpSchemas() {
        return true;
    }

    private Prepared prepare(InputSchema input) {
        String text = input.stored().text();
        return switch (input.stored().type()) {
            case RegistrySchema.AVRO -> avro(input);
            case "JSON" -> new Prepared(json(text), jsonShape(text), BYTES_PER_CHAR * input.chars());
            case "PROTOBUF" -> protobuf(input);
            default ->
                throw UnusableSchemaException.unsupported(
                        "is not Avro, JSON Schema or Protobuf. Produce keys in one of those.");
        };
    }

    private Prepared avro(InputSchema input) {
        try {
            Schema schema = new WriterSchema(input).schema();
            AvroKeys keys = new AvroKeys(schema, typeNames);
            String shape = SchemaShapes.ofAvro(schema);
            return new Prepared(
                    (key, header) -> keys.valueOf(key, header == null ? Framing.prefixLength(key) : 0),
                    prefix -> shape,
                    BYTES_PER_CHAR * input.chars());
        } catch (BadRecordException e) {
            // Only this kind of refusal is cached.
            throw new UnusableSchemaException(e.reason(), "is past a limit: " + e.getMessage());
        }
    }

    private Data json(String schema) {
        String title = typeNames ? SchemaTrees.read(schema).path("title").asText("") : "";
        return (key, header) -> {
            byte[] datum = CanonicalJson.of(
                    header == null ? Arrays.copyOfRange(key, Framing.prefixLength(key), key.length) : key);
            if (datum[0] == 'n') {
                throw KeyFaults.noKey("JSON's null");
            }
            return ValueWriter.named(title, datum, 0);
        };
    }

    private static Shape jsonShape(String schema) {
        try {
            String shape = SchemaShapes.ofJsonSchema(SchemaTrees.read(schema));
            return prefix -> shape;
        } catch (UnusableSchemaException e) {
            // A key's value does not depend on its schema.
            return prefix -> KeyShape.UNKNOWN;
        }
    }

    private Prepared protobuf(InputSchema input) {
        ProtobufKeys keys = new ProtobufKeys(input.stored().text(), registry, typeNames);
        return new Prepared(keys::valueOf, keys::shapeOf, BYTES_PER_CHAR * input.chars());
    }
}
