package io.github.oidmint.streams;

import static java.util.stream.Collectors.toMap;

import io.github.oidmint.Internal;
import io.github.oidmint.SetupException;
import io.github.oidmint.format.Splicer;
import io.github.oidmint.format.key.KeyReader;
import io.github.oidmint.id.ObjectId;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.registry.RegistryUnavailableException;
import io.github.oidmint.streams.ids.IdPolicy;
import io.github.oidmint.streams.ids.NewIds;
import io.github.oidmint.streams.ids.StoredKeyMap;
import io.github.oidmint.streams.setup.KeyFormatDecision;
import io.github.oidmint.streams.setup.KeyMapTopic;
import io.github.oidmint.streams.setup.RouteConfig;
import io.github.oidmint.streams.setup.StartedRoute;
import io.github.oidmint.streams.setup.StateDir;
import io.github.oidmint.streams.setup.TopicLimits;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.processor.TimestampExtractor;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * A route's topology, and what its tasks share: a source, one {@link IdProcessor} and two sinks. Both sinks use the
 * task's producer, and so share its transaction. With key ids, records first pass {@link RepartitionProcessor} and the
 * inner topic.
 */
@Internal
public final class RouteTopology {
    static final String OUTPUT = "oidmint-output";
    static final String DEAD_LETTERS = "oidmint-dead-letters";
    static final String TO_INNER = "oidmint-to-inner";
    static final String DEAD_KEYS = "oidmint-dead-keys";
    private static final String INPUT = "oidmint-input";
    private static final String REPARTITION = "oidmint-repartition";
    private static final String INNER = "oidmint-inner";
    private static final String ADD_IDS = "oidmint-add-ids";

    private final RouteConfig route;
    private final Map<String, Topic> topics;
    private final boolean hasStarted;
    private final @Nullable Topic inner;
    private final @Nullable StateDir stateDir;
    private final NewIds newIds;
    private final KeyReader keys;
    private final @Nullable AutoOffsetReset offsetReset;
    private final Observer observer;
    private final Splicer splicer;
    private final TopicLimits deadLetterLimits;
    private final UnknownSchemaCache unknownSchemas = new UnknownSchemaCache();
    private final DeadLetterLog log = new DeadLetterLog(InstantSource.system());
    private final ConsecutiveFailures failures;

    /**
     * For a route that has started up.
     *
     * @param stateDir null unless it has key ids
     */
    public RouteTopology(
            RouteConfig route, StartedRoute started, @Nullable StateDir stateDir, NewIds newIds, Observer observer) {
        this(
                route,
                true,
                started.topics().all(),
                started.topics().inner(),
                stateDir,
                started.keys(),
                started.offsetReset(),
                newIds,
                observer);
    }

    /** With no start-up, and so no inner topic. A topic that is not described is taken to have Kafka's default limits. */
    RouteTopology(RouteConfig route, Collection<Topic> described, NewIds newIds, Observer observer) {
        this(route, false, described, null, null, KeyFormatDecision.unrecorded(route), null, newIds, observer);
    }

    private RouteTopology(
            RouteConfig route,
            boolean hasStarted,
            Collection<Topic> described,
            @Nullable Topic inner,
            @Nullable StateDir stateDir,
            KeyReader keys,
            @Nullable AutoOffsetReset offsetReset,
            NewIds newIds,
            Observer observer) {
        this.route = route;
        this.hasStarted = hasStarted;
        this.topics = described.stream().collect(toMap(Topic::name, topic -> topic));
        this.inner = inner;
        this.stateDir = stateDir;
        this.keys = keys;
        this.offsetReset = offsetReset;
        this.newIds = newIds;
        this.observer = observer;
        this.splicer = route.splicer(false);
        this.deadLetterLimits = TopicLimits.ofDeadLetters(topics.get(route.deadLetterTopic()));
        this.failures = new ConsecutiveFailures(route.stopAfterDeadLetters());
    }

    public Topology build() {
        var in = new ByteArrayDeserializer();
        var keyBytes = new ByteArraySerializer();
        Serializer<OrderKeepingPartitioner.Value> values = (topic, value) -> value.bytes();
        Topic input = topics.get(route.inputTopic());
        var partitioner = new OrderKeepingPartitioner(input == null ? 0 : input.partitions());
        TimestampExtractor forIds = (record, partitionTime) -> {
            newIds.recordFetched(record, inner == null && record.value() != null);
            return timestamp(record, partitionTime);
        };

        Topology topology = new Topology();
        if (inner == null) {
            topology.addSource(offsetReset, INPUT, forIds, in, in, route.inputTopic());
        } else {
            topology.addSource(offsetReset, INPUT, RouteTopology::timestamp, in, in, route.inputTopic())
                    .addProcessor(REPARTITION, () -> new RepartitionProcessor(this), INPUT)
                    .addSink(
                            TO_INNER,
                            inner.name(),
                            keyBytes,
                            values,
                            new KeyMapPartitioner(inner.partitions()),
                            REPARTITION)
                    .addSink(DEAD_KEYS, route.deadLetterTopic(), keyBytes, values, partitioner, REPARTITION)
                    .addSource(AutoOffsetReset.earliest(), INNER, forIds, in, in, inner.name());
        }
        topology.addProcessor(ADD_IDS, () -> new IdProcessor(this), inner == null ? INPUT : INNER)
                .addSink(
                        OUTPUT,
                        route.outputTopic(),
                        keyBytes,
                        values,
                        route.outputKey() == null ? partitioner : null,
                        ADD_IDS)
                .addSink(DEAD_LETTERS, route.deadLetterTopic(), keyBytes, values, partitioner, ADD_IDS);
        return route.hasKeyIds() ? topology.addStateStore(StoredKeyMap.builder(), ADD_IDS) : topology;
    }

