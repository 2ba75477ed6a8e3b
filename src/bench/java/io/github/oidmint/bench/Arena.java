package io.github.oidmint.bench;

import io.github.oidmint.app.Format;
import io.github.oidmint.id.ObjectId;
import io.github.oidmint.kafka.Cluster;
import io.github.oidmint.registry.HttpSchemaRegistry;
import io.github.oidmint.registry.RegistrySchema;
import io.github.oidmint.testing.OidmintProcess;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;

/** A broker in a process of its own, and rounds on it that are timed from outside, the same way for every contender. */
final class Arena implements AutoCloseable {
    static final int PARTITIONS = 4;

    /** A preloaded topic. */
    record Input(String topic, Format format, int partitions, long documents, long bytes) {}

    private final OidmintProcess sandbox = OidmintProcess.start(
            Map.of("JAVA_OPTS", "-Xms512m -Xmx512m -Djava.io.tmpdir=" + dataFolder()),
            List.of("sandbox", "--port", "0", "--registry-port", "0"));
    private final Map<String, String> connection;
    private final Cluster cluster;
    private int topics;

    Arena() {
        Matcher ready = sandbox.awaitOutput("ready: \\S+ (\\S+) \\S+ (\\S+)\n");
        connection = Map.of("bootstrap.servers", ready.group(1), "schema.registry.url", ready.group(2));
        cluster = Cluster.connect(Map.of("bootstrap.servers", ready.group(1)));
        HttpSchemaRegistry.of(connection).register("posts-value", RegistrySchema.avro(Posts.SCHEMA.toString()));
        // Otherwise each round's output would stay on the disk for a minute, and be written out in a later round.
        var deleteAtOnce =
                new AlterConfigOp(new ConfigEntry("log.segment.delete.delay.ms", "0"), AlterConfigOp.OpType.SET);
        Cluster.await(cluster.admin()
                .incrementalAlterConfigs(
                        Map.of(new ConfigResource(ConfigResource.Type.BROKER, ""), List.of(deleteAtOnce)))
                .all());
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

    void delete(String topic) {
        Cluster.await(cluster.admin().deleteTopics(List.of(topic)).all());
    }

    /** Fills a new topic with these values, over and over. */
    Input load(Format format, List<byte[]> values, int partitions, int documents) {
        String topic = newTopic(partitions);
        long bytes = 0;
        Map<String, Integer> settings = Map.of(
                "batch.size",
                1 << 16,
                "linger.ms",
                50,
                "max.request.size",
                2 << 20,
                "max.in.flight.requests.per.connection",
                1);
        try (Producer<byte[], byte[]> producer = cluster.producer(settings)) {
            for (int i = 0; i < documents; i++) {
                byte[] value = values.get(i % values.size());
                bytes += value.length;
                var unused = producer.send(new ProducerRecord<>(topic, i % partitions, null, value));
            }
        }
        return new Input(topic, format, partitions, documents, bytes);
    }

    /** The settings of one round. The output's name is also the application id. */
    Map<String, String> settings(String input, String output, Format format, Map<String, String> overrides) {
        Map<String, String> settings = new HashMap<>(connection);
        settings.putAll(Map.of(
                "application.id", output,
                "oidmint.input.topic", input,
                "oidmint.output.topic", output,
                "oidmint.format", format.toString()));
        settings.putAll(overrides);
        return settings;
    }

    /** Documents a second, from the round's first commit to its last. Throws unless each came out once. */
    double round(Worker worker, Input input, Map<String, String> overrides) throws IOException, InterruptedException {
        String output = newTopic(input.partitions());
        worker.start(settings(input.topic(), output, input.format(), overrides));
        long first = awaitCommitted(worker, output, 1);
        long start = System.nanoTime();
        awaitCommitted(worker, output, input.documents());
        double seconds = (System.nanoTime() - start) / 1e9;
        worker.stop();
        LongSummaryStatistics sizes = sizes(output, input.partitions());
        long added = (sizes.getSum() - input.bytes()) / input.documents();
        if (sizes.getCount() != input.documents()
                || (added >= ObjectId.BYTES) == (worker.contender == Contender.COPY)) {
            throw new IllegalStateException("%s documents went in, and %s came out, each %s bytes longer."
                    .formatted(input.documents(), sizes.getCount(), added));
        }
        delete(output);
        return (input.documents() - first) / seconds;
    }

    private long awaitCommitted(Worker worker, String group, long atLeast) throws InterruptedException {
        while (true) {
            long committed = Cluster.await(
                            cluster.admin().listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                    .values()
                    .stream()
                    .mapToLong(OffsetAndMetadata::offset)
                    .sum();
            if (committed >= atLeast) {
                return committed;
            }
            worker.requireAlive();
            Thread.sleep(20);
        }
    }

    Consumer<byte[], byte[]> reader(String topic, int partitions) {
        Consumer<byte[], byte[]> consumer = cluster.consumer(
                Map.of("max.poll.records", 50_000, "receive.buffer.bytes", -1, "fetch.max.bytes", 16 << 20));
        consumer.assign(IntStream.range(0, partitions)
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .toList());
        return consumer;
    }

    private LongSummaryStatistics sizes(String topic, int partitions) {
        try (Consumer<byte[], byte[]> consumer = reader(topic, partitions)) {
            Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
            LongSummaryStatistics sizes = new LongSummaryStatistics();
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> sizes.accept(record.serializedValueSize()));
            }
            return sizes;
        }
    }

    @Override
    public void close() {
        cluster.close();
        sandbox.stop();
    }
}
