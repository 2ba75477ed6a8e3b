package io.github.oidmint.registry;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A schema as a registry stores it.
 *
 * @param type {@code AVRO}, {@code JSON} or {@code PROTOBUF}
 * @param text the schema itself
 * @param references the schemas whose types it uses
 * @param metadata the registry's {@code metadata} object as JSON text, if it has one
 * @param ruleSet the registry's {@code ruleSet} object as JSON text, if it has one
 */
public record RegistrySchema(
        String type,
        String text,
        List<Reference> references,
        @Nullable String metadata,
        @Nullable String ruleSet) {
    /** The {@link #type()} of an Avro schema. */
    public static final String AVRO = "AVRO";

    /** Copies the references. */
    public RegistrySchema {
        references = List.copyOf(references);
    }

    /** An Avro schema without metadata or rules. */
    public static RegistrySchema avro(String text, Reference... references) {
        return new RegistrySchema(AVRO, text, List.of(references), null, null);
    }

    /**
     * Where a type that a schema uses is defined.
     *
     * @param name the type's full name
     * @param subject the subject that holds its schema
     * @param version the version in that subject, from 1
     */
    public record Reference(String name, String subject, int version) {}
}