    /** Streams' own extractors drop a record without a timestamp, or stop the application. */
    private static long timestamp(ConsumerRecord<?, ?> record, long unusedPartitionTime) {
        return record.timestamp() < 0 ? IdPolicy.NO_TIMESTAMP : Math.min(record.timestamp(), IdPolicy.NO_TIMESTAMP - 1);
    }

    /** By the map's own count, and by murmur2 whatever the producer's {@code partitioner.class}. */
    private record KeyMapPartitioner(int mapPartitions)
            implements StreamPartitioner<byte[], OrderKeepingPartitioner.Value> {
        @Override
        @SuppressWarnings("removal") // Deprecated, and yet the interface's only abstract method.
        public Optional<Set<Integer>> partitions(
                String topic, byte[] keyValue, OrderKeepingPartitioner.Value value, int partitions) {
            return Optional.of(Set.of(KeyMapTopic.partitionOf(keyValue, mapPartitions)));
        }
    }

    /** A task of {@link IdProcessor} begins. */
    NewIds.OfTask open(ProcessingContext task) {
        if (stateDir != null) {
            stateDir.requireCurrent();
        }
        markCurrent(task);
        // A task starts anew after an abort, and the records that it replays must not count twice.
        failures.reset();
        return newIds.forTask(task);
    }

    void close(ProcessingContext task, NewIds.OfTask ids) {
        ids.close();
        markCurrent(task);
    }

    /** The task's copy of the key map, if it has one, is up to date now. */
    void markCurrent(ProcessingContext task) {
        if (stateDir != null) {
            stateDir.markCurrent(task.taskId().partition());
        }
    }

    /** Does the work, and does it again until an outage has ended. */
    <T extends @Nullable Object> T patiently(Supplier<T> work) {
        try {
            try {
                return work.get();
            } catch (RegistryUnavailableException | TimeoutException outage) {
                return new OutageWait(InstantSource.system(), observer).until(outage, work);
            }
        } catch (SetupException failure) {
            throw route.wording().of(failure);
        }
    }

    Enricher enricherFor(ProcessingContext task, LongFunction<ObjectId> ids) {
        TopicLimits changelog = TopicLimits.of(topics.get(KeyMapTopic.name(task.applicationId())));
        IdPolicy policy = route.idPolicy(ids, () -> new StoredKeyMap(task, StoredKeyMap.NAME, changelog::acceptable));
        return new Enricher(
                route,
                splicer.looksUpSchemas() ? unknownSchemas.around(splicer, task) : splicer,
                keysFor(task),
                hasStarted ? withResends(policy, task) : policy,
                TopicLimits.of(topics.get(route.outputTopic())).through(task.appConfigs()),
                observer);
    }

    KeyReader keysFor(ProcessingContext task) {
        return keys.looksUpSchemas() ? unknownSchemas.around(keys, task) : keys;
    }

    TopicLimits innerLimitsFor(ProcessingContext task) {
        return TopicLimits.of(inner).through(task.appConfigs());
    }

    DeadLetters deadLettersFor(ProcessingContext task) {
        return new DeadLetters(
                route, deadLetterLimits.through(task.appConfigs()), task, keys, (fault, message, origin) -> {
                    failures.add(fault);
                    observer.deadLettered(fault.reason());
                    log.report(fault.reason(), message, origin);
                });
    }

    /**
     * The header that ties a dead letter's record to this attempt at it. Null with no start-up, since ids are not tied to
     * offsets then.
     */
    @Nullable
    Header attemptOf(ProcessingContext task, Record<byte[], byte[]> in, @Nullable Supplier<ObjectId> newId) {
        return hasStarted
                ? patiently(() -> attemptsOf(task).headerFor(in, route.ids().followsKeys() ? null : newId))
                : null;
    }

    private IdPolicy withResends(IdPolicy policy, ProcessingContext task) {
        return route.ids().followsKeys()
                ? Attempts.aroundKeys(policy)
                : attemptsOf(task).around(policy);
    }

    private Attempts attemptsOf(ProcessingContext task) {
        return new Attempts(task.applicationId(), route.inputTopic());
    }

    boolean repartitions() {
        return inner != null;
    }

    RouteConfig route() {
        return route;
    }

    Observer observer() {
        return observer;
    }

    ConsecutiveFailures failures() {
        return failures;
    }
}
