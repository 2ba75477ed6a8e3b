package io.github.oidmint.format.avro;

import static io.github.oidmint.format.avro.UnusableSchemaException.quote;
import static io.github.oidmint.format.avro.UnusableSchemaException.unsupported;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.oidmint.format.Reason;
import io.github.oidmint.registry.RegistrySchema;
import io.github.oidmint.registry.RegistrySchema.Reference;
import io.github.oidmint.registry.SchemaId;
import io.github.oidmint.registry.SchemaRegistry;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.SchemaParseException;
import org.jspecify.annotations.Nullable;

/** The schema that a producer wrote with, together with all that it references. */
final class WriterSchema {
    static final int MAX_REFERENCE_DEPTH = 100;

    private final NamedTypes types;
    private final JsonNode root;
    private final Schema schema;
    private final JsonNode metadata;
    private final JsonNode ruleSet;

    private WriterSchema(RegistrySchema stored, NamedTypes types) {
        this.metadata = SchemaJson.read(stored.metadata() == null ? "{}" : stored.metadata());
        this.ruleSet = SchemaJson.read(stored.ruleSet() == null ? "{}" : stored.ruleSet());
        if (!ruleSet.path("encodingRules").isEmpty()) {
            throw unsupported("has encodingRules, which turn the whole payload into something other than Avro. "
                    + "Produce without them; rules for single fields are fine.");
        }
        this.types = types;
        this.root = types.collect(SchemaJson.read(stored.text()));
        try {
            this.schema = SchemaJson.parse(SchemaText.selfContained(types, root));
        } catch (SchemaParseException e) {
            throw UnusableSchemaException.invalid(String.valueOf(e.getMessage()));
        }
    }

    static WriterSchema load(SchemaRegistry registry, SchemaId id, @Nullable String subjectHint) {
        RegistrySchema stored = id.findIn(registry, subjectHint).orElseThrow(() -> unknown("is not in the registry."));
        References references = new References(registry, new NamedTypes(), new HashSet<>());
        references.collectFor(stored, 0);
        return new WriterSchema(stored, references.types());
    }

    /** Parsed, with its references inlined. */
    Schema schema() {
        return schema;
    }

    boolean encryptsFields() {
        return ruleSet.path("domainRules")
                .valueStream()
                .anyMatch(rule -> rule.path("type").asText().equals("ENCRYPT")
                        && !rule.path("disabled").asBoolean());
    }

    /** The schema of the output. Migration rules lead between the input's versions, so they stay behind. */
    RegistrySchema derive(String idField) {
        JsonNode keptMetadata = metadata.deepCopy();
        if (keptMetadata.path("properties") instanceof ObjectNode properties) {
            // The version in the input's subject; the registry would hold the output's subject to that number.
            properties.remove("confluent:version");
            if (properties.isEmpty()) {
                ((ObjectNode) keptMetadata).remove("properties");
            }
        }
        JsonNode domainRules = ruleSet.path("domainRules");
        return new RegistrySchema(
                RegistrySchema.AVRO,
                SchemaText.withId(types, root, idField),
                List.of(),
                keptMetadata.isEmpty() ? null : SchemaJson.write(keptMetadata),
                domainRules.isEmpty() ? null : "{\"domainRules\":" + SchemaJson.write(domainRules) + "}");
    }

    private static UnusableSchemaException unknown(String cause) {
        return new UnusableSchemaException(
                Reason.UNKNOWN_SCHEMA, cause + " Check that oidmint and the producer use the same registry.");
    }

    /** Fetches references, those that others depend on first, and each only once. */
    private record References(SchemaRegistry registry, NamedTypes types, Set<Reference> done) {
        void collectFor(RegistrySchema schema, int depth) {
            if (!schema.type().equals(RegistrySchema.AVRO)) {
                throw unsupported("%s a %s schema, and this format reads only Avro. Send Avro to this topic."
                        .formatted(depth == 0 ? "is" : "references", quote(schema.type())));
            }
            if (depth > MAX_REFERENCE_DEPTH) {
                throw unsupported("has references that form a cycle, or a chain of more than " + MAX_REFERENCE_DEPTH
                        + ". Define some of the types in place.");
            }
            for (Reference reference : schema.references()) {
                if (!done.contains(reference)) {
                    RegistrySchema referenced = fetch(reference);
                    collectFor(referenced, depth + 1);
                    types.collect(SchemaJson.read(referenced.text()));
                    done.add(reference);
                }
            }
        }

        private RegistrySchema fetch(Reference reference) {
            return registry.findByVersion(reference.subject(), reference.version())
                    .orElseThrow(() -> unknown("references version %s of subject %s, which is not in the registry."
                            .formatted(reference.version(), quote(reference.subject()))));
        }
    }
}
