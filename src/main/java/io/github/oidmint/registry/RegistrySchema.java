package io.github.oidmint.registry;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A schema as a registry stores it. Immutable, and equal to another if all their parts are. */
public final class RegistrySchema {
    /** The {@link #type()} of an Avro schema. */
    public static final String AVRO = "AVRO";

    private final String type;
    private final String text;
    private final List<Reference> references;
    private final @Nullable String metadata;
    private final @Nullable String ruleSet;

    private RegistrySchema(
            String type, String text, List<Reference> references, @Nullable String metadata, @Nullable String ruleSet) {
        this.type = Objects.requireNonNull(type, "type");
        this.text = Objects.requireNonNull(text, "text");
        this.references = List.copyOf(references);
        this.metadata = metadata;
        this.ruleSet = ruleSet;
    }

    /** A schema of any {@link #type()}, without references, metadata or rules. */
    public static RegistrySchema of(String type, String text) {
        return new RegistrySchema(type, text, List.of(), null, null);
    }

    /** An Avro schema without metadata or rules. */
    public static RegistrySchema avro(String text, Reference... references) {
        return of(AVRO, text).withReferences(List.of(references));
    }

    /** A copy with these {@link #references()} in the place of its own. */
    public RegistrySchema withReferences(List<Reference> references) {
        return new RegistrySchema(type, text, references, metadata, ruleSet);
    }

    /** A copy with this {@link #metadata()}, or with none. */
    public RegistrySchema withMetadata(@Nullable String metadata) {
        return new RegistrySchema(type, text, references, metadata, ruleSet);
    }

    /** A copy with this {@link #ruleSet()}, or with none. */
    public RegistrySchema withRuleSet(@Nullable String ruleSet) {
        return new RegistrySchema(type, text, references, metadata, ruleSet);
    }

    /** {@code AVRO}, {@code JSON} or {@code PROTOBUF}. */
    public String type() {
        return type;
    }

    /** The schema itself. */
    public String text() {
        return text;
    }

    /** The schemas whose types it uses, in the registry's order. */
    public List<Reference> references() {
        return references;
    }

    /** The registry's {@code metadata} object as JSON text, if it has one. */
    public @Nullable String metadata() {
        return metadata;
    }

    /** The registry's {@code ruleSet} object as JSON text, if it has one. */
    public @Nullable String ruleSet() {
        return ruleSet;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RegistrySchema that
                && type.equals(that.type)
                && text.equals(that.text)
                && references.equals(that.references)
                && Objects.equals(metadata, that.metadata)
                && Objects.equals(ruleSet, that.ruleSet);
    }

    @Override
    public int hashCode() {
        return Objects.hash(type, text, references, metadata, ruleSet);
    }

    /** Leaves out the metadata and the rules, which may hold secrets. */
    @Override
    public String toString() {
        return type + " " + text + (references.isEmpty() ? "" : " with " + references);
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
