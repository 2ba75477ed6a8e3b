package io.github.oidmint.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.TopicAdmin;
import io.github.oidmint.sandbox.Sandbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** One real broker and registry for all tests in the JVM. Each test uses topics of its own. */
public final class TestCluster {
    public static final Duration PATIENCE = OidmintProcess.PATIENCE;

    private static final Sandbox SANDBOX = Sandbox.startOnFreePorts();
    private static final ClusterClient CLUSTER = ClusterClient.connect(settings());
    private static final AtomicInteger NAMES = new AtomicInteger();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(SANDBOX::close));
    }

    private TestCluster() {}

    public static String address() {
        return SANDBOX.bootstrapServers();
    }

    public static String registryUrl() {
        return SANDBOX.registryUrl();
    }

    public static Map<String, String> settings() {
        return Map.of("bootstrap.servers", address());
    }

    public static ClusterClient cluster() {
        return CLUSTER;
    }

    /** A name that no topic has yet. */
    public static String newName() {
        return "topic-" + NAMES.incrementAndGet();
    }

    public static String newTopic(int partitions) {
        return newTopic(partitions, Map.of());
    }

    public static String newTopic(int partitions, Map<String, String> settings) {
        return createTopic(newName(), partitions, settings);
    }

    public static String createTopic(String name, int partitions, Map<String, String> settings) {
        return new TopicAdmin(CLUSTER)
                .create(new NewTopic(name, partitions, (short) 1).configs(settings))
                .name();
    }

    public static void addPartitions(String topic, int total) {
        ClusterClient.await(CLUSTER.admin()
                .createPartitions(Map.of(topic, NewPartitions.increaseTo(total)))
                .all());
        await().atMost(PATIENCE).until(() -> CLUSTER.require(topic).partitions() == total);
    }

    /** Also with the -1 that other clients write for "no timestamp", and which the record's constructor refuses. */
    public static ProducerRecord<byte[], byte[]> stamped(String topic, long timestamp, String value) {
        return new ProducerRecord<>(topic, String.valueOf(timestamp).getBytes(UTF_8), value.getBytes(UTF_8)) {
            @Override
            public Long timestamp() {
                return timestamp;
            }
        };
    }

    public static void deleteTopic(String name) {
        ClusterClient.await(CLUSTER.admin().deleteTopics(List.of(name)).all());
        await().atMost(PATIENCE).until(() -> CLUSTER.find(name).isEmpty());
    }

    /** Sends keyless text values to partition 0. */
    public static void send(String topic, String... values) {
        send(Stream.of(values).map(value -> new ProducerRecord<>(topic, 0, null, value.getBytes(UTF_8))));
    }

    public static void send(Stream<ProducerRecord<byte[], byte[]>> records) {
        // One request at a time: a new partition may refuse the first batch and take the second.
        Map<String, Integer> settings =
                Map.of("max.request.size", 20 << 20, "max.in.flight.requests.per.connection", 1);
        try (Producer<byte[], byte[]> producer = CLUSTER.producer(settings)) {
            records.map(producer::send).toList().forEach(ClusterClient::await);
        }
    }

    /** Every record that is committed by now. */
    public static List<ConsumerRecord<byte[], byte[]>> read(String topic) {
        return read(topic, 0);
    }

    /** Every committed record, once the topic exists and has at least this many. */
    public static List<ConsumerRecord<byte[], byte[]>> read(String topic, int atLeast) {
        await().atMost(PATIENCE).until(() -> CLUSTER.find(topic).isPresent());
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (Consumer<byte[], byte[]> consumer = CLUSTER.consumer(Map.of("max.poll.records", 10_000))) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(info -> new TopicPartition(topic, info.partition()))
                    .toList();
            consumer.assign(partitions);
            await("%s records on %s".formatted(atLeast, topic))
                    .atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(1))
                    .pollInSameThread()
                    .until(() -> {
                        consumer.poll(Duration.ofMillis(50)).forEach(records::add);
                        return records.size() >= atLeast
                                && consumer.endOffsets(partitions).entrySet().stream()
                                        .allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
                    });
        }
        return records;
    }

    public static String text(ConsumerRecord<byte[], byte[]> record) {
        return new String(record.value(), UTF_8);
    }

    /** A header's last value as text, or null. */
    public static String header(ConsumerRecord<byte[], byte[]> record, String name) {
        var header = record.headers().lastHeader(name);
        return header == null ? null : new String(header.value(), UTF_8);
    }
}
