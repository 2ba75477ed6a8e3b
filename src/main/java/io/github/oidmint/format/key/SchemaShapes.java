package io.github.oidmint.format.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.oidmint.format.json.JsonScanner;
import io.github.oidmint.format.logical.LogicalType;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.avro.Schema;

/** Finds the {@link KeyShape} of a schema. A map, or a choice of several types, says nothing about a key's fields. */
final class SchemaShapes {
    private static final Set<String> JSON_SCALARS = Set.of("string", "integer", "number", "boolean");

    private static final Set<String> UNITS = Set.of("days", "millis", "micros", "nanos");

    /** Ends a circle of references. */
    private static final int MAX_STEPS = 16;

    private SchemaShapes() {}

    static String ofAvro(Schema root) {
        Schema type = withoutNull(root);
        return type.isUnion() || type.getType() == Schema.Type.MAP
                ? KeyShape.UNKNOWN
                : KeyShape.ofFields(type, SchemaShapes::avroFields, SchemaShapes::avroMark);
    }

    /** Avro's own names for units, or those of Connect, which its converter keeps in a property. */
    private static String avroMark(Schema type) {
        String logical = Objects.toString(type.getProp("logicalType"), "");
        if (logical.equals("decimal")) {
            String size = type.getType() == Schema.Type.FIXED ? "/" + type.getFixedSize() : "";
            return KeyShape.HAS_SCALE + Objects.toString(type.getObjectProp("scale"), "0") + size;
        }
        String unit = logical.equals("date") ? "days" : logical.substring(logical.lastIndexOf('-') + 1);
        if (UNITS.contains(unit)) {
            return ":" + unit;
        }
        return switch (type.getType()) {
            case INT, LONG -> unitMark(Objects.toString(type.getProp("connect.name"), ""));
            case BYTES, FIXED -> KeyShape.IS_BYTES;
            default -> isAvroText(type) ? KeyShape.IS_TEXT : "";
        };
    }

    private static String unitMark(String connectName) {
        LogicalType type = LogicalType.of(connectName, LogicalType.Carrier.INTEGER);
        return type == LogicalType.NONE ? "" : ":" + type.unit().name().toLowerCase(Locale.ROOT);
    }

    private static boolean isAvroText(Schema type) {
        return switch (type.getType()) {
            case STRING, ENUM, BYTES, FIXED -> true;
            case UNION -> type.getTypes().stream().anyMatch(SchemaShapes::isAvroText);
            default -> false;
        };
    }

    private static Map<String, Schema> avroFields(Schema type) {
        Map<String, Schema> fields = new HashMap<>();
        if (type.getType() == Schema.Type.RECORD) {
            type.getFields().forEach(field -> fields.put(field.name(), withoutNull(field.schema())));
        }
        return fields;
    }

    private static Schema withoutNull(Schema type) {
        List<Schema> branches = type.isUnion()
                ? type.getTypes().stream().filter(each -> !each.isNullable()).toList()
                : List.of();
        return branches.size() == 1 ? branches.get(0) : type;
    }

    static String ofJsonSchema(JsonNode root) {
        JsonNode type = resolved(root, root);
        if (type.path("properties").isEmpty()
                && !JSON_SCALARS.contains(type.path("type").asText())) {
            return KeyShape.UNKNOWN;
        }
        return KeyShape.ofFields(
                type,
                parent -> {
                    Map<String, JsonNode> fields = new HashMap<>();
                    parent.path("properties")
                            .properties()
                            .forEach(each -> fields.put(each.getKey(), resolved(each.getValue(), root)));
                    return fields;
                },
                field -> field.path("type").toString().contains("string") ? KeyShape.IS_TEXT : "");
    }

    /** Follows references within the schema, and choices between null and one type. */
    private static JsonNode resolved(JsonNode start, JsonNode root) {
        JsonNode type = start;
        for (int step = 0; step < MAX_STEPS && !type.has("properties"); step++) {
            String reference = type.path("$ref").asText();
            List<JsonNode> branches = type.path(type.has("oneOf") ? "oneOf" : "anyOf")
                    .valueStream()
                    .filter(each -> !each.path("type").asText().equals("null"))
                    .toList();
            if (reference.startsWith("#/")) {
                type = root.at(reference.substring(1));
            } else if (branches.size() == 1) {
                type = branches.get(0);
            } else {
                break;
            }
        }
        return type;
    }

    /** For the schema in Connect's envelope, as canonical JSON. */
    static String ofConnect(byte[] schema) {
        JsonScanner scanner = new JsonScanner(schema, "");
        int type = scanner.member(0, "type");
        if (type < 0
                || scanner.isString(type, "map")
                || (scanner.isString(type, "struct") && scanner.member(0, "fields") < 0)) {
            return KeyShape.TEXT;
        }
        return KeyShape.ofFields(
                0,
                struct -> {
                    Map<String, Integer> fields = new HashMap<>();
                    int list = scanner.member(struct, "fields");
                    for (int at = list + 1; scanner.opens(list, '[') && schema[at] == '{'; ) {
                        String name = textOf(schema, at, "field");
                        if (!name.isEmpty()) {
                            fields.put(name, at);
                        }
                        at = scanner.skip(at);
                        at += schema[at] == ',' ? 1 : 0;
                    }
                    return fields;
                },
                field -> connectMark(schema, field));
    }

    private static String connectMark(byte[] schema, int field) {
        String name = textOf(schema, field, "name");
        return switch (textOf(schema, field, "type")) {
            case "string" -> KeyShape.IS_TEXT;
            case "bytes" ->
                LogicalType.of(name, LogicalType.Carrier.BYTES) == LogicalType.DECIMAL
                        ? KeyShape.HAS_SCALE
                                + textOf(schema, new JsonScanner(schema, "").member(field, "parameters"), "scale")
                        : KeyShape.IS_BYTES;
            default -> unitMark(name);
        };
    }

    /** Empty unless there is an object at this position, and its member of this name is a string. */
    private static String textOf(byte[] json, int object, String name) {
        JsonScanner scanner = new JsonScanner(json, "");
        int at = scanner.member(object, name);
        return scanner.opens(at, '"') ? new String(json, at + 1, scanner.skip(at) - at - 2, UTF_8) : "";
    }
}
