package io.github.oidmint.format.jsonschema;

import static io.github.oidmint.format.jsonschema.Bundle.NODES;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.oidmint.format.confluent.InputSchema;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a schema that accepts whatever the input's does, once the id field is set to a string. Only the schemas that
 * apply to the document itself change, and each only ever accepts more. Where that could turn a verdict around, under
 * {@code not}, {@code if} and {@code oneOf}, the keyword gives way too. The result is a stored format.
 */
final class DerivedSchema {
    private static final Set<String> IN_PLACE =
            Set.of("allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependencies", "dependentSchemas");
    private static final Pattern FIXED_START =
            Pattern.compile("\\^([\\w/-]|\\[(?:a-z|A-Z|0-9|[A-Za-z0-9_]){1,20}-?])(?![*?{])[^|]*");

    private final Bundle bundle;
    private final String idField;

    /** How a change bears on the verdict for a document. */
    private enum Change {
        /** It stays, unless the document came with an id member, which a closed object refused. */
        OPENED,
        /** It may become "valid". */
        LOOSENED
    }

    private DerivedSchema(Bundle bundle, String idField) {
        this.bundle = bundle;
        this.idField = idField;
    }

    static JsonNode of(InputSchema input, String idField) {
        Bundle bundle = new Bundle(input);
        DerivedSchema derived = new DerivedSchema(bundle, idField);
        ObjectNode root = derived.admit(bundle.references().root(), 1, new HashSet<>());
        // Beside a union, Confluent's Connect converter reads only the root's own properties, and drops the rest.
        if (root.has("properties") || !(root.has("oneOf") || root.has("anyOf"))) {
            derived.declare(root);
        }
        if (!derived.lists(root.path("required"))) {
            list(root, "required").insert(0, idField);
        }
        return bundle.around(root);
    }

    /** A copy of a schema that applies to the document itself. Adds what it has changed, at any depth, to the set. */
    private ObjectNode admit(JsonNode schema, int level, Set<Change> changes) {
        if (schema.isBoolean()) {
            return schema.booleanValue()
                    ? NODES.objectNode()
                    : NODES.objectNode().set("not", NODES.objectNode());
        }
        String reference = bundle.referenceKeyword(schema);
        Map<String, Set<Change>> under = new HashMap<>();
        ObjectNode copy = bundle.copyParts(
                schema,
                level,
                (keyword, part) -> IN_PLACE.contains(keyword)
                        ? admit(part, level + 1, under.computeIfAbsent(keyword, unused -> new HashSet<>()))
                        : bundle.copy(part, level + 1));
        under.values().forEach(changes::addAll);
        boolean loosened = loosenLogic(copy, under);
        loosened |= loosenNames(copy);
        loosened |= loosenRest(copy);
        if (loosened) {
            changes.add(Change.LOOSENED);
        }
        boolean closed = copy.has("additionalProperties") || copy.has("unevaluatedProperties");
        if (closed) {
            changes.add(Change.OPENED);
        }
        if (closed || copy.path("properties").has(idField) || (copy.has("properties") && copy.has("type"))) {
            declare(copy);
        }
        if (reference.isEmpty()) {
            return copy;
        }
        // A copy in place, since inner objects may refer to the same target, and need no id.
        ObjectNode target = admit(bundle.references().target(schema, reference), level + 1, changes);
        Draft draft = bundle.references().draftOf(schema);
        if (draft.isBefore(Draft.V2019) || draft.hasOnlyNotesBeside(schema)) {
            return target.setAll(copy.retain(Draft.NOTES));
        }
        list(copy, "allOf").add(target);
        return copy;
    }

    /** The keywords for which a branch that accepts more can mean that the whole accepts less. */
    private boolean loosenLogic(ObjectNode schema, Map<String, Set<Change>> under) {
        boolean not = !under.getOrDefault("not", Set.of()).isEmpty();
        if (not) {
            schema.remove("not");
        }
        boolean condition =
                !under.getOrDefault("if", Set.of()).isEmpty() && !bundle.draft().isBefore(Draft.V7);
        if (condition) {
            ObjectNode both = NODES.objectNode();
            both.putArray("allOf").add(schema.remove("if")).add(orAnything(schema.remove("then")));
            list(schema, "allOf").add(anyOf(both, orAnything(schema.remove("else"))));
        }
        Set<Change> branches = under.getOrDefault("oneOf", Set.of());
        boolean choice = branches.contains(Change.LOOSENED)
                || (branches.contains(Change.OPENED)
                        && !schema.path("oneOf").valueStream().allMatch(DerivedSchema::isShut));
        if (choice) {
            (schema.has("anyOf") ? list(schema, "allOf").addObject() : schema).set("anyOf", schema.remove("oneOf"));
        }
        return not || condition || choice;
    }

