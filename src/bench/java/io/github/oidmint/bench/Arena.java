package io.github.oidmint.bench;

import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.TopicAdmin;
import io.github.oidmint.registry.HttpSchemaRegistry;
import io.github.oidmint.sandbox.RegistryServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;

/** A real broker in a process of its own, and a registry. */
final class Arena implements AutoCloseable {
    static final int PARTITIONS = 4;
    static final int MANY_PARTITIONS = 64;
    static final int MOST_PARTITIONS = 400;
    static final Map<String, String> HASH_IDS = Map.of("oidmint.ids", "hash");

    private final RegistryServer registry = RegistryServer.start("127.0.0.1", 0);
    private final Jvm broker;
    private final Map<String, String> connection;
    private final ClusterClient cluster;
    private final Path states = Files.createTempDirectory("oidmint-bench-state");
    private int topics;

    Arena() throws IOException {
        broker = Jvm.start(BrokerProcess.class, Jvm.CLASS_PATH, "512m", List.of(dataFolder()));
        String address = broker.readAfter(BrokerProcess.READY);
        connection = Map.of("bootstrap.servers", address, "schema.registry.url", registry.url());
        cluster = ClusterClient.connect(Map.of("bootstrap.servers", address));
        Posts.register(HttpSchemaRegistry.of(connection));
    }

    /** Memory where there is room for it, so that the disk's moods are not part of the figures. */
    static String dataFolder() {
        File memory = new File("/dev/shm");
        return memory.getUsableSpace() > 10L << 30 ? memory.getPath() : System.getProperty("java.io.tmpdir");
    }

    ClusterClient cluster() {
        return cluster;
    }

    String newTopic(int partitions) {
        return newTopic(partitions, "CreateTime");
    }

    /** The broker stamps its records, which tells afterwards how fast they came. */
    String newOutput(int partitions) {
        return newTopic(partitions, "LogAppendTime");
    }

    private String newTopic(int partitions, String timestamps) {
        Map<String, String> settings = Map.of(
                "max.message.bytes",
                String.valueOf(17 << 20),
                "retention.ms",
                "-1",
                "message.timestamp.type",
                timestamps);
        return new TopicAdmin(cluster)
                .create(new NewTopic("topic-" + topics++, partitions, (short) 1).configs(settings))
                .name();
    }

    Map<TopicPartition, Long> ends(String topic, int partitions) {
        try (Consumer<byte[], byte[]> consumer = reader(topic, partitions)) {
            return consumer.endOffsets(consumer.assignment());
        }
    }

    /** The settings of one application. The output's name is also its id. */
    Map<String, String> settings(String input, String output, Format format) {
        Map<String, String> settings = new HashMap<>(connection);
        settings.putAll(Map.of(
                "application.id", output,
                "oidmint.input.topic", input,
                "oidmint.output.topic", output,
                "oidmint.format", format.toString()));
        return settings;
    }

    /** What an application needs for key ids, with a folder of its own on the real disk. */
    Map<String, String> keyIds() throws IOException {
        return Map.of(
                "oidmint.ids",
                "key",
                "state.dir",
                Files.createTempDirectory(states, "").toString());
    }

    Consumer<byte[], byte[]> reader(String topic, int partitions) {
        Consumer<byte[], byte[]> consumer = cluster.consumer(
                Map.of("max.poll.records", 50_000, "receive.buffer.bytes", -1, "fetch.max.bytes", 16 << 20));
        consumer.assign(partitionsOf(topic, partitions));
        return consumer;
    }

    static List<TopicPartition> partitionsOf(String topic, int partitions) {
        return IntStream.range(0, partitions)
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .toList();
    }

    @Override
    public void close() throws IOException {
        cluster.close();
        registry.close();
        broker.close();
        Utils.delete(states.toFile());
    }
}
