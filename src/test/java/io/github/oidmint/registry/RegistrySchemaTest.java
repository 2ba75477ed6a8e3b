package io.github.oidmint.registry;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.registry.RegistrySchema.Reference;
import java.util.List;
import org.junit.jupiter.api.Test;

class RegistrySchemaTest {
    private static final List<Reference> REFERENCES = List.of(new Reference("A", "a", 1));

    @Test
    void eachCopyKeepsTheOtherParts() {
        RegistrySchema schema = RegistrySchema.of("JSON", "{}");

        assertThat(schema.withReferences(REFERENCES).withMetadata("m").withRuleSet("r"))
                .returns("JSON", RegistrySchema::type)
                .returns("{}", RegistrySchema::text)
                .returns(REFERENCES, RegistrySchema::references)
                .returns("m", RegistrySchema::metadata)
                .returns("r", RegistrySchema::ruleSet)
                .isEqualTo(schema.withRuleSet("r").withMetadata("m").withReferences(REFERENCES))
                .hasSameHashCodeAs(schema.withRuleSet("r").withMetadata("m").withReferences(REFERENCES));
    }

    @Test
    void schemasThatDifferInAnyPartAreNotEqual() {
        RegistrySchema schema = RegistrySchema.avro("[]");

        assertThat(schema)
                .isNotIn(
                        RegistrySchema.of("JSON", "[]"),
                        RegistrySchema.avro("{}"),
                        schema.withReferences(REFERENCES),
                        schema.withMetadata("{}"),
                        schema.withRuleSet("{}"));
    }
}
