package io.github.oidmint.kafka;

import io.github.oidmint.Internal;
import io.github.oidmint.SetupException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;

/**
 * A topic as the cluster would create it. Hosted clusters cap a record's size, often at 8 MiB, and keep some settings
 * to themselves.
 *
 * @param refused the settings that had to be left out
 */
@Internal
public record TopicPlan(NewTopic topic, long maxBytes, List<String> refused) {
    public static final List<String> TIER = List.of(
            TopicConfig.REMOTE_LOG_STORAGE_ENABLE_CONFIG,
            TopicConfig.LOCAL_LOG_RETENTION_MS_CONFIG,
            TopicConfig.LOCAL_LOG_RETENTION_BYTES_CONFIG);

    /** MSK Serverless lets nobody set these. */
    private static final List<String> MANAGED = List.of(
            TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG,
            TopicConfig.DELETE_RETENTION_MS_CONFIG,
            TopicConfig.SEGMENT_BYTES_CONFIG);

    /** Finds the topic nearest to the spec that the cluster would create, by requests that only validate. */
    public static TopicPlan rehearse(TopicSpec spec, ClusterClient cluster) {
        Map<String, String> settings = spec.settings();
        List<List<String>> omissions = Stream.of(
                        List.<String>of(),
                        TIER,
                        MANAGED,
                        Stream.concat(TIER.stream(), MANAGED.stream()).toList())
                .map(keys -> keys.stream().filter(settings::containsKey).toList())
                .distinct()
                .toList();
        String refusal = "";
        for (List<String> omitted : omissions) {
            for (long bytes : spec.sizes()) {
                Map<String, String> tried = new HashMap<>(settings);
                omitted.forEach(tried::remove);
                tried.put(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(bytes));
                NewTopic topic = new NewTopic(spec.name(), spec.partitions(), spec.replicas()).configs(tried);
                try {
                    new TopicAdmin(cluster).rehearseCreation(topic);
                    return new TopicPlan(topic, bytes, omitted);
                } catch (PolicyViolationException | InvalidConfigurationException | InvalidRequestException e) {
                    refusal = String.valueOf(e.getMessage());
                }
            }
        }
        throw new SetupException(
                "Kafka refuses to create %s (%s). Create it yourself.".formatted(spec.name(), refusal));
    }
}
