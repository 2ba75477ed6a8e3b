package io.github.oidmint.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.oidmint.Internal;
import io.github.oidmint.SetupException;
import io.github.oidmint.registry.RegistrySchema.Reference;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A client for the REST API of Confluent's Schema Registry and of servers compatible with it. Thread-safe, and needs
 * no closing. It does not cache. An interrupted call throws Kafka's {@code InterruptException}, with the flag set.
 */
public final class HttpSchemaRegistry implements SchemaRegistry {
    private static final Logger log = LoggerFactory.getLogger(HttpSchemaRegistry.class);
    private static final String STRATEGY = "value.subject.name.strategy";
    private static final Pattern CONTEXT = Pattern.compile(":\\.[^:]*:");

    private final boolean subjectPerRecord;
    private final boolean autoRegister;
    private final String normalize;
    private final Failover servers;

    private HttpSchemaRegistry(RegistrySettings settings) {
        subjectPerRecord = subjectPerRecord(settings);
        autoRegister = settings.flag("auto.register.schemas", true);
        normalize = "?normalize=" + settings.flag("normalize.schemas", false);
        servers = new Failover(settings);
    }

    /**
     * Makes a client without connecting.
     *
     * @param settings {@code schema.registry.url} and other settings under the names that Confluent's serializers use;
     *     keys that have nothing to do with a registry are passed over, so an application's own {@code Properties} fit
     * @throws ConfigException if a setting is missing, malformed or not supported
     */
    public static HttpSchemaRegistry of(Map<?, ?> settings) {
        return new HttpSchemaRegistry(new RegistrySettings(settings));
    }

    /** Whether a key is meant for a registry client and not for Kafka's, even if this client refuses it. */
    @Internal
    public static boolean isSetting(String key) {
        return RegistrySettings.isSetting(key);
    }

    /** Proves address, base path and credentials, or throws as any other call would. It needs no permission. */
    @Internal
    public void ping() {
        // Only a registry says "no such schema" in its own words, and listing subjects would need wide permissions.
        Answer answer = servers.send(Request.get("/schemas/ids/" + Integer.MAX_VALUE));
        if (!answer.isDenied()) {
            var unused = answer.schema();
        }
    }

    @Override
    public Optional<RegistrySchema> findById(int id, @Nullable String subjectHint) {
        if (id < 0) {
            return Optional.empty();
        }
        String hint = subjectHint == null ? "" : "?subject=" + Request.encode(subjectHint);
        Answer answer = servers.send(Request.get("/schemas/ids/" + id + hint));
        if (isDeniedForThisSchemaAlone(answer, subjectHint)) {
            return Optional.empty();
        }
        return found(answer, subjectHint == null ? "" : subjectHint);
    }

    @Override
    public Optional<RegistrySchema> findByGuid(UUID guid, @Nullable String subjectHint) {
        Answer answer = servers.send(Request.get("/schemas/guids/" + guid));
        if (answer.status() == 404 && !answer.isNotFound()) {
            // A registry from before GUIDs lacks the route, which looks just like a wrong base path.
            ping();
            return Optional.empty();
        }
        return isDeniedForThisSchemaAlone(answer, subjectHint) ? Optional.empty() : found(answer, "");
    }

    @Override
    public Optional<RegistrySchema> findByVersion(String subject, int version) {
        // Registries answer these with 422 or 500, which would stop or stall the application for one bad reference.
        if (subject.isEmpty() || (version < 1 && version != -1)) {
            return Optional.empty();
        }
        String which = version == -1 ? "latest" : version + "?deleted=true";
        return found(servers.send(Request.get(path(subject) + "/versions/" + which)), subject);
    }

    /**
     * {@inheritDoc}
     *
     * <p>Do not use this for a producer's subject: one that does not exist yet first gets the compatibility
     * {@code NONE}, since output versions can arrive in any order, and a new version inherits no metadata or rules.
     * With {@code auto.register.schemas=false}, the schema is only looked up.
     */
    @Override
    public int register(String subject, RegistrySchema schema) {
        ObjectNode body = SchemaPayload.write(schema);
        Answer known = servers.send(new Request("POST", path(subject) + normalize, body));
        if (!known.isNotFound() && (!autoRegister || extras(known.json(), body).isEmpty())) {
            return known.id();
        }
        if (!autoRegister) {
            throw notRegistered(subject, body);
        }
        Answer latest = latest(subject);
        if (latest.schema().isEmpty()) {
            turnOffCompatibility(subject);
        }
        // What a registration leaves out, it inherits. Another version's rules would have consumers decrypt plain text.
        extras(latest.json(), body).forEach(body::putObject);
        return post(subject, body);
    }

