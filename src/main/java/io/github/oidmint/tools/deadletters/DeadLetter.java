package io.github.oidmint.tools.deadletters;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.oidmint.format.Reason;
import io.github.oidmint.format.key.KeyFormat;
import io.github.oidmint.streams.DeadLetters;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** A record of a dead-letter topic. Anyone may have written it, so any header may be missing or wrong. */
record DeadLetter(ConsumerRecord<byte[], byte[]> record) {
    private static final Pattern TOPIC_NAME = Pattern.compile("(?!\\.\\.?$)[a-zA-Z0-9._-]{1,249}");

    record Origin(TopicPartition partition, long offset) {}

    /** Empty if there is none. */
    String header(String name) {
        Header header = record.headers().lastHeader(name);
        return header == null || header.value() == null ? "" : new String(header.value(), UTF_8);
    }

    @Nullable
    Origin origin() {
        String topic = header(DeadLetters.TOPIC);
        try {
            int partition = Integer.parseInt(header(DeadLetters.PARTITION));
            long offset = Long.parseLong(header(DeadLetters.OFFSET));
            return partition < 0 || offset < 0 || !TOPIC_NAME.matcher(topic).matches()
                    ? null
                    : new Origin(new TopicPartition(topic, partition), offset);
        } catch (NumberFormatException unreadable) {
            return null;
        }
    }

    /** The label of its route's key format; empty if keys name no documents there. One that was not recorded counts as bytes. */
    String keyFormat() {
        String label = header(DeadLetters.KEY_FORMAT);
        return header(DeadLetters.IDS).isEmpty()
                ? ""
                : label.isEmpty() ? KeyFormat.bytes().label() : label;
    }

    /** Its original's. A letter of release 0.2.0 has that as its own. */
    long originalTimestamp() {
        return NumberUtils.toLong(header(DeadLetters.TIMESTAMP), record.timestamp());
    }

    /** Why it goes back only if a file names it; null for any other letter. */
    @Nullable
    Outcome heldBack() {
        String reason = header(DeadLetters.REASON);
        if (reason.equals(Reason.REPEATED.label())) {
            return Outcome.REPEATED;
        }
        return reason.equals(Reason.OVERTAKEN.label()) ? Outcome.OVERTAKEN : null;
    }

    boolean isTruncated() {
        return !header(DeadLetters.TRUNCATED).isEmpty();
    }

    /** A topic that was deleted and made again has another record at the original's offset, and a younger one. */
    boolean couldBeCutFrom(ConsumerRecord<byte[], byte[]> original) {
        // A letter of release 0.2.0 has no such header, but the original's timestamp as its own.
        String timestamp = header(DeadLetters.TIMESTAMP);
        return (timestamp.isEmpty()
                        ? original.timestamp() <= record.timestamp()
                        : timestamp.equals(String.valueOf(original.timestamp())))
                && (header(DeadLetters.TRUNCATED).endsWith("key") || Arrays.equals(original.key(), record.key()));
    }
}
