package io.github.oidmint.streams;

import io.github.oidmint.Internal;
import io.github.oidmint.Warnings;
import io.github.oidmint.format.DocumentFormat;
import io.github.oidmint.format.debezium.TableFormat;
import io.github.oidmint.format.key.KeyFormat;
import io.github.oidmint.format.key.KeyOptions;
import io.github.oidmint.id.Node;
import io.github.oidmint.id.ObjectIdGenerator;
import io.github.oidmint.kafka.ClientSettings;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.registry.HttpSchemaRegistry;
import io.github.oidmint.streams.ids.IdKind;
import io.github.oidmint.streams.ids.NewIds;
import io.github.oidmint.streams.ids.OffsetIds;
import io.github.oidmint.streams.setup.RouteConfig;
import io.github.oidmint.streams.setup.TableRules;
import io.github.oidmint.streams.setup.Wording;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.processor.internals.StreamThread;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Builds a topology, or a step for your own stream, that gives each document an ObjectId.
 *
 * <pre>{@code
 * Topology topology = Oidmint.of(JsonFormat.extended())
 *         .inputTopic("posts")
 *         .outputTopic("posts-with-ids")
 *         .topology(settings);
 * }</pre>
 *
 * <p>Run it with {@code processing.guarantee=exactly_once_v2} and Streams' default exception handlers. Of
 * {@link #instanceName}, {@link #node}, {@link #generator} and {@link #offsetIds}, the last call counts. With none, ids
 * carry the Streams instance's name and the process id, which {@link #topology(Map)} claims. A builder is not
 * thread-safe; what it has built does not change with it.
 */
public final class Oidmint {
    private final DocumentFormat format;
    private final Map<String, Topic> knownTopics = new HashMap<>();
    private String idField = "_id";
    private String inputTopic = "";
    private String outputTopic = "";
    private @Nullable String deadLetterTopic;
    // At most one of these three is set.
    private @Nullable String instanceName;
    private @Nullable ObjectIdGenerator generator;
    private @Nullable OffsetIds offsetIds;

    private boolean classicIds;
    private boolean keyIds;
    private boolean hashIds;
    private @Nullable String idNamespace;
    private @Nullable KeyFormat keyFormat;
    private boolean acceptMixedKeys;
    private boolean acceptEnvelopes;
    private boolean normalizeOwnIds;
    private @Nullable OutputKey outputKey;
    private @Nullable String idHeader;
    private @Nullable OffsetSpec startFrom;

    private Oidmint(DocumentFormat format) {
        this.format = Objects.requireNonNull(format, "format");
    }

    /** Starts a builder for documents in this format. */
    public static Oidmint of(DocumentFormat format) {
        return new Oidmint(format);
    }

    /** Where the documents come from. Required for a topology. */
    public Oidmint inputTopic(String topic) {
        inputTopic = topic;
        return this;
    }

    /** Where they go. Required for a topology, and for a step with a registry, where it names the output's subject. */
    public Oidmint outputTopic(String topic) {
        outputTopic = topic;
        return this;
    }

    /** Where bad records go. The default is the input topic's name with {@code -dlq}. */
    public Oidmint deadLetterTopic(String topic) {
        deadLetterTopic = topic;
        return this;
    }

    /** The top-level field that holds the id. The default is {@code _id}. */
    public Oidmint idField(String name) {
        idField = name;
        return this;
    }

    /** Takes the machine bytes from this name, and not from the Streams instance's own. Only {@link #topology(Map)} claims that node. */
    public Oidmint instanceName(String name) {
        return newIds(Objects.requireNonNull(name, "name"), null, null);
    }

    /** Makes ids with this node, best one from {@code NodeClaim.claim}, on the process's one counter. */
    public Oidmint node(Node node) {
        return generator(ObjectIdGenerator.shared(node));
    }

    /** Makes ids with this generator. A test can fix the instance name, the clock and the counter that way. */
    public Oidmint generator(ObjectIdGenerator generator) {
        return newIds(null, Objects.requireNonNull(generator, "generator"), null);
    }

    /**
     * Derives each id from its record's timestamp, partition and offset, so that a replay gives the same ids. For a
     * whole topology only.
     *
     * @param inputTopicId the input topic's id in Kafka. Look it up at each start: with an old one, a topic that was
     *     made again repeats old ids.
     * @throws IllegalStateException if the input topic is not named yet
     */
    public Oidmint offsetIds(Uuid inputTopicId) {
        return newIds(null, null, new OffsetIds(required(inputTopic, "inputTopic"), inputTopicId, () -> {}));
    }

    private Oidmint newIds(@Nullable String name, @Nullable ObjectIdGenerator given, @Nullable OffsetIds ofOffsets) {
        instanceName = name;
        generator = given;
        offsetIds = ofOffsets;
        return this;
    }

    /**
     * Makes each record a new document, whatever its key. That is the default, but {@link #topology(Map)} asks for this
     * call if the input or the output is compacted, since keys usually name documents there.
     */
    public Oidmint classicIds() {
        classicIds = true;
        keyIds = false;
        hashIds = false;
        return this;
    }

    /**
     * Lets one key keep one id, from its first record to its tombstone. Records are repartitioned by
     * their key's value, through the topic {@code <application id>-by-key}. The map from keys to ids is the state store
     * {@code ids}, and its topic {@code <application id>-ids-changelog} is the only lasting copy, which
     * {@link #topology(Map)} guards. For a whole topology only. Implies {@link #normalizeOwnIds()}.
     */
    public Oidmint keyIds() {
        keyIds = true;
        hashIds = false;
        return this;
    }

    /**
     * Computes each id from its key's value and the input topic's name, so that a key has one id for ever, with no key map.
     * Such an id tells no time or machine. For a whole topology only. Implies {@link #normalizeOwnIds()}.
     */
    public Oidmint hashIds() {
        hashIds = true;
        keyIds = false;
        idNamespace = null;
        return this;
    }

    /** Like {@link #hashIds()}, with this namespace in the place of the input topic's name. */
    public Oidmint hashIds(String namespace) {
        hashIds();
        idNamespace = RouteConfig.requireNamespace(namespace);
        return this;
    }

    /**
     * Says when two keys are the same, for {@link #keyIds()} and {@link #hashIds()}. Without this call, the application's
     * first key decides, with the registry that {@code schema.registry.url} names in the Streams settings.
     */
    public Oidmint keyFormat(KeyFormat keys) {
        keyFormat = Objects.requireNonNull(keys, "keys");
        return this;
    }

    /**
     * With {@link #keyIds()} and {@link #hashIds()}, lets a key whose fields or framing differ from the first key's name
     * another document. Without this call it is a dead letter.
     */
    public Oidmint acceptMixedKeys() {
        acceptMixedKeys = true;
        return this;
    }

    /** Lets an envelope, such as Kafka Connect's or Debezium's, pass as a document. Without this call it is a dead letter. */
    public Oidmint acceptEnvelopes() {
        acceptEnvelopes = true;
        return this;
    }

    /**
     * Writes an own id of 24 hex digits or 12 bytes as a new one would be. Without this call, it stays as it is. A
     * placeholder, such as {@code ""} or zeros, is no id either way.
     */
    public Oidmint normalizeOwnIds() {
        normalizeOwnIds = true;
        return this;
    }

    /** The output's key. Kafka's default partitioner places a record with a new one. For a whole topology only. */
    public Oidmint outputKey(OutputKey key) {
        outputKey = Objects.requireNonNull(key, "key");
        return this;
    }

    /**
     * Also writes the id's 24 hex digits to this header, in the place of any that the input has under that name.
     *
     * @throws IllegalArgumentException if the name is empty, or is one that Kafka's clients or oidmint use
     */
    public Oidmint idHeader(String name) {
        idHeader = Enricher.requireFreeHeader(name);
        return this;
    }

    /**
     * Where an application with no committed offsets begins: {@code OffsetSpec.earliest()}, {@code latest()} or
     * {@code forTimestamp()}. {@link #topology(Map)} asks for it if the output has records already, or if the offsets
     * were lost, and then it refuses {@code latest()}.
     */
    public Oidmint startFrom(OffsetSpec point) {
        startFrom = point;
        return this;
    }

    /**
     * Reads the partition counts, size limits, timestamp limits and cleanup policies of the topics; name them first.
     * Without this call only the producer's size limit and Kafka's default timestamp limits are kept, and a record that
     * a topic refuses stops the application where it should have become a dead letter.
     *
     * @param kafkaSettings how to reach the cluster; the Streams application's settings do
     * @throws io.github.oidmint.SetupException if a topic is missing, or the cluster cannot be reached
     */
    public Oidmint fitTopics(Map<?, ?> kafkaSettings) {
        requireDeadLetterTopic();
        try (ClusterClient cluster = ClusterClient.connect(kafkaSettings)) {
            return fitTopics(
                    routeConfig().topics().stream().map(cluster::require).toList());
        }
    }

    /** Like {@link #fitTopics(Map)}, for topics that the caller has described. */
    Oidmint fitTopics(List<Topic> topics) {
        topics.forEach(topic -> knownTopics.put(topic.name(), topic));
        return this;
    }

    /**
     * Builds a whole topology for the Streams application with these settings; call it before each start. It makes the
     * checks that the service makes, creates the topics that are missing, reads their limits as {@link #fitTopics(Map)}
     * does, and commits a new application's first offsets. With {@link #keyIds()} it empties the application's state
     * directory if that was filled from another map, and migrates a map from release 0.2.0.
     *
     * <p>Classic and key ids are reserved on the topic {@code <application id>-reservations}, so a record that is read
     * again gets the same id. Unless you have given a node or a generator, this call claims one on {@code oidmint-nodes}.
     *
     * @throws org.apache.kafka.common.config.ConfigException if the settings name no {@code processing.guarantee}
     * @throws io.github.oidmint.SetupException if the cluster cannot be reached, or the input or a permission is missing;
     *     if the key map is lost or could be lost; if known documents would get other ids than before; or if
     *     only you can say which ids are right, or where to begin
     * @throws IllegalStateException as {@link #topology()} does
     */
    public Topology topology(Map<?, ?> streamsSettings) {
        Map<String, Object> given = ClientSettings.copyOf(streamsSettings);
        RouteConfig route = wholeRoute(keyOptions(given));
        return new LibraryStartUp(route, given, generator, instanceName).topology(this::unreservedIds);
    }

    /**
     * Builds a whole topology, from the input topic to the output and dead-letter topics. It connects to nothing, so
     * it suits a test. It neither claims nor reserves: on a cluster, run {@link #topology(Map)} instead.
     *
     * @throws IllegalStateException if a topic is not named, if two have the same name, or if one was named after
     *     {@link #fitTopics(Map)} or {@link #offsetIds(Uuid)} needed it; or with both key ids and offset ids
     */
    public Topology topology() {
        RouteConfig route = wholeRoute(keyOptions(Map.of()));
        NewIds ids = unreservedIds();
        Warnings warnings = libraryWarnings();
        NewIds checked = task -> {
            // A test driver never replays.
            if (Thread.currentThread() instanceof StreamThread && route.ids().followsKeys()) {
                throw new IllegalStateException(
                        "topology() neither checks the key map nor repartitions records by key. On a cluster, call topology(settings).");
            } else if (Thread.currentThread() instanceof StreamThread
                    && route.ids().needsNode()) {
                Guarantee.requireChosenForUnreservedIds(task, warnings);
            }
            return ids.forTask(task);
        };
        return unconnected(route, checked, warnings).build();
    }

    /**
     * Adds the step to your own stream. Bad records leave it for the dead-letter topic; the rest go on, with their
     * keys, in the stream that is returned.
     *
     * <p>A record there has no offset of its own, so its id cannot be reserved. One that is replayed after a crash gets
     * another id, and so readers need {@code isolation.level=read_committed}. The step refuses to start if
     * {@code processing.guarantee} is not set.
     *
     * @param keySerde writes the keys of dead letters, and measures the others. It is always given the
     *     dead-letter topic.
     * @throws IllegalStateException with what is for a whole topology only, if neither the dead-letter nor the
     *     input topic is named, or if a topic was named after {@link #fitTopics(Map)}
     */
    public <K> KStream<K, byte[]> addIds(KStream<K, byte[]> documents, Serde<K> keySerde) {
        if (format instanceof TableFormat) {
            throw new IllegalStateException(
                    "DebeziumFormat reads each record's key, so it works only with topology().");
        }
        if (keyIds || hashIds || (outputKey != null && outputKey != OutputKey.KEEP) || startFrom != null) {
            throw new IllegalStateException(
                    "keyIds(), hashIds(), outputKey() and startFrom() work only with topology(). In your own stream, use IdStep.keyIds().");
        }
        if (offsetIds != null) {
            throw new IllegalStateException("offsetIds() works only with topology(), because documents in your own"
                    + " stream may share an offset. Use node() here.");
        }
        requireDeadLetterTopic();
        RouteConfig route = routeConfig(target -> format.splicer(target.withOtherKeys()), keyOptions(Map.of()));
        return StreamStep.addTo(documents, keySerde, unconnected(route, unreservedIds(), libraryWarnings()));
    }

    /** What has been set so far. */
    @Internal
    public RouteConfig routeConfig() {
        return routeConfig(format, keyOptions(Map.of()));
    }

    private KeyOptions keyOptions(Map<String, Object> settings) {
        if (format instanceof TableFormat table && (keyIds || hashIds)) {
            return new KeyOptions(table.keyFormat(), null, false);
        }
        boolean needsRegistry = (keyIds || hashIds) && keyFormat == null && settings.containsKey("schema.registry.url");
        return new KeyOptions(
                keyFormat, needsRegistry ? HttpSchemaRegistry.of(settings) : null, KeyOptions.hasTypeNames(settings));
    }

    private RouteConfig routeConfig(DocumentFormat format, KeyOptions keys) {
        IdKind ids = keyIds ? IdKind.KEY : hashIds ? IdKind.HASH : offsetIds != null ? IdKind.OFFSET : IdKind.CLASSIC;
        OutputKey key =
                outputKey != null ? outputKey : format instanceof TableFormat ? OutputKey.MONGODB : OutputKey.KEEP;
        RouteConfig route = new RouteConfig(
                inputTopic,
                outputTopic,
                Objects.requireNonNullElse(deadLetterTopic, RouteConfig.defaultDeadLetterTopic(inputTopic)),
                format,
                idField,
                ids,
                classicIds || ids != IdKind.CLASSIC,
                normalizeOwnIds,
                keys.acceptingMixed(acceptMixedKeys),
                idNamespace,
                acceptEnvelopes,
                key.fromId(),
                key == OutputKey.MONGODB,
                idHeader,
                startFrom,
                RouteConfig.NEVER_STOP,
                Wording.BUILDER);
        if (Set.copyOf(route.topics()).size() < route.topics().size()) {
            throw new IllegalStateException(
                    "The input, output and dead-letter topics must differ, but are " + route.topics());
        }
        return route;
    }

    static Warnings libraryWarnings() {
        return new Warnings(text -> LoggerFactory.getLogger(Warnings.class).warn(Wording.BUILDER.of(text)));
    }

    private RouteConfig wholeRoute(KeyOptions keys) {
        required(inputTopic, "inputTopic");
        required(outputTopic, "outputTopic");
        if (hashIds && offsetIds != null) {
            throw new IllegalStateException("A route has either hashIds() or offsetIds(). Leave one out.");
        }
        if (keyIds && offsetIds != null) {
            throw new IllegalStateException("keyIds() makes classic ids. Use node() with it, and not offsetIds().");
        }
        if (offsetIds != null && !offsetIds.topic().equals(inputTopic)) {
            throw new IllegalStateException(
                    "offsetIds() was called for %s, so %s would get the same ids. Call it again, with that topic's id."
                            .formatted(offsetIds.topic(), inputTopic));
        }
        RouteConfig route = routeConfig(format, keys);
        TableRules.refusal(route, keyFormat != null).ifPresent(refusal -> {
            throw new IllegalStateException(refusal);
        });
        return route;
    }

    private NewIds unreservedIds() {
        if (offsetIds != null) {
            return offsetIds;
        }
        if (instanceName != null) {
            return NewIds.from(ObjectIdGenerator.shared(
                    Node.of(instanceName, ProcessHandle.current().pid())));
        }
        return generator != null ? NewIds.from(generator) : NewIds.ofStreamsInstance();
    }

    /** With no more knowledge of the cluster than {@link #fitTopics(Map)} has brought. */
    private RouteTopology unconnected(RouteConfig route, NewIds ids, Warnings warnings) {
        if (!knownTopics.isEmpty() && !knownTopics.keySet().containsAll(route.topics())) {
            throw new IllegalStateException("fitTopics() has not seen all of %s. Call it after the topics are named."
                    .formatted(route.topics()));
        }
        return new RouteTopology(route, knownTopics.values(), ids, () -> warnings);
    }

    private void requireDeadLetterTopic() {
        required(Objects.requireNonNullElse(deadLetterTopic, inputTopic), "deadLetterTopic");
    }

    private static String required(String topic, String method) {
        if (topic.isEmpty()) {
            throw new IllegalStateException("A topic is missing. Call " + method + "() first.");
        }
        return topic;
    }
}
