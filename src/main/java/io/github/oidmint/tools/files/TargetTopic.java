package io.github.oidmint.tools.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.kafka.common.config.TopicConfig.MAX_MESSAGE_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_MS_CONFIG;

import io.github.oidmint.SetupException;
import io.github.oidmint.kafka.ClientSettings;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.kafka.TopicAdmin;
import io.github.oidmint.streams.DeadLetters;
import io.github.oidmint.streams.setup.TopicLimits;
import io.github.oidmint.tools.files.read.Documents;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.jspecify.annotations.Nullable;

/** The topic that {@code produce} writes to: what it takes, and a producer's settings to fit it. */
record TargetTopic(Topic topic, long maxRequestBytes) {
    private static final int NEW_TOPIC_BYTES = 17 << 20;
    /** With Kafka's overhead. */
    private static final int LARGEST_RECORD = Documents.MAX_BYTES + 1024;

    private static final int BATCH_BYTES = 256 << 10;
    private static final int BUFFER_BYTES = 32 << 20;

    /** Creates the topic with these partitions if it is missing. */
    static TargetTopic prepare(
            ClusterClient cluster, Map<String, Object> kafka, String name, int partitions, boolean wholeRecords) {
        Map<String, Object> producer = ClientSettings.of("producer.", kafka);
        return new TargetTopic(
                findOrCreate(cluster, name, partitions, wholeRecords),
                Math.min(
                        ClientSettings.number(producer, "max.request.size", Integer.MAX_VALUE),
                        ClientSettings.number(producer, "buffer.memory", Integer.MAX_VALUE)));
    }

    private static Topic findOrCreate(ClusterClient cluster, String name, int partitions, boolean wholeRecords) {
        Optional<TopicDescription> found = cluster.find(name);
        Set<AclOperation> allowed =
                found.map(TopicDescription::authorizedOperations).orElse(null);
        if (allowed != null && !allowed.contains(AclOperation.DESCRIBE_CONFIGS)) {
            // A producer's usual permissions do not show the topic's settings, so the broker has to judge.
            return new Topic(found.orElseThrow(), Map.of(MAX_MESSAGE_BYTES_CONFIG, String.valueOf(LARGEST_RECORD)));
        }
        Optional<Topic> topic = found.map(unused -> cluster.require(name));
        if (!wholeRecords && topic.map(Topic::isCompacted).orElse(false)) {
            throw new SetupException(
                    "The topic %s is compacted, so it needs keys. Send them with --records, or use another topic."
                            .formatted(name));
        }
        return topic.orElseGet(() -> create(cluster, name, partitions, wholeRecords));
    }

    private static Topic create(ClusterClient cluster, String name, int partitions, boolean wholeRecords) {
        NewTopic topic = new NewTopic(name, Optional.of(partitions), Optional.empty());
        Map<String, String> settings = new HashMap<>(Map.of(MAX_MESSAGE_BYTES_CONFIG, String.valueOf(NEW_TOPIC_BYTES)));
        if (wholeRecords) {
            // They bring their own timestamps, which may be of any age.
            settings.put(RETENTION_MS_CONFIG, "-1");
        }
        try {
            return new TopicAdmin(cluster).create(topic.configs(settings));
        } catch (PolicyViolationException | InvalidConfigurationException tooMuchForThisCluster) {
            return new TopicAdmin(cluster).create(topic.configs(Map.of()));
        }
    }

    /** The record; or, if retention would soon delete it, a copy dated now with the old timestamp in a header. */
    ProducerRecord<byte[], byte[]> kept(ProducerRecord<byte[], byte[]> record) {
        Long timestamp = record.timestamp();
        long now = System.currentTimeMillis();
        if (timestamp == null
                || timestamp >= now
                || !topic.settings().containsKey(RETENTION_MS_CONFIG)
                || TopicLimits.of(topic).acceptable(timestamp, now) == timestamp) {
            return record;
        }
        var dated = new ProducerRecord<>(
                record.topic(),
                null,
                now,
                record.key(),
                record.value(),
                List.of(record.headers().toArray()));
        dated.headers().add(DeadLetters.TIMESTAMP, timestamp.toString().getBytes(UTF_8));
        return dated;
    }

    /** The settings that the user's own leave open. */
    Map<String, Object> producerSettings(Map<String, Object> kafka) {
        int maxRecordBytes = Math.min(topic.maxMessageBytes(), LARGEST_RECORD);
        Set<String> given = ClientSettings.of("producer.", kafka).keySet();
        Map<String, Object> settings = new HashMap<>(Map.of(
                "max.request.size",
                maxRecordBytes,
                "buffer.memory",
                Math.max(BUFFER_BYTES, maxRecordBytes),
                // Every partition has a batch open, and all must fit into the buffer.
                "batch.size",
                Math.min(Math.min(BATCH_BYTES, maxRecordBytes), BUFFER_BYTES / 4 / topic.partitions()),
                "linger.ms",
                20,
                // A new partition may refuse the first batch and take the second, which would overtake it.
                "max.in.flight.requests.per.connection",
                1,
                "max.block.ms",
                30_000));
        if (!given.contains("request.timeout.ms")
                && !given.contains("linger.ms")
                && !given.contains("delivery.timeout.ms")) {
            // Kafka's own default waits two minutes for a broker that is gone.
            settings.putAll(Map.of("request.timeout.ms", 20_000, "delivery.timeout.ms", 30_000));
        }
        settings.keySet().removeAll(given);
        return settings;
    }

    /** Why the record must not be sent, if so. A broker would refuse its whole batch, and name no line. */
    @Nullable
    String rejection(Outline record) {
        long size = record.size();
        if (size > LARGEST_RECORD) {
            return "the record is over the limit of %s MiB. Split it.".formatted(Documents.MAX_BYTES >> 20);
        }
        if (size > topic.maxMessageBytes()) {
            return "the document is too large for the topic %s. Raise its max.message.bytes from %s to at least %s."
                    .formatted(topic.name(), topic.maxMessageBytes(), size);
        }
        if (size > maxRequestBytes) {
            return "the document is too large for the producer. Raise max.request.size and buffer.memory to at least %s, or leave them out."
                    .formatted(size);
        }
        if (!record.hasKey() && topic.isCompacted()) {
            return "the record has no key, but the topic is compacted. Add one.";
        }
        if (record.timestamp() != null && !topic.usesLogAppendTime()) {
            long ahead = record.timestamp() - System.currentTimeMillis();
            String limit = ahead > 0 ? "message.timestamp.after.max.ms" : "message.timestamp.before.max.ms";
            if (Math.abs(ahead) > topic.number(limit, Long.MAX_VALUE)) {
                return "the timestamp is beyond the topic's %s. Raise that, or leave the timestamp out."
                        .formatted(limit);
            }
        }
        return null;
    }
}
