package io.github.oidmint.registry;

import io.github.oidmint.Internal;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** How a record names its schema. The text form is for messages. */
@Internal
public sealed interface SchemaId {
    /** Asks the registry for the schema, with the hint of {@link SchemaRegistry#findById}. */
    Optional<RegistrySchema> findIn(SchemaRegistry registry, @Nullable String subjectHint);

    /** The classic id, unique within one context of one registry. */
    record Numeric(int id) implements SchemaId {
        @Override
        public Optional<RegistrySchema> findIn(SchemaRegistry registry, @Nullable String subjectHint) {
            return registry.findById(id, subjectHint);
        }

        @Override
        public String toString() {
            return "id " + id;
        }
    }

    /** A hash of the schema's content, the same everywhere. */
    record Guid(UUID guid) implements SchemaId {
        @Override
        public Optional<RegistrySchema> findIn(SchemaRegistry registry, @Nullable String subjectHint) {
            return registry.findByGuid(guid, subjectHint);
        }

        @Override
        public String toString() {
            return "GUID " + guid;
        }
    }
}
