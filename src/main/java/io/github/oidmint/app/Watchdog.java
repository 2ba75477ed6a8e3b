package io.github.oidmint.app;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.github.oidmint.SetupException;
import io.github.oidmint.kafka.Cluster;
import io.github.oidmint.kafka.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.streams.KafkaStreams;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at a running instance from the cluster's side: whether its topics are there, and what it has committed. */
final class Watchdog {
    private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);

    /** A broker may not have heard of a new topic yet. */
    private static final int LOOKS_BEFORE_MISSING = 3;

    private final Job job;
    private final Cluster cluster;
    private final Topic input;
    private final KafkaStreams streams;
    private final Totals totals;
    private final Health health;
    private int looksWithTopicMissing;

    Watchdog(Job job, Cluster cluster, Topic input, KafkaStreams streams, Totals totals, Health health) {
        this.job = job;
        this.cluster = cluster;
        this.input = input;
        this.streams = streams;
        this.totals = totals;
        this.health = health;
    }

    /** Gives {@link Health} a reading, unless Kafka does not answer. Throws if the set-up has gone wrong. */
    void look() {
        try {
            requireTopics();
            if (job.hasOffsetIds() && looksWithTopicMissing == 0) {
                requireSameTopic(cluster, input);
            }
            health.record(read());
        } catch (RetriableException e) {
            LOG.debug("Kafka did not answer the watchdog", e);
        }
    }

    /** Offset ids hold the topic's id, so that a topic made again under the same name repeats none of them. */
    static void requireSameTopic(Cluster cluster, Topic input) {
        TopicDescription now = cluster.find(input.name()).orElseThrow(() -> cluster.missing(input.name()));
        if (!now.topicId().equals(input.id())) {
            throw new SetupException("The topic " + input.name() + " was deleted and made again, so its offset ids"
                    + " change. Start oidmint again.");
        }
    }

    /** The producer would wait for a deleted topic without end. */
    private void requireTopics() {
        for (String topic : List.of(job.input(), job.output(), job.deadLetters())) {
            if (cluster.find(topic).isEmpty()) {
                if (++looksWithTopicMissing == LOOKS_BEFORE_MISSING) {
                    throw cluster.missing(topic);
                }
                return;
            }
        }
        looksWithTopicMissing = 0;
    }

    private Health.Reading read() {
        Set<TopicPartition> own = streams.metadataForLocalThreads().stream()
                .flatMap(thread -> thread.activeTasks().stream())
                .flatMap(task -> task.topicPartitions().stream())
                .collect(toSet());
        Map<TopicPartition, OffsetAndMetadata> commits = Cluster.await(
                cluster.admin().listConsumerGroupOffsets(job.applicationId()).partitionsToOffsetAndMetadata());
        Map<TopicPartition, Long> starts = offsets(own, OffsetSpec.earliest());
        Map<TopicPartition, Long> ends = offsets(own, OffsetSpec.latest());
        long committed = 0;
        long lag = 0;
        for (TopicPartition partition : own) {
            OffsetAndMetadata commit = commits.get(partition);
            long offset = commit == null ? 0 : commit.offset();
            committed += offset;
            lag += Math.max(0, ends.getOrDefault(partition, 0L) - Math.max(offset, starts.getOrDefault(partition, 0L)));
        }
        boolean running = streams.state() == KafkaStreams.State.RUNNING;
        return new Health.Reading(running, lag, committed, totals.records(), sinceSlowestPoll());
    }

    private Map<TopicPartition, Long> offsets(Set<TopicPartition> partitions, OffsetSpec which) {
        Map<TopicPartition, OffsetSpec> request = partitions.stream().collect(toMap(key -> key, key -> which));
        var options = new ListOffsetsOptions(IsolationLevel.READ_COMMITTED);
        return Cluster.await(cluster.admin().listOffsets(request, options).all()).entrySet().stream()
                .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().offset()));
    }

    private Duration sinceSlowestPoll() {
        return Duration.ofSeconds(streams.metrics().values().stream()
                .filter(metric -> metric.metricName().name().equals("last-poll-seconds-ago"))
                .filter(metric -> !metric.metricName()
                        .tags()
                        .getOrDefault("client-id", "")
                        .endsWith("-restore-consumer"))
                .mapToLong(metric -> ((Number) metric.metricValue()).longValue())
                .max()
                .orElse(0));
    }
}
