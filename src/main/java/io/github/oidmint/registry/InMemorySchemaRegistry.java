package io.github.oidmint.registry;

import io.github.oidmint.Internal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A registry for tests. Ids and versions count from 1, and equal schemas share an id. It checks no compatibility. */
public final class InMemorySchemaRegistry implements SchemaRegistry {
    private final List<RegistrySchema> schemas = new ArrayList<>();
    private final Map<String, List<RegistrySchema>> subjects = new HashMap<>();

    /** An empty registry. */
    public InMemorySchemaRegistry() {}

    @Override
    public synchronized Optional<RegistrySchema> findById(int id, @Nullable String subjectHint) {
        return numbered(schemas, id);
    }

    @Override
    public synchronized Optional<RegistrySchema> findByVersion(String subject, int version) {
        return numbered(subjects.getOrDefault(subject, List.of()), version);
    }

    /** Adds the schema to the subject unless it is there, and returns its id. Here a test may add input schemas too. */
    @Override
    public synchronized int register(String subject, RegistrySchema schema) {
        addOnce(subjects.computeIfAbsent(subject, unused -> new ArrayList<>()), schema);
        return addOnce(schemas, schema);
    }

    /** The subjects, in alphabetical order. */
    @Internal
    public synchronized List<String> subjects() {
        return subjects.keySet().stream().sorted().toList();
    }

    /** A subject's schemas, oldest first; none if there is no such subject. */
    @Internal
    public synchronized List<RegistrySchema> versions(String subject) {
        return List.copyOf(subjects.getOrDefault(subject, List.of()));
    }

    private static Optional<RegistrySchema> numbered(List<RegistrySchema> list, int number) {
        return number >= 1 && number <= list.size() ? Optional.of(list.get(number - 1)) : Optional.empty();
    }

    private static int addOnce(List<RegistrySchema> list, RegistrySchema schema) {
        if (!list.contains(schema)) {
            list.add(schema);
        }
        return list.indexOf(schema) + 1;
    }
}
