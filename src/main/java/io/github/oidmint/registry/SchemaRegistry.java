package io.github.oidmint.registry;

import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A schema registry, as oidmint uses it. Implementations are thread-safe and need not cache.
 *
 * <p>A method has three ways to say no, and they must be kept apart:
 *
 * <ul>
 *   <li>An empty result: the registry is there and has no such schema. The record becomes a dead letter.
 *   <li>{@link RegistryUnavailableException}: it may answer later. The record waits.
 *   <li>Any other exception, best a {@link io.github.oidmint.SetupException}: the application stops.
 * </ul>
 */
public interface SchemaRegistry {
    /**
     * Finds the schema that a record's prefix names.
     *
     * @param subjectHint the input topic's subject, if known; it tells a registry with contexts where to look first,
     *     and a client what it must be allowed to read
     */
    Optional<RegistrySchema> findById(int id, @Nullable String subjectHint);

    /** Finds a schema by GUID, with the hint of {@link #findById}. The default suits a registry that has none. */
    default Optional<RegistrySchema> findByGuid(UUID guid, @Nullable String subjectHint) {
        return Optional.empty();
    }

    /** Finds the schema that a reference names, even if that version is soft-deleted. */
    Optional<RegistrySchema> findByVersion(String subject, int version);

    /**
     * Returns the id of a derived schema, registering it if need be. This is for oidmint's output subjects, and is not a
     * general way to register schemas: an implementation may turn off the subject's compatibility checks.
     */
    int register(String subject, RegistrySchema schema);

    /** The subject for values on a topic. The default is that of {@code TopicNameStrategy}. */
    default String subjectFor(String topic, String recordName) {
        return topic + "-value";
    }
}
