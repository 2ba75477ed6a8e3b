package io.github.oidmint.bench;

import io.github.oidmint.app.Format;
import io.github.oidmint.kafka.Cluster;
import io.github.oidmint.registry.HttpSchemaRegistry;
import io.github.oidmint.registry.RegistrySchema;
import io.github.oidmint.sandbox.RegistryServer;
import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** A real broker in a process of its own, and a registry. */
final class Arena implements AutoCloseable {
    static final int PARTITIONS = 4;

    private final RegistryServer registry = RegistryServer.start("127.0.0.1", 0);
    private final Jvm broker;
    private final Map<String, String> connection;
    private final Cluster cluster;
    private int topics;

    Arena() throws IOException {
        broker = Jvm.start(BrokerProcess.class, "512m", List.of(dataFolder()));
        String address = broker.readLine();
        connection = Map.of("bootstrap.servers", address, "schema.registry.url", registry.url());
        cluster = Cluster.connect(Map.of("bootstrap.servers", address));
        HttpSchemaRegistry.of(connection).register("posts-value", RegistrySchema.avro(Posts.SCHEMA.toString()));
    }

    /** Memory where there is room for it, so that the disk's moods are not part of the figures. */
    static String dataFolder() {
        File memory = new File("/dev/shm");
        return memory.getUsableSpace() > 10L << 30 ? memory.getPath() : System.getProperty("java.io.tmpdir");
    }

    Cluster cluster() {
        return cluster;
    }

    String newTopic(int partitions) {
        Map<String, String> settings = Map.of("max.message.bytes", String.valueOf(17 << 20), "retention.ms", "-1");
        return cluster.create(new NewTopic("topic-" + topics++, partitions, (short) 1).configs(settings))
                .name();
    }

    /**
     * Sends these values over and over, and returns their bytes. They go in one transaction, so a running application
     * sees none of them until all are there.
     */
    long preload(String topic, int partitions, List<byte[]> values, int documents) {
        long bytes = 0;
        try (Producer<byte[], byte[]> producer = cluster.producer(Map.of(
                "transactional.id",
                "preload",
                "transaction.timeout.ms",
                600_000,
                "batch.size",
                1 << 16,
                "linger.ms",
                50,
                "max.request.size",
                2 << 20))) {
            producer.initTransactions();
            producer.beginTransaction();
            for (int i = 0; i < documents; i++) {
                byte[] value = values.get(i % values.size());
                bytes += value.length;
                var unused = producer.send(new ProducerRecord<>(topic, i % partitions, null, value));
            }
            producer.commitTransaction();
        }
        return bytes;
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
    }
}
