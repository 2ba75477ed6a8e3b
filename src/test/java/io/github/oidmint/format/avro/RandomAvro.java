package io.github.oidmint.format.avro;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;

/** Random root records and unions of them, with namespaces, reuse, recursion and declared ids; and data for them. */
final class RandomAvro {
    private static final List<Schema.Type> PRIMITIVES = List.of(
            Schema.Type.NULL,
            Schema.Type.BOOLEAN,
            Schema.Type.INT,
            Schema.Type.LONG,
            Schema.Type.FLOAT,
            Schema.Type.DOUBLE,
            Schema.Type.BYTES,
            Schema.Type.STRING);

    private final Random random;
    private final List<String> recordNamespaces;
    private final List<Schema> started = new ArrayList<>();
    private final List<Schema> finished = new ArrayList<>();
    private int names;

    RandomAvro(Random random) {
        this.random = random;
        // Records of both kinds can form cycles that Avro's own parser cannot read back.
        this.recordNamespaces = random.nextInt(4) == 0 ? List.of("") : List.of("a", "a.b", "c");
    }

    Schema root() {
        return random.nextInt(4) == 0 ? Schema.createUnion(record(2), record(2)) : record(3);
    }

    Object datum(Schema schema, int depth) {
        int size = depth <= 0 ? 0 : random.nextInt(4);
        return switch (schema.getType()) {
            case NULL -> null;
            case BOOLEAN -> random.nextBoolean();
            case INT -> random.nextInt() >> random.nextInt(32);
            case LONG -> random.nextLong() >> random.nextInt(64);
            case FLOAT -> random.nextFloat();
            case DOUBLE -> random.nextGaussian();
            case BYTES -> ByteBuffer.wrap(bytes(1 + random.nextInt(8)));
            case FIXED -> new GenericData.Fixed(schema, bytes(schema.getFixedSize()));
            case ENUM -> new GenericData.EnumSymbol(schema, oneOf(schema.getEnumSymbols()));
            case STRING ->
                schema.getLogicalType() == null
                        ? text()
                        : UUID.nameUUIDFromBytes(bytes(4)).toString();
            case UNION -> datum(depth <= 0 ? schema.getTypes().get(0) : oneOf(schema.getTypes()), depth);
            case ARRAY ->
                Stream.generate(() -> datum(schema.getElementType(), depth - 1))
                        .limit(size)
                        .toList();
            case MAP -> {
                Map<String, Object> map = new HashMap<>();
                for (int i = 0; i < size; i++) {
                    map.put(text(), datum(schema.getValueType(), depth - 1));
                }
                yield map;
            }
            case RECORD -> {
                GenericData.Record record = new GenericData.Record(schema);
                schema.getFields().forEach(field -> record.put(field.pos(), datum(field.schema(), depth - 1)));
                yield record;
            }
        };
    }

    private Schema record(int depth) {
        Schema record = Schema.createRecord(name(), null, oneOf(recordNamespaces), false);
        started.add(record);
        List<Schema.Field> fields = new ArrayList<>();
        for (int i = random.nextInt(6); i > 0; i--) {
            fields.add(new Schema.Field("f" + i, type(depth - 1)));
        }
        if (random.nextInt(4) == 0) {
            Schema id = Schema.createUnion(Schema.create(Schema.Type.NULL), Schema.create(Schema.Type.STRING));
            fields.add(random.nextInt(fields.size() + 1), new Schema.Field("_id", id));
        }
        record.setFields(fields);
        finished.add(record);
        return record;
    }

    private Schema type(int depth) {
        return switch (random.nextInt(depth <= 0 ? 5 : 11)) {
            case 0 -> logical();
            case 1 -> random.nextBoolean() ? fixed(random.nextInt(4)) : enumeration();
            case 5 -> record(depth);
            case 6 -> Schema.createArray(random.nextInt(4) == 0 ? oneOf(started) : type(depth - 1));
            case 7 -> Schema.createMap(type(depth - 1));
            case 8 -> union(depth);
            // Null comes first, so that data can always end.
            case 9 -> Schema.createUnion(Schema.create(Schema.Type.NULL), oneOf(started));
            case 10 -> finished.isEmpty() ? logical() : oneOf(finished);
            default -> Schema.create(oneOf(PRIMITIVES));
        };
    }

    private Schema union(int depth) {
        Map<String, Schema> branches = new LinkedHashMap<>();
        while (branches.isEmpty() || random.nextInt(3) > 0) {
            Schema branch = type(depth - 1);
            if (!branch.isUnion()) {
                branches.putIfAbsent(branch.getFullName(), branch);
            }
        }
        return Schema.createUnion(List.copyOf(branches.values()));
    }

    private Schema logical() {
        return switch (random.nextInt(7)) {
            case 0 -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
            case 1 -> LogicalTypes.timestampMillis().addToSchema(Schema.create(Schema.Type.LONG));
            case 2 -> LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
            case 3 -> LogicalTypes.decimal(20, 2).addToSchema(Schema.create(Schema.Type.BYTES));
            case 4 -> LogicalTypes.decimal(9, 4).addToSchema(fixed(4));
            case 5 -> LogicalTypes.uuid().addToSchema(fixed(16));
            default -> LogicalTypes.uuid().addToSchema(Schema.create(Schema.Type.STRING));
        };
    }

    private Schema fixed(int size) {
        return Schema.createFixed(name(), null, namespace(), size);
    }

    private Schema enumeration() {
        return Schema.createEnum(name(), null, namespace(), List.of("A", "B", "C"));
    }

    private String name() {
        return "T" + names++;
    }

    private String namespace() {
        return oneOf(List.of("", "a", "a.b", "c"));
    }

    private String text() {
        return oneOf(List.of("", "a", "é語😀", "seventy".repeat(10)));
    }

    private byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
