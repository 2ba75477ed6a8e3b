package io.github.oidmint.sandbox;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.oidmint.SetupException;
import io.github.oidmint.registry.InMemorySchemaRegistry;
import io.github.oidmint.registry.RegistrySchema;
import io.github.oidmint.registry.SchemaPayload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The state of the sandbox's registry. Each change can also go to a file, as a line of JSON. Replaying the lines gives
 * every schema its old id, without which the Avro records that the broker kept could not be read. Not thread-safe.
 */
final class SchemaStore {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final InMemorySchemaRegistry schemas = new InMemorySchemaRegistry();
    private final Map<String, String> compatibility = new HashMap<>();
    private final @Nullable Path file;

    private SchemaStore(@Nullable Path file) {
        this.file = file;
    }

    static SchemaStore open(@Nullable Path file) {
        SchemaStore store = new SchemaStore(file);
        if (file != null && Files.exists(file)) {
            try {
                for (String line : Files.readAllLines(file)) {
                    store.apply(JSON.readTree(line));
                }
            } catch (IOException e) {
                throw new SetupException(
                        "The sandbox cannot read its schemas from %s. Repair the file, or choose an empty folder."
                                .formatted(file),
                        e);
            }
        }
        return store;
    }

    Optional<RegistrySchema> findById(int id) {
        return schemas.findById(id, null);
    }

    Optional<RegistrySchema> findByVersion(String subject, int version) {
        return schemas.findByVersion(subject, version);
    }

    List<String> subjects() {
        return schemas.subjects();
    }

    List<RegistrySchema> versions(String subject) {
        return schemas.versions(subject);
    }

    /** Returns the schema's id. Changes nothing if the subject has the schema already. */
    int register(String subject, RegistrySchema schema) {
        if (!versions(subject).contains(schema)) {
            save(SchemaPayload.write(schema).put("subject", subject));
        }
        return schemas.register(subject, schema);
    }

    Optional<String> compatibility(String subject) {
        return Optional.ofNullable(compatibility.get(subject));
    }

    /** The level is only remembered: the sandbox checks no compatibility. */
    void setCompatibility(String subject, String level) {
        save(JSON.createObjectNode().put("subject", subject).put("compatibility", level));
        compatibility.put(subject, level);
    }

    private void apply(JsonNode change) {
        String subject = change.path("subject").asText();
        SchemaPayload.read(change).ifPresent(schema -> schemas.register(subject, schema));
        if (change.has("compatibility")) {
            compatibility.put(subject, change.path("compatibility").asText());
        }
    }

    private void save(JsonNode change) {
        if (file != null) {
            try {
                Files.createDirectories(file.toAbsolutePath().getParent());
                Files.writeString(file, change + "\n", CREATE, APPEND);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