    /** If every branch is, no valid document had an id member, and so each still matches only its own branch. */
    private static boolean isShut(JsonNode branch) {
        return branch.path("additionalProperties").equals(NODES.booleanNode(false));
    }

    /** The keywords that look at the id's name. */
    private boolean loosenNames(ObjectNode schema) {
        boolean loosened = schema.path("properties").has(idField) || lists(schema.path("required"));
        if (schema.has("propertyNames")) {
            ObjectNode name = NODES.objectNode().set("enum", NODES.arrayNode().add(idField));
            schema.set("propertyNames", anyOf(name, schema.get("propertyNames")));
            loosened = true;
        }
        for (var pattern : schema.path("patternProperties").properties()) {
            if (mayMatchId(pattern.getKey())) {
                pattern.setValue(anyOf(pattern.getValue(), NODES.objectNode().put("type", "string")));
                loosened = true;
            }
        }
        for (String keyword : List.of("dependencies", "dependentRequired", "dependentSchemas")) {
            if (schema.path(keyword) instanceof ObjectNode dependents) {
                loosened |= dependents.has(idField) || dependents.valueStream().anyMatch(this::lists);
                // Still tried, since unevaluatedProperties may count on it.
                if (dependents.remove(idField) instanceof ObjectNode dependent) {
                    dependents.set(idField, anyOf(dependent, NODES.objectNode()));
                }
            }
        }
        return loosened;
    }

    /** The keywords that look at all members at once. */
    private static boolean loosenRest(ObjectNode schema) {
        boolean loosened =
                Stream.of("const", "enum", "minProperties", "maxProperties").anyMatch(schema::has);
        schema.remove(List.of("const", "enum"));
        String most = schema.path("maxProperties").toString();
        if (most.matches("\\d{1,9}")) {
            schema.put("maxProperties", Integer.parseInt(most) + 1);
        } else {
            schema.remove("maxProperties");
        }
        return loosened;
    }

    /** Validators differ in their dialects, and a pattern can run for ever, so only its first character is tried. */
    private boolean mayMatchId(String pattern) {
        Matcher start = FIXED_START.matcher(pattern);
        return !start.matches()
                || Pattern.compile(start.group(1)).matcher(idField).lookingAt();
    }

    /** Puts a string field first, or in the place of the schema's own, whose annotations it keeps. */
    private void declare(ObjectNode schema) {
        ObjectNode id = NODES.objectNode().put("type", "string");
        JsonNode others = schema.path("properties");
        if (others.path(idField) instanceof ObjectNode declared) {
            ((ObjectNode) others)
                    .set(idField, id.setAll(declared.retain(Draft.NOTES).remove(Draft.DATA)));
            return;
        }
        // Connect's converter orders fields by this number, and drops one of two that share it.
        others.valueStream()
                .map(field -> field.path("connect.index").toString())
                .filter(index -> index.matches("\\d{1,9}"))
                .mapToInt(Integer::parseInt)
                .max()
                .ifPresent(last -> id.put("connect.index", last + 1));
        ObjectNode properties = schema.putObject("properties").set(idField, id);
        others.forEachEntry(properties::putIfAbsent);
    }

    private boolean lists(JsonNode names) {
        return names.isArray() && names.valueStream().anyMatch(name -> idField.equals(name.textValue()));
    }

    private static ArrayNode list(ObjectNode schema, String keyword) {
        return schema.path(keyword) instanceof ArrayNode list ? list : schema.putArray(keyword);
    }

    private static ObjectNode anyOf(JsonNode first, JsonNode second) {
        return NODES.objectNode().set("anyOf", NODES.arrayNode().add(first).add(second));
    }

    private static JsonNode orAnything(@Nullable JsonNode schema) {
        return schema == null ? NODES.objectNode() : schema;
    }
}
