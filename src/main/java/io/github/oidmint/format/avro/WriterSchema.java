package io.github.oidmint.format.avro;

import static io.github.oidmint.format.avro.UnusableSchemaException.unsupported;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.oidmint.format.Reason;
import io.github.oidmint.registry.Excerpt;
import io.github.oidmint.registry.RegistrySchema;
import io.github.oidmint.registry.RegistrySchema.Reference;
import io.github.oidmint.registry.SchemaId;
import io.github.oidmint.registry.SchemaRegistry;
import java.util.HashSet;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.SchemaParseException;
import org.jspecify.annotations.Nullable;

/** The schema that a producer wrote with, together with all that it references. */
final class WriterSchema {
    private static final int MAX_REFERENCE_DEPTH = 100;

    private final NamedTypes types;
    private final JsonNode root;
    private final Schema schema;
    private final JsonNode metadata;
    private final JsonNode ruleSet;

    private WriterSchema(RegistrySchema stored, NamedTypes types) {
        this.metadata = SchemaTrees.read(stored.metadata() == null ? "{}" : stored.metadata());
        this.ruleSet = SchemaTrees.read(stored.ruleSet() == null ? "{}" : stored.ruleSet());
        if (!ruleSet.path("encodingRules").isEmpty()) {
            throw unsupported("has encodingRules, which turn the whole payload into something other than Avro. "
                    + "Produce without them; rules for single fields are fine.");
        }
        this.types = types;
        this.root = types.collect(SchemaTrees.read(stored.text()));
        try {
            this.schema = LenientParser.parse(SchemaText.selfContained(types, root));
        } catch (SchemaParseException e) {
            throw UnusableSchemaException.invalid(String.valueOf(e.getMessage()));
        }
    }

    static WriterSchema load(SchemaRegistry registry, SchemaId id, @Nullable String subjectHint) {
        RegistrySchema stored = id.findIn(registry, subjectHint).orElseThrow(WriterSchema::unknown);
        References references = new References(registry);
        references.collectFor(stored);
        return new WriterSchema(stored, references.types);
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
        return RegistrySchema.avro(SchemaText.withId(types, root, idField))
                .withMetadata(keptMetadata.isEmpty() ? null : SchemaTrees.write(keptMetadata))
                .withRuleSet(domainRules.isEmpty() ? null : "{\"domainRules\":" + SchemaTrees.write(domainRules) + "}");
    }

    private static UnusableSchemaException unknown() {
        return new UnusableSchemaException(
                Reason.UNKNOWN_SCHEMA,
                "is not in the registry, or oidmint may not read it. Check that oidmint and the producer use the same "
                        + "registry, and that oidmint may read the schema's subject.");
    }

    /**
     * Fetches references as Confluent's serializers do, which decides what the bytes mean: depth first, and of several
     * with one name only the first, even if the others are different versions.
     */
    private static final class References {
        private final SchemaRegistry registry;
        private final NamedTypes types = new NamedTypes();
        private final Set<String> visitedNames = new HashSet<>();
        private final Set<Reference> chain = new HashSet<>();

        References(SchemaRegistry registry) {
            this.registry = registry;
        }

        void collectFor(RegistrySchema schema) {
            if (!schema.type().equals(RegistrySchema.AVRO)) {
                throw unsupported("%s a %s schema, and this format reads only Avro. Send Avro to this topic."
                        .formatted(chain.isEmpty() ? "is" : "references", Excerpt.of(schema.type())));
            }
            for (Reference reference : schema.references()) {
                if (!chain.add(reference) || chain.size() > MAX_REFERENCE_DEPTH) {
                    throw unsupported("has references that form a cycle, or a chain of more than " + MAX_REFERENCE_DEPTH
                            + ". Define some of the types in place.");
                }
                if (visitedNames.add(reference.name())) {
                    RegistrySchema referenced = fetch(reference);
                    collectFor(referenced);
                    types.collect(SchemaTrees.read(referenced.text()));
                }
                chain.remove(reference);
            }
        }

        private RegistrySchema fetch(Reference reference) {
            return registry.findByVersion(reference.subject(), reference.version())
                    .orElseThrow(() -> new UnusableSchemaException(
                            Reason.UNKNOWN_SCHEMA,
                            "references version %s of subject %s, which is not in the registry. Register it."
                                    .formatted(reference.version(), Excerpt.of(reference.subject()))));
        }
    }
}
