package io.github.oidmint.config;

import io.github.oidmint.id.InstanceName;
import io.github.oidmint.kafka.ClientSettings;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.streams.setup.RouteTopics;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.StreamsConfig;

/**
 * The user's Kafka settings over oidmint's defaults. The defaults carry no client prefix, so the user's value wins with
 * or without one.
 */
public final class StreamsSettings {
    private static final int MIB = 1 << 20;
    private static final int DEFAULT_MAX_POLL_INTERVAL_MS = 300_000;
    private static final int MOST_POLL_RECORDS = 5000;
    private static final int BATCH_BYTES = 256 << 10;

    private static final int LARGEST_DEFAULT_REQUEST = 64 * MIB;

    /** Streams adds this to the clock, so {@code Long.MAX_VALUE} would overflow. */
    private static final long FOR_EVER_MS = Duration.ofDays(36_500).toMillis();

    private static final Map<String, Object> DEFAULTS = Map.ofEntries(
            Map.entry("processing.guarantee", StreamsConfig.EXACTLY_ONCE_V2),
            // Also under at_least_once, where Streams would give ids to aborted records.
            Map.entry("isolation.level", "read_committed"),
            // Wait out a broker outage of any length. The monitor tells of it, and of a topic that is gone.
            Map.entry("task.timeout.ms", FOR_EVER_MS),
            Map.entry("max.block.ms", FOR_EVER_MS),
            // Streams sets this only for exactly-once, but a throttle can be long under any guarantee.
            Map.entry("delivery.timeout.ms", Integer.MAX_VALUE),
            // A task has one input, so there is nothing to wait for or to order by time.
            Map.entry("max.task.idle.ms", -1),
            // Fetch no more for a task until it has worked off its last poll.
            Map.entry("buffered.records.per.partition", 0),
            Map.entry("max.partition.fetch.bytes", 4 * MIB),
            Map.entry("fetch.max.bytes", 16 * MIB),
            // Let the operating system size the socket buffers.
            Map.entry("send.buffer.bytes", -1),
            Map.entry("receive.buffer.bytes", -1));

    /** A crashed instance's partitions wait this long. The newer group protocol takes these from the broker. */
    private static final Map<String, Object> CLASSIC_GROUP_DEFAULTS =
            Map.of("session.timeout.ms", 10_000, "heartbeat.interval.ms", 1000, "max.poll.records", MOST_POLL_RECORDS);

    /** Streams makes this protocol's consumer itself, so nothing but the count bounds a poll. */
    private static final Map<String, Object> STREAMS_GROUP_DEFAULTS = Map.of("max.poll.records", 500);

    /** With these Streams drops records, or hangs on an oversized one. */
    private static final List<String> REFUSED = List.of(
            "errors.dead.letter.queue.topic.name",
            "processing.exception.handler",
            "production.exception.handler",
            "default.production.exception.handler");

    private final Map<String, Object> values = new HashMap<>(DEFAULTS);
    private final Map<String, Object> user;
    private final StreamsConfig parsed;

    /** Throws a {@link ConfigException} for a value that Streams or one of its clients would refuse. */
    public StreamsSettings(Map<String, Object> user, String applicationId) {
        REFUSED.stream().filter(user::containsKey).findFirst().ifPresent(key -> {
            throw new ConfigException(key + " could lose records here. Leave it out: oidmint writes its own dead"
                    + " letters, to --dead-letter-topic.");
        });
        this.user = user;
        boolean isClassic =
                user.getOrDefault("group.protocol", "classic").toString().equalsIgnoreCase("classic");
        values.putAll(isClassic ? CLASSIC_GROUP_DEFAULTS : STREAMS_GROUP_DEFAULTS);
        // Streams' own default is one for all users, and shuts all but the first out.
        values.put(
                "state.dir",
                Path.of(System.getProperty("java.io.tmpdir"), "oidmint-state-" + System.getProperty("user.name"))
                        .toString());
        values.putAll(user);
        values.put("application.id", applicationId);
        try {
            parsed = new StreamsConfig(values);
            checkClients();
        } catch (IllegalArgumentException e) {
            throw new ConfigException(e.getMessage());
        }
    }

