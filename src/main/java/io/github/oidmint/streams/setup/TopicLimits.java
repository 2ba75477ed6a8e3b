package io.github.oidmint.streams.setup;

import static org.apache.kafka.common.config.TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MESSAGE_TIMESTAMP_BEFORE_MAX_MS_CONFIG;

import io.github.oidmint.SetupException;
import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Reason;
import io.github.oidmint.kafka.ClientSettings;
import io.github.oidmint.kafka.RecordSize;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.streams.ids.IdPolicy;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * What a topic accepts. A record must be held to this before it is sent: a refusal by the producer or the broker aborts
 * the transaction whatever a handler answers, and the same record comes back for ever.
 *
 * @param maxAheadMs how far a timestamp may be in the future
 * @param maxBehindMs how far it may be in the past, for the record to be taken and to be kept for a while
 */
public record TopicLimits(int maxBytes, boolean needsKey, long maxAheadMs, long maxBehindMs) {
    /** The smallest limit that holds a dead letter's error headers. */
    private static final int MIN_DEAD_LETTER_BYTES = 1024;

    private static final long DEFAULT_MAX_AHEAD_MS = Duration.ofHours(1).toMillis();
    private static final long LEAST_LIFE_MS = Duration.ofDays(1).toMillis();
    private static final long CLOCK_SKEW_MS = Duration.ofMinutes(1).toMillis();
    private static final int DEFAULT_MAX_REQUEST_SIZE = 1 << 20;
    private static final int DEFAULT_BUFFER_MEMORY = 32 << 20;

    /** A topic that was not described is taken to accept any size, and Kafka's default timestamps. */
    public static TopicLimits of(@Nullable Topic topic) {
        if (topic == null) {
            return new TopicLimits(Integer.MAX_VALUE, false, DEFAULT_MAX_AHEAD_MS, Long.MAX_VALUE);
        }
        if (topic.usesLogAppendTime()) {
            return new TopicLimits(topic.maxMessageBytes(), topic.isCompacted(), Long.MAX_VALUE, Long.MAX_VALUE);
        }
        // Brokers before Kafka 3.6 have one limit for both directions.
        long either = topic.number("message.timestamp.difference.max.ms", Long.MAX_VALUE);
        // Retention counts from a record's timestamp, so an old one would be deleted on arrival.
        long retentionMs = NewTopics.retentionMs(topic);
        long keptBehindMs = retentionMs - Math.min(LEAST_LIFE_MS, retentionMs / 2);
        return new TopicLimits(
                topic.maxMessageBytes(),
                topic.isCompacted(),
                Math.min(either, topic.number(MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG, either)),
                Math.min(keptBehindMs, Math.min(either, topic.number(MESSAGE_TIMESTAMP_BEFORE_MAX_MS_CONFIG, either))));
    }

    /**
     * Describes a topic for dead letters.
     *
     * @throws SetupException if it could lose or refuse one
     */
    public static TopicLimits ofDeadLetters(@Nullable Topic topic) {
        if (topic != null && topic.isCompacted()) {
            throw new SetupException("The dead-letter topic " + topic.name() + " is compacted, so it would lose dead"
                    + " letters that share a key. Set its cleanup.policy to delete, or name another topic.");
        }
        if (topic != null && topic.maxMessageBytes() < MIN_DEAD_LETTER_BYTES) {
            throw new SetupException(
                    "The dead-letter topic %s cannot hold a dead letter's headers. Raise its max.message.bytes to %s or more."
                            .formatted(topic.name(), MIN_DEAD_LETTER_BYTES));
        }
        return of(topic);
    }

    /** These limits, and those of the producer of a Streams application with these settings. */
    public TopicLimits through(Map<String, Object> streamsSettings) {
        Map<String, Object> producer = ClientSettings.of("producer.", streamsSettings);
        long producerLimit = Math.min(
                ClientSettings.number(producer, "max.request.size", DEFAULT_MAX_REQUEST_SIZE),
                ClientSettings.number(producer, "buffer.memory", DEFAULT_BUFFER_MEMORY));
        int limit = (int) Math.min(maxBytes, producerLimit);
        // A codec, the producer's or the topic's, makes bytes that do not compress slightly longer.
        return new TopicLimits(limit - Math.max(128, limit / 1000), needsKey, maxAheadMs, maxBehindMs);
    }

    /** Throws a {@link BadRecordException} if the output topic would refuse this record. */
    public void requireAccepts(byte @Nullable [] key, byte @Nullable [] value, Headers headers) {
        if (key == null && needsKey) {
            throw new BadRecordException(
                    Reason.NO_KEY, "The record has no key, and the output topic is compacted. Produce it with a key.");
        }
        requireFits(key, value, headers, "output");
    }

    /** The same for the record's size alone. The role, such as "output", names the topic in the message. */
    public void requireFits(byte @Nullable [] key, byte @Nullable [] value, Headers headers, String role) {
        long size = RecordSize.of(key, value, headers);
        if (size > maxBytes) {
            throw new BadRecordException(
                    Reason.TOO_LARGE,
                    "The %s record would take %s bytes, and the limit is %s. Raise the %s topic's max.message.bytes or segment.bytes, or the producer's max.request.size."
                            .formatted(role, size, maxBytes, role));
        }
    }

    /** The record's own timestamp if the topic will take it and keep it, else {@code now}. */
    public long acceptable(long timestamp, long now) {
        boolean accepted = timestamp != IdPolicy.NO_TIMESTAMP
                && isWithin(timestamp - now, maxAheadMs)
                && isWithin(now - timestamp, maxBehindMs);
        return accepted ? timestamp : now;
    }

    /** The broker judges later, and by its own clock, so stay clear of the edge. */
    private static boolean isWithin(long distanceMs, long limitMs) {
        return distanceMs <= limitMs - Math.min(CLOCK_SKEW_MS, limitMs / 2);
    }
}
