package io.github.oidmint.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.oidmint.Internal;
import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.key.KeyReader;
import io.github.oidmint.kafka.RecordSize;
import io.github.oidmint.streams.ids.IdPolicy;
import io.github.oidmint.streams.setup.RouteConfig;
import io.github.oidmint.streams.setup.TopicLimits;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** Makes one task's dead letters. Users store them, so the headers' names and values never change. */
@Internal
public final class DeadLetters {
    public static final String REASON = "oidmint.error.reason";
    public static final String TRUNCATED = "oidmint.error.truncated";
    public static final String MESSAGE = "__streams.errors.message";
    public static final String TOPIC = "__streams.errors.topic";
    public static final String PARTITION = "__streams.errors.partition";
    public static final String OFFSET = "__streams.errors.offset";

    /** The input record's timestamp in milliseconds, on each record that has got another. */
    public static final String TIMESTAMP = "oidmint.timestamp";

    /** Only where a key names a document, and then with the kind of id: {@code key} or {@code hash}. */
    public static final String IDS = "oidmint.error.ids";

    /** Beside {@link #IDS}, the label of the route's key format, once that is decided. */
    public static final String KEY_FORMAT = "oidmint.error.key.format";

    /** What {@link Attempts} needs to know a resent record. A resend keeps it. */
    public static final String ATTEMPT = "oidmint.error.attempt";

    /** Empty. A resend puts it on a record whose key has a later one, and it stays if the record fails again. */
    public static final String OVERTAKEN = "oidmint.error.overtaken";

    /** The most that a dead letter takes with no key, no value, and no text in its message. */
    private static final int BARE_BYTES = 710;

    private static final int KEY_FORMAT_BYTES = 50;
    private static final int OVERTAKEN_BYTES = 30;
    private static final int MAX_MESSAGE_CHARS = 1000;
    private static final String KAFKA_PREFIX = "__streams.errors.";
    private static final String OWN_PREFIX = "oidmint.error.";

    /** Never null, which a reader would take for a delete. */
    private static final byte[] DROPPED_VALUE = {};

    private final RouteConfig route;
    private final TopicLimits limits;
    private final ProcessingContext task;
    private final KeyReader keys;
    private final Listener listener;

    /** Where a record was read. */
    record Origin(String topic, int partition, long offset) {
        static Origin of(RecordMetadata read) {
            return new Origin(read.topic(), read.partition(), read.offset());
        }
    }

    /** Hears of each dead letter before it is made, and may throw to stop the route. */
    interface Listener {
        void failed(BadRecordException fault, String message, @Nullable Origin origin);
    }

    DeadLetters(RouteConfig route, TopicLimits limits, ProcessingContext task, KeyReader keys, Listener listener) {
        this.route = route;
        this.limits = limits;
        this.task = task;
        this.keys = keys;
        this.listener = listener;
    }

    static boolean isErrorHeader(String name) {
        return name.startsWith(KAFKA_PREFIX) || name.startsWith(OWN_PREFIX);
    }

    /** The original's headers. Those may hold a {@link #TIMESTAMP} too, but the letter's own comes behind its reason. */
    public static List<Header> withoutErrors(Headers headers) {
        List<Header> originals = new ArrayList<>();
        boolean isBehindReason = false;
        for (Header header : headers) {
            isBehindReason |= header.key().equals(REASON);
            if (!isErrorHeader(header.key()) && !(isBehindReason && header.key().equals(TIMESTAMP))) {
                originals.add(header);
            }
        }
        return originals;
    }

    /**
     * The original record with the error headers, less as much of it as its topic cannot hold.
     *
     * @param attempt null where a record has no offset of its own
     */
    Record<byte[], byte[]> of(
            Record<byte[], byte[]> in, BadRecordException fault, @Nullable Origin origin, @Nullable Header attempt) {
        String message = route.wording().of(String.valueOf(fault.getMessage()));
        listener.failed(fault, message, origin);

        List<Header> originals = withoutErrors(in.headers());
        List<Header> errors = errorHeaders(fault, message, origin, in.headers().lastHeader(OVERTAKEN) != null);
        if (attempt != null) {
            errors.add(attempt);
        }
        if (in.timestamp() != IdPolicy.NO_TIMESTAMP) {
            errors.add(text(TIMESTAMP, in.timestamp()));
        }
        // So that it lives for the topic's whole retention.
        long time = task.currentSystemTimeMs();
        Record<byte[], byte[]> letter = letter(in.key(), in.value(), originals, errors, time, null);
        if (isTooLarge(letter)) {
            letter = letter(in.key(), DROPPED_VALUE, originals, errors, time, "value");
        }
        if (isTooLarge(letter)) {
            letter = letter(in.key(), DROPPED_VALUE, List.of(), errors, time, "value,headers");
        }
        if (isTooLarge(letter)) {
            letter = letter(null, DROPPED_VALUE, List.of(), errors, time, "value,headers,key");
        }
        return letter;
    }

    private boolean isTooLarge(Record<byte[], byte[]> letter) {
        return RecordSize.of(letter.key(), letter.value(), letter.headers()) > limits.maxBytes();
    }

    private static Record<byte[], byte[]> letter(
            byte @Nullable [] key,
            byte @Nullable [] value,
            List<Header> originals,
            List<Header> errors,
            long timestamp,
            @Nullable String dropped) {
        Headers headers = new RecordHeaders(originals);
        errors.forEach(headers::add);
        if (dropped != null) {
            headers.add(text(TRUNCATED, dropped));
        }
        return new Record<>(key, value, timestamp, headers);
    }

    private List<Header> errorHeaders(
            BadRecordException fault, String message, @Nullable Origin origin, boolean isOvertaken) {
        int room = Math.max(
                0,
                Math.min(
                        MAX_MESSAGE_CHARS,
                        (limits.maxBytes()
                                        - BARE_BYTES
                                        - (route.ids().followsKeys() ? KEY_FORMAT_BYTES : 0)
                                        - (isOvertaken ? OVERTAKEN_BYTES : 0))
                                / 3));
        List<Header> errors = new ArrayList<>();
        errors.add(text(REASON, fault.reason().label()));
        errors.add(text(KAFKA_PREFIX + "exception", fault.getClass().getName()));
        errors.add(text(MESSAGE, message.substring(0, Math.min(message.length(), room))));
        if (origin != null) {
            errors.add(text(TOPIC, origin.topic()));
            errors.add(text(PARTITION, origin.partition()));
            errors.add(text(OFFSET, origin.offset()));
        }
        if (route.ids().followsKeys()) {
            errors.add(text(IDS, route.ids()));
            if (!keys.label().isEmpty()) {
                errors.add(text(KEY_FORMAT, keys.label()));
            }
        }
        if (isOvertaken) {
            errors.add(text(OVERTAKEN, ""));
        }
        return errors;
    }

    static Header text(String name, Object value) {
        return new RecordHeader(name, String.valueOf(value).getBytes(UTF_8));
    }
}
