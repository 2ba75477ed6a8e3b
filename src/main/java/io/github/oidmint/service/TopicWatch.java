package io.github.oidmint.service;

import io.github.oidmint.SetupException;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.service.clients.RouteClients;
import io.github.oidmint.service.health.RouteMonitor;
import io.github.oidmint.streams.setup.KeyMapTopic;
import io.github.oidmint.streams.setup.ReferenceWatch;
import io.github.oidmint.streams.setup.RouteTopics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.ApiException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds a running route's topics to what they were at its start. */
final class TopicWatch implements RouteClients.Watcher {
    private static final Logger LOG = LoggerFactory.getLogger(TopicWatch.class);

    /** A broker may not have heard of a new topic yet. */
    private static final int LOOKS_BEFORE_MISSING = 3;

    private static final int LOOKS_BETWEEN_SETTINGS = 5;

    /** Those that say which records a topic takes and keeps. */
    private static final List<String> JUDGED_SETTINGS = List.of(
            TopicConfig.CLEANUP_POLICY_CONFIG,
            TopicConfig.RETENTION_MS_CONFIG,
            TopicConfig.RETENTION_BYTES_CONFIG,
            TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
            TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG,
            TopicConfig.MESSAGE_TIMESTAMP_BEFORE_MAX_MS_CONFIG,
            TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG);

    private final RouteMonitor monitor;
    private final ClusterClient cluster;
    private final RouteTopics topics;
    private final ReferenceWatch references;
    private int looks;
    private int looksWithTopicMissing;
    private boolean needsRestart;

    TopicWatch(ClusterClient cluster, RouteTopics topics, ReferenceWatch references, RouteMonitor monitor) {
        this.references = references;
        this.monitor = monitor;
        this.cluster = cluster;
        this.topics = topics;
    }

    /** Whether every partition can be written to. Throws if the set-up has gone wrong. */
    boolean look() {
        boolean available = true;
        Map<String, TopicDescription> found = cluster.findAll(names());
        for (Topic topic : topics.all()) {
            Optional<TopicDescription> now = Optional.ofNullable(found.get(topic.name()));
            boolean isGone = now.isEmpty()
                    ? looksWithTopicMissing + 1 >= LOOKS_BEFORE_MISSING
                    : !now.get().topicId().equals(topic.id());
            if (isGone && topic.equals(topics.reservations())) {
                restartForReservations(topic);
                return false;
            }
            if (now.isEmpty()) {
                // The producer would wait for a deleted topic without end.
                if (++looksWithTopicMissing == LOOKS_BEFORE_MISSING) {
                    throw missing(topic);
                }
                return false;
            }
            requireSame(topic, now.get());
            int partitions = now.get().partitions().size();
            if (partitions > topic.partitions()) {
                LOG.info("{} has {} partitions now, so the route starts again.", topic.name(), partitions);
                needsRestart = true;
            }
            long needed = Math.min(topic.replicationFactor(), topic.minInSyncReplicas());
            available &= now.get().partitions().stream()
                    .allMatch(partition ->
                            partition.leader() != null && partition.isr().size() >= needed);
        }
        looksWithTopicMissing = 0;
        if (++looks % LOOKS_BETWEEN_SETTINGS == 0) {
            lookAtSettings();
            references.look();
        }
        return available;
    }

    /** Whether a topic has changed so that start-up must judge it again. Kafka's clients would notice new partitions only after five minutes. */
    boolean needsRestart() {
        return needsRestart;
    }

    /** Looks for such a change now, since it may be why Streams has failed. */
    boolean hasChanged() {
        Topic reservations = topics.reservations();
        try {
            if (reservations != null
                    && !reservations
                            .id()
                            .equals(cluster.topicIds(List.of(reservations.name()), ClusterClient.TIMEOUT)
                                    .get(reservations.name()))) {
                restartForReservations(reservations);
            } else {
                lookAtSettings();
            }
        } catch (ApiException e) {
            LOG.debug("Kafka did not describe the topics", e);
        }
        return needsRestart;
    }

    private void restartForReservations(Topic reservations) {
        LOG.warn("{} was deleted, so the route starts again.", reservations.name());
        needsRestart = true;
    }

    private List<String> names() {
        return topics.all().stream().map(Topic::name).toList();
    }

    private void lookAtSettings() {
        Map<String, Topic> described = cluster.describeAll(names());
        for (Topic atStart : topics.all()) {
            Optional.ofNullable(described.get(atStart.name()))
                    .filter(now -> now.id().equals(atStart.id()))
                    .flatMap(now -> JUDGED_SETTINGS.stream()
                            .filter(key -> !Objects.equals(
                                    now.settings().get(key), atStart.settings().get(key)))
                            .findFirst())
                    .ifPresent(key -> {
                        LOG.info("{} has another {} now, so the route starts again.", atStart.name(), key);
                        needsRestart = true;
                    });
        }
    }

    /** Throws unless the input is the topic that it was at the start. */
    void requireSameInput() {
        String input = topics.input().name();
        requireSame(topics.input(), cluster.find(input).orElseThrow(() -> cluster.missing(input)));
    }

    /**
     * A topic that was made again, perhaps by a broker that creates topics on demand, has other limits, and offsets that
     * start over.
     */
    private void requireSame(Topic atStart, TopicDescription now) {
        if (!now.topicId().equals(atStart.id())) {
            throw atStart.equals(topics.keyMap()) ? missing(atStart) : ClusterClient.madeAgain(atStart.name());
        }
    }

    private SetupException missing(Topic topic) {
        return topic.equals(topics.keyMap()) ? KeyMapTopic.deleted(topic.name()) : cluster.missing(topic.name());
    }

    /** A failure of Streams, in better words if a change to the input has caused it. */
    RuntimeException explain(Throwable failure) {
        try {
            requireSameInput();
        } catch (SetupException changed) {
            return changed;
        } catch (ApiException e) {
            LOG.debug("Kafka did not say whether the input is there", e);
        }
        return new KafkaException(failure);
    }

    @Override
    public void missed(TopicPartition partition, long wanted, long start) {
        monitor.missed(partition, wanted, start);
    }
}