    /** Whether {@link #register} only looks up, and so changes nothing. */
    @Internal
    public boolean isReadOnly() {
        return !autoRegister;
    }

    /** Registers a producer's schema as a serializer would, leaving the subject's compatibility alone. */
    @Internal
    public int registerInput(String subject, RegistrySchema schema) {
        return autoRegister ? post(subject, SchemaPayload.write(schema)) : register(subject, schema);
    }

    @Override
    public String subjectFor(String topic, String recordName) {
        return topic + "-" + (subjectPerRecord ? recordName : "value");
    }

    /** The URLs, without credentials. */
    @Override
    public String toString() {
        return servers.toString();
    }

    /**
     * A registry that grants access by subject can deny an id that no subject has. If the input's own subject can be
     * read, the permissions are in order and the record is at fault; stopping for it would stop every restart too.
     */
    private boolean isDeniedForThisSchemaAlone(Answer answer, @Nullable String inputSubject) {
        return answer.isDenied() && inputSubject != null && latest(inputSubject).isSuccess();
    }

    private Answer latest(String subject) {
        return servers.send(Request.get(path(subject) + "/versions/latest"));
    }

    private static SetupException notRegistered(String subject, ObjectNode body) {
        ObjectNode shown = SchemaPayload.hideSensitive(body);
        String filling = shown.equals(body) ? "" : ", with the input schema's values for " + Credentials.HIDDEN;
        return new SetupException(("auto.register.schemas is false, and the subject %s lacks the output schema. "
                        + "Register it by posting this to %s/versions%s: %s")
                .formatted(subject, path(subject), filling, shown));
    }

    private int post(String subject, JsonNode body) {
        return servers.send(new Request("POST", path(subject) + "/versions" + normalize, body))
                .id();
    }

    private void turnOffCompatibility(String subject) {
        JsonNode none = SchemaPayload.JSON.createObjectNode().put("compatibility", "NONE");
        Answer answer = servers.send(new Request("PUT", "/config/" + Request.encode(subject), none));
        if (answer.status() == 403 || answer.status() == 404) {
            log.warn(
                    "Could not set the compatibility of the new subject {} to NONE: {}. "
                            + "If the registry's default refuses a later version, set it by hand.",
                    subject,
                    answer.summary());
        } else {
            answer.requireSuccess();
        }
    }

    /** The inheritable fields that a stored version has and ours lacks. */
    private static List<String> extras(JsonNode stored, JsonNode ours) {
        return Stream.of(SchemaPayload.METADATA, SchemaPayload.RULE_SET)
                .filter(field -> !stored.path(field).isEmpty() && !ours.has(field))
                .toList();
    }

    /** A reference that names no context is in that of its parent, which only this answer can tell. */
    private static Optional<RegistrySchema> found(Answer answer, String askedSubject) {
        Matcher context = CONTEXT.matcher(answer.json().path("subject").asText(askedSubject));
        return answer.schema().map(schema -> context.lookingAt() ? inContext(context.group(), schema) : schema);
    }

    private static RegistrySchema inContext(String context, RegistrySchema schema) {
        List<Reference> references = schema.references().stream()
                .map(each -> CONTEXT.matcher(each.subject()).lookingAt()
                        ? each
                        : new Reference(each.name(), context + each.subject(), each.version()))
                .toList();
        return schema.withReferences(references);
    }

    private static String path(String subject) {
        return "/subjects/" + Request.encode(subject);
    }

    private static boolean subjectPerRecord(RegistrySettings settings) {
        String cure = " Use TopicNameStrategy or TopicRecordNameStrategy.";
        return switch (settings.className(STRATEGY).orElse("TopicNameStrategy")) {
            case "TopicNameStrategy" -> false;
            case "TopicRecordNameStrategy" -> true;
            case "RecordNameStrategy" ->
                throw new ConfigException(STRATEGY + " cannot be RecordNameStrategy: an output record keeps its name, "
                        + "so its schema would go into the producers' own subject." + cure);
            default -> throw new ConfigException("This " + STRATEGY + " is not supported." + cure);
        };
    }
}
