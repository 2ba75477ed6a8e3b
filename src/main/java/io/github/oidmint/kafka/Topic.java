package io.github.oidmint.kafka;

import static java.util.stream.Collectors.joining;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_COMPACT;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_DELETE;
import static org.apache.kafka.common.config.TopicConfig.MAX_MESSAGE_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_MS_CONFIG;

import io.github.oidmint.Internal;
import io.github.oidmint.SetupException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.TopicConfig;

/** A topic as the cluster described it, with its effective settings. */
@Internal
public record Topic(TopicDescription description, Map<String, String> settings) {
    /** The settings of a log of oidmint's own. The broker sets the timestamps, so that a writer with a wrong clock is not refused. */
    public static final Map<String, String> KEEPS_ALL = Map.of(
            CLEANUP_POLICY_CONFIG,
            CLEANUP_POLICY_DELETE,
            RETENTION_MS_CONFIG,
            "-1",
            RETENTION_BYTES_CONFIG,
            "-1",
            TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG,
            "LogAppendTime");

    /** A broker's default for {@code max.message.bytes}. */
    public static final int DEFAULT_MAX_MESSAGE_BYTES = 1_048_588;

    public String name() {
        return description.name();
    }

    public Uuid id() {
        return description.topicId();
    }

    public int partitions() {
        return description.partitions().size();
    }

    /** The smallest of any partition, since one that is being moved lists its old and its new replicas. */
    public short replicationFactor() {
        return (short) description.partitions().stream()
                .mapToInt(partition -> partition.replicas().size())
                .min()
                .orElseThrow();
    }

    public long minInSyncReplicas() {
        return number(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, 1);
    }

    /** Whether it could lose an acknowledged record that a topic with so many replicas, and so many in sync, would keep. */
    public boolean isWeakerThan(int replicas, long inSync) {
        return replicationFactor() < replicas || minInSyncReplicas() < Math.min(replicas, inSync) || electsUncleanly();
    }

    /** Whether it could lose an acknowledged record that the other would keep. */
    public boolean isWeakerThan(Topic other) {
        return replicationFactor() < other.replicationFactor()
                || minInSyncReplicas() < Math.min(other.replicationFactor(), other.minInSyncReplicas())
                || (electsUncleanly() && !other.electsUncleanly());
    }

    /** Throws a {@link SetupException} if it is weaker than the input. The role, such as "key map", names it in the message. */
    public void requireAsDurableAs(Topic input, String role) {
        if (isWeakerThan(input)) {
            throw new SetupException(
                    "The %s %s could lose records when a broker fails, where the input would not. Give it %s replica(s) with kafka-reassign-partitions.sh, and min.insync.replicas=%s and unclean.leader.election.enable=false with kafka-configs.sh."
                            .formatted(role, name(), input.replicationFactor(), input.minInSyncReplicas()));
        }
    }

    private boolean electsUncleanly() {
        return Boolean.parseBoolean(settings.get(TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG));
    }

    /** The largest batch that it takes, which must also fit one segment. */
    public int maxMessageBytes() {
        return (int) Math.min(
                number(MAX_MESSAGE_BYTES_CONFIG, DEFAULT_MAX_MESSAGE_BYTES),
                number(TopicConfig.SEGMENT_BYTES_CONFIG, Integer.MAX_VALUE));
    }

    public boolean isCompacted() {
        return settings.getOrDefault(CLEANUP_POLICY_CONFIG, "").contains(CLEANUP_POLICY_COMPACT);
    }

    /** Whether the broker replaces each record's timestamp by its own clock. */
    public boolean usesLogAppendTime() {
        return "LogAppendTime".equals(settings.get(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG));
    }

    /** A topic that is only compacted ignores its retention settings. */
    public boolean deletes() {
        return settings.getOrDefault(CLEANUP_POLICY_CONFIG, "delete").contains("delete");
    }

    public List<TopicPartition> topicPartitions() {
        return partitionsOf(description);
    }

    public static List<TopicPartition> partitionsOf(TopicDescription topic) {
        return topic.partitions().stream()
                .map(partition -> new TopicPartition(topic.name(), partition.partition()))
                .toList();
    }

    /** A numeric setting, or {@code fallback} from a broker that does not report it. */
    public long number(String setting, long fallback) {
        String value = settings.get(setting);
        return value == null ? fallback : Long.parseLong(value);
    }

    /** Whether the broker lets this client do that, or does not say. */
    public boolean allows(AclOperation operation) {
        Set<AclOperation> allowed = description.authorizedOperations();
        return allowed == null || allowed.contains(operation);
    }

    /** Throws a {@link SetupException} that names each of these permissions that this client lacks. */
    public void require(AclOperation... operations) {
        String denied = Stream.of(operations)
                .filter(operation -> !allows(operation))
                .map(AclOperation::name)
                .map(name -> name.charAt(0) + name.substring(1).toLowerCase(Locale.ROOT))
                .collect(joining(" and "));
        if (!denied.isEmpty()) {
            throw ClusterClient.denied(denied, "topic " + name());
        }
    }

    /**
     * Throws a {@link SetupException} if Kafka would delete records of its own accord.
     *
     * @param role what the topic is to oidmint, such as "claim topic"
     * @param records what it holds, such as "claims"
     * @param address the brokers', for the cure
     */
    public void requireKeepsAll(String role, String records, String address) {
        if (!keepsAll()) {
            throw new SetupException(
                    ("The %s %s %s, so it would forget %s. Run: kafka-configs.sh --bootstrap-server %s --alter --topic %s"
                                    + " --add-config cleanup.policy=delete,retention.ms=-1,retention.bytes=-1")
                            .formatted(
                                    role,
                                    name(),
                                    isCompacted() ? "is compacted" : "has limited retention",
                                    records,
                                    address,
                                    name()));
        }
    }

    public boolean keepsAll() {
        return !isCompacted() && !isLimited(RETENTION_MS_CONFIG) && !isLimited(RETENTION_BYTES_CONFIG);
    }

    private boolean isLimited(String retention) {
        long limit = number(retention, -1);
        return limit >= 0 && limit != Long.MAX_VALUE;
    }
}
