package io.github.oidmint.format.key;

import io.github.oidmint.Internal;
import io.github.oidmint.SetupException;
import io.github.oidmint.format.confluent.KeyFraming;
import io.github.oidmint.registry.RegistrySchema;
import io.github.oidmint.registry.SchemaId;
import io.github.oidmint.registry.SchemaRegistry;
import java.util.Map;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * What a user has said about a route's keys.
 *
 * @param given null leaves the format to the application's first key
 * @param registry where the schemas of framed keys are, if that is known
 * @param typeNames whether the producers name their keys' subjects after the record's type
 * @param acceptsMixed whether keys of several {@link KeyShape}s are meant
 */
@Internal
public record KeyOptions(
        @Nullable KeyFormat given, @Nullable SchemaRegistry registry, boolean typeNames, boolean acceptsMixed) {
    /** Versions that were deleted for good leave gaps in a subject's numbers. */
    private static final int MAX_GAP = 32;

    private static final int MAX_VERSIONS = 10_000;

    public KeyOptions(@Nullable KeyFormat given, @Nullable SchemaRegistry registry, boolean typeNames) {
        this(given, registry, typeNames, false);
    }

    public KeyOptions acceptingMixed(boolean accepts) {
        return new KeyOptions(given, registry, typeNames, accepts);
    }

    /**
     * The format that was given, or else the one that this key shows.
     *
     * @throws io.github.oidmint.SetupException if only the user can tell
     * @throws io.github.oidmint.registry.RegistryUnavailableException if the registry may tell later
     */
    public KeyFormat decide(byte @Nullable [] firstKey, Headers headers, String topic) {
        if (given != null) {
            return given;
        }
        SchemaId id = firstKey == null || firstKey.length == 0 ? null : KeyFraming.schemaId(firstKey, headers);
        if (id == null) {
            return KeyFormat.json();
        }
        String subject = KeyFraming.subject(topic);
        if (registry != null && isOfSubject(registry, id, subject)) {
            return typeNames ? KeyFormat.registryWithTypeNames(registry) : KeyFormat.registry(registry);
        }
        String doubt = registry == null
                ? "no registry is set to confirm that"
                : "the schema that it would name is not one of the subject " + subject;
        throw new SetupException(("The first key of %s looks as if it were in a registry's framing, but %s. "
                        + "If the keys are Avro, JSON Schema or Protobuf, use --key-format registry with --schema-registry-url. "
                        + "If they are binary, such as numbers or UUIDs, use --key-format bytes.")
                .formatted(topic, doubt));
    }

    /** A {@link SchemaRegistry} cannot list a subject's versions, so this counts up until a long run of them is missing. */
    private static boolean isOfSubject(SchemaRegistry registry, SchemaId id, String subject) {
        RegistrySchema named = id.findIn(registry, subject).orElse(null);
        int lastFound = 0;
        for (int version = 1; named != null && version <= Math.min(lastFound + MAX_GAP, MAX_VERSIONS); version++) {
            RegistrySchema found = registry.findByVersion(subject, version).orElse(null);
            if (found != null) {
                if (found.type().equals(named.type()) && found.text().equals(named.text())) {
                    return true;
                }
                lastFound = version;
            }
        }
        return false;
    }

    /**
     * The format with this {@link KeyFormat#label}, as it was stored.
     *
     * @throws io.github.oidmint.SetupException if that needs a registry and none is known, or is of a later release
     */
    public KeyFormat named(String label) {
        if (given != null && given.label().equals(label)) {
            return given;
        }
        return switch (label) {
            case "json" -> KeyFormat.json();
            case "bytes" -> KeyFormat.bytes();
            case "registry" -> KeyFormat.registry(requireRegistry());
            case "registry-with-type-names" -> KeyFormat.registryWithTypeNames(requireRegistry());
            default ->
                throw new SetupException("This release does not know the application's key format. Use a later one.");
        };
    }

    private SchemaRegistry requireRegistry() {
        if (registry == null) {
            throw new SetupException("The keys are in a registry's framing. Set --schema-registry-url.");
        }
        return registry;
    }

    /** Whether these settings name a record-name strategy for keys, as a producer's would. */
    public static boolean hasTypeNames(Map<String, ?> settings) {
        return String.valueOf(settings.get("key.subject.name.strategy")).endsWith("RecordNameStrategy");
    }
}
