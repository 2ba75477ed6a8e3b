package io.github.oidmint.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.github.oidmint.Internal;
import io.github.oidmint.SetupException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** A connection to a Kafka cluster. Its calls block for {@link #TIMEOUT} at most, and name a missing permission. */
@Internal
public final class ClusterClient implements AutoCloseable {
    /** Short enough that a start against a dead cluster ends within a minute. */
    public static final Duration TIMEOUT = Duration.ofSeconds(20);

    private final Clients clients;
    private final Admin admin;

    private ClusterClient(Map<String, Object> settings) {
        this.clients = new Clients(settings);
        this.admin = clients.admin();
    }

    /**
     * Connects with a Streams application's settings, or a plain client's.
     *
     * @throws SetupException if no broker answers
     */
    public static ClusterClient connect(Map<?, ?> settings) {
        ClusterClient cluster = open(settings);
        try {
            cluster.brokers();
            return cluster;
        } catch (RuntimeException e) {
            cluster.close();
            if (e instanceof TimeoutException) {
                throw new SetupException("No Kafka broker answered at " + cluster.address()
                        + ". Check the address, security.protocol, and that the brokers' advertised listeners"
                        + " can be reached from here.");
            }
            throw e;
        }
    }

    /** Like {@link #connect}, for a caller that waits outages out: it does not ask whether a broker answers. */
    public static ClusterClient open(Map<?, ?> settings) {
        return new ClusterClient(ClientSettings.copyOf(settings));
    }

    public String address() {
        return clients.address();
    }

    public Admin admin() {
        return admin;
    }

    public int brokers() {
        return await(admin.describeCluster().nodes()).size();
    }

    /** Asks after a transaction that does not exist. Only a working coordinator that lets us in can say so. */
    public void pingTransactionCoordinator(String applicationId) {
        try {
            await(admin.describeTransactions(List.of(applicationId + "-check")).all());
        } catch (TransactionalIdNotFoundException expected) {
            // The coordinator has answered.
        } catch (UnsupportedVersionException cannotBeAsked) {
            // Some brokers have transactions but not this request. A fault shows at the first commit then.
        }
    }

    /** The topic's id and partitions, if it exists. Needs no permission beyond Describe. */
    public Optional<TopicDescription> find(String name) {
        return Optional.ofNullable(findAll(List.of(name)).get(name));
    }

    /** The same for those of these topics that exist, by name. They share their requests. */
    public Map<String, TopicDescription> findAll(Collection<String> names) {
        var options = new DescribeTopicsOptions().includeAuthorizedOperations(true);
        return ofExisting(admin.describeTopics(names, options).topicNameValues(), name -> name, "Describe");
    }

    /** The ids of those of these topics that exist, in one request. */
    public Map<String, Uuid> topicIds(List<String> names, Duration timeout) {
        Map<String, Uuid> ids = new HashMap<>();
        admin.describeTopics(names, new DescribeTopicsOptions().timeoutMs((int) timeout.toMillis()))
                .topicNameValues()
                .forEach((name, topic) -> {
                    try {
                        ids.put(name, await(topic).topicId());
                    } catch (UnknownTopicOrPartitionException missing) {
                        // It has no id.
                    }
                });
        return ids;
    }

    /** The topic with its settings, if it exists. */
    public Optional<Topic> describe(String name) {
        return Optional.ofNullable(describeAll(List.of(name)).get(name));
    }

    /** The same for those of these topics that exist, by name. They share their requests. */
    public Map<String, Topic> describeAll(Collection<String> names) {
        Map<String, TopicDescription> found = findAll(names);
        List<ConfigResource> resources = found.keySet().stream()
                .map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name))
                .toList();
        Map<String, Topic> topics = new HashMap<>();
        ofExisting(admin.describeConfigs(resources).values(), ConfigResource::name, "DescribeConfigs")
                .forEach((name, config) -> topics.put(
                        name,
                        new Topic(
                                requireNonNull(found.get(name)),
                                config.entries().stream()
                                        .filter(entry -> entry.value() != null)
                                        .collect(toMap(ConfigEntry::name, ConfigEntry::value)))));
        return topics;
    }

    /** Waits for the answer about each topic, and leaves out the topics that do not exist. */
    private static <K, T> Map<String, T> ofExisting(
            Map<K, KafkaFuture<T>> answers, Function<K, String> nameOf, String permission) {
        Map<String, T> existing = new HashMap<>();
        answers.forEach((topic, answer) -> {
            String name = nameOf.apply(topic);
            try {
                existing.put(name, await(answer));
            } catch (UnknownTopicOrPartitionException missing) {
                // The caller knows what that means.
            } catch (AuthorizationException e) {
                throw denied(permission, "topic " + name);
            }
        });
        return existing;
    }

    /** Like {@link #describe}, for a topic that must exist. */
    public Topic require(String name) {
        return describe(name).orElseThrow(() -> missing(name));
    }

    /** The failure for a topic that should exist and does not. */
    public SetupException missing(String topic) {
        return missing(topic, address());
    }

    public static SetupException missing(String topic, String address) {
        return new SetupException(
                "The topic %s does not exist on %s. Check its name, or create it.".formatted(topic, address));
    }

    /** The failure for a topic whose id has changed while oidmint ran. */
    public static SetupException madeAgain(String topic) {
        return new SetupException(
                "The topic %s was deleted and made again. Check its settings, then start oidmint again."
                        .formatted(topic));
    }

    /**
     * Appends an entry to one of oidmint's own logs, perhaps more than once, and returns the offset of a copy that is safely
     * stored. The user's tuning is for documents, and here could only delay a start. With idempotence off, the round trip for a
     * producer id is saved.
     */
    public long append(TopicPartition log, byte[] entry) {
        int timeoutMs = (int) TIMEOUT.toMillis();
        try (Producer<byte[], byte[]> producer = producer(Map.of(
                "linger.ms",
                0,
                "max.block.ms",
                timeoutMs,
                "request.timeout.ms",
                timeoutMs / 2,
                "delivery.timeout.ms",
                timeoutMs,
                "enable.idempotence",
                false))) {
            return await(producer.send(new ProducerRecord<>(log.topic(), log.partition(), null, entry)))
                    .offset();
        }
    }

    public Map<TopicPartition, Long> offsets(
            Collection<TopicPartition> partitions, OffsetSpec which, IsolationLevel isolation) {
        Map<TopicPartition, OffsetSpec> request = partitions.stream().collect(toMap(key -> key, key -> which));
        return await(admin.listOffsets(request, new ListOffsetsOptions(isolation))
                        .all())
                .entrySet()
                .stream()
                .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().offset()));
    }

    /** Whether the topic exists and was ever written to, even if retention has emptied it since. */
    public boolean hasHadRecords(String topic, IsolationLevel isolation) {
        return find(topic).stream()
                .flatMap(found -> offsets(Topic.partitionsOf(found), OffsetSpec.latest(), isolation).values().stream())
                .anyMatch(end -> end > 0);
    }

    /** A producer outside any transaction, whose records are on all in-sync replicas once acknowledged. */
    public Producer<byte[], byte[]> producer(Map<String, ?> overrides) {
        return clients.producer(overrides);
    }

    /** A consumer of committed records that joins no group, commits nothing and creates no topic. */
    public Consumer<byte[], byte[]> consumer(Map<String, ?> overrides) {
        return clients.consumer(overrides);
    }

    /** The same for users' documents, which may unpack to any size. */
    public Consumer<byte[], byte[]> boundedConsumer(Map<String, ?> overrides) {
        return clients.boundedConsumer(overrides);
    }

    /** Waits for a client's result, and throws its failure unwrapped. */
    public static <T> T await(Future<T> result) {
        try {
            return result.get();
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new KafkaException(e.getCause());
        }
    }

    /** The failure for a missing permission, such as {@code denied("Read", "group g")}. */
    public static SetupException denied(String operation, String resource) {
        return new SetupException(
                "Kafka denies %s on %s. Grant this client's principal that permission with kafka-acls.sh."
                        .formatted(operation, resource),
                new AuthorizationException(operation + " on " + resource));
    }

    /** Whether the failure is one from {@link #denied}. */
    public static boolean isDenial(RuntimeException failure) {
        return failure instanceof AuthorizationException || failure.getCause() instanceof AuthorizationException;
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