    private void checkClients() {
        Map<String, Object> producer = parsed.getProducerConfigs("check");
        producer.putAll(
                Map.of("key.serializer", ByteArraySerializer.class, "value.serializer", ByteArraySerializer.class));
        var unusedProducer = new ProducerConfig(producer);
        Map<String, Object> consumer = parsed.getRestoreConsumerConfigs("check");
        consumer.putAll(Map.of(
                "key.deserializer", ByteArrayDeserializer.class, "value.deserializer", ByteArrayDeserializer.class));
        var unusedConsumer = new ConsumerConfig(consumer);
    }

    /** The settings for Streams, with a producer that can send whatever these topics accept, and no larger batch. */
    public Map<String, Object> fittedTo(Topic... written) {
        var limits = Stream.of(written).mapToInt(Topic::maxMessageBytes).summaryStatistics();
        int smaller = limits.getMin();
        int larger = limits.getMax();
        Map<String, Object> fitted = new HashMap<>(values);
        fitted.putIfAbsent("batch.size", Math.min(BATCH_BYTES, smaller));
        fitted.putIfAbsent("max.request.size", Math.min(LARGEST_DEFAULT_REQUEST, larger));
        fitted.putIfAbsent("buffer.memory", Math.max(32 * MIB, ClientSettings.number(fitted, "max.request.size", 0)));
        return fitted;
    }

    /**
     * The records of a small poll are still in the processor's cache when their turn comes. But each poll also costs something
     * for every partition.
     */
    public static int pollRecords(int partitions) {
        return (int) Math.min(MOST_POLL_RECORDS, 100L * Math.max(4, partitions));
    }

    /** The same, with fetches, polls and batches that fit the budget. */
    public Map<String, Object> fittedTo(RouteTopics topics, MemoryBudget memory) {
        Topic inner = topics.inner();
        Map<String, Object> fitted = inner == null
                ? fittedTo(topics.output(), topics.deadLetters())
                : fittedTo(topics.output(), topics.deadLetters(), inner);
        if (inner != null) {
            // So that a kill leaves the copy of the key map valid, and only its last changes must be restored.
            fitted.putIfAbsent(StreamsConfig.TRANSACTIONAL_STATE_STORES_CONFIG, true);
            fitted.putIfAbsent(StreamsConfig.STATESTORE_UNCOMMITTED_MAX_BYTES_CONFIG, memory.uncommittedStoreBytes());
        }
        if (!user.containsKey("max.poll.records") && !user.containsKey("consumer.max.poll.records")) {
            // Not for a restore, which does nothing with a record but store it.
            fitted.putIfAbsent("main.consumer.max.poll.records", (int) Math.min(
                    pollRecords(topics.input().partitions()), ClientSettings.number(fitted, "max.poll.records", 1)));
        }
        // With key ids, batches are also open for the inner topic and the map.
        int partitions = topics.output().partitions() + (inner == null ? 0 : 2 * inner.partitions());
        Map.of("fetch.max.bytes", memory.fetchBytes(topics.input()), "batch.size", memory.batchBytes(partitions))
                .forEach((key, most) -> {
                    if (!user.containsKey(key)) {
                        fitted.put(key, (int) Math.min(most, ClientSettings.number(fitted, key, most)));
                    }
                });
        return fitted;
    }

    public int threads() {
        return Math.max(1, parsed.getInt("num.stream.threads"));
    }

    public boolean setsForProducer(String key) {
        return ClientSettings.of("producer.", user).containsKey(key);
    }

    /** Where the directories of key maps go. */
    public Path stateDir() {
        return Path.of(parsed.getString("state.dir"));
    }

    /** The user's own settings, for the clients that work beside Streams. */
    public Map<String, Object> given() {
        return user;
    }

    public StreamsConfig parsed() {
        return parsed;
    }

    public Duration maxPollInterval() {
        return Duration.ofMillis(
                ClientSettings.number(mainConsumer(), "max.poll.interval.ms", DEFAULT_MAX_POLL_INTERVAL_MS));
    }

    private Map<String, Object> mainConsumer() {
        return parsed.getMainConsumerConfigs("check", "check", 1);
    }

    public Duration commitInterval() {
        return Duration.ofMillis(parsed.getLong("commit.interval.ms"));
    }

    public Optional<String> staticMemberId() {
        return InstanceName.groupInstanceId(values);
    }
}
