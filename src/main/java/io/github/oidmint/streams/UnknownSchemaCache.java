package io.github.oidmint.streams;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Document;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.Splicer;
import io.github.oidmint.format.key.KeyReader;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.streams.processor.TaskId;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.apache.kafka.streams.processor.internals.StreamThread;
import org.jspecify.annotations.Nullable;

/**
 * Remembers which records named an unknown schema, so that their replay need not ask the registry again. Garbage names a
 * new schema in each record, and the calls for one batch of it can outlast the transaction. The schema cache forgets an
 * unknown id within seconds, as it must, so each replay would be as slow as the first try, for ever.
 */
final class UnknownSchemaCache {
    /** More than Streams handles between two commits when calls are slow. */
    private static final int CAPACITY = 10_000;

    /** Far longer than a replay takes to come. After that, the same offset is more likely a deliberate second try. */
    private static final Duration VALID_FOR = Duration.ofMinutes(2);

    private static final long NONE = -1;

    /** In a user's own stream, several values can share an offset. */
    private record Key(TaskId task, long offset, int valueHash) {}

    private record Refusal(BadRecordException fault, long givenAtMs) {}

    private final Map<Key, Refusal> refusals = new ConcurrentHashMap<>();

    private final RegistryLagWait lag = new RegistryLagWait(InstantSource.system(), OutageWait::pause);

    /** The look-ups of one life of a task. An aborted transaction ends that, and the replay is the next. */
    private final class OfTask {
        private final ProcessingContext task;
        private long replayUntil;

        OfTask(ProcessingContext task) {
            this.task = task;
            this.replayUntil = refusals.keySet().stream()
                    .filter(key -> key.task().equals(task.taskId()))
                    .mapToLong(Key::offset)
                    .max()
                    .orElse(NONE);
        }

        <T extends @Nullable Object> T check(byte[] value, Supplier<T> lookUp) {
            repeat(value);
            try {
                return checkPatiently(lookUp);
            } catch (BadRecordException fault) {
                remember(value, fault);
                throw fault;
            }
        }

        private <T extends @Nullable Object> T checkPatiently(Supplier<T> lookUp) {
            try {
                return lookUp.get();
            } catch (BadRecordException fault) {
                if (!(Thread.currentThread() instanceof StreamThread)) {
                    // A test driver, which nobody wants to see sleep.
                    throw fault;
                }
                return lag.retry(fault, task.currentStreamTimeMs(), lookUp);
            }
        }

        /** Throws what this record was refused with in an earlier life. */
        private void repeat(byte[] value) {
            if (replayUntil == NONE) {
                return;
            }
            Key key = keyOf(value);
            Refusal refusal = refusals.get(key);
            if (refusal != null && task.currentSystemTimeMs() - refusal.givenAtMs() < VALID_FOR.toMillis()) {
                throw refusal.fault();
            }
            if (key.offset() > replayUntil) {
                replayUntil = NONE;
            }
        }

        private void remember(byte[] value, BadRecordException fault) {
            if (fault.reason() == Reason.UNKNOWN_SCHEMA) {
                if (refusals.size() >= CAPACITY) {
                    refusals.clear();
                }
                refusals.put(keyOf(value), new Refusal(fault, task.currentSystemTimeMs()));
            }
        }

        private Key keyOf(byte[] value) {
            return new Key(
                    task.taskId(),
                    task.recordMetadata().map(RecordMetadata::offset).orElse(NONE),
                    Arrays.hashCode(value));
        }
    }

    Splicer around(Splicer splicer, ProcessingContext task) {
        OfTask life = new OfTask(task);
        return new Splicer() {
            @Override
            public @Nullable Document check(byte[] value, Headers headers) {
                return check(null, value, headers, false);
            }

            @Override
            public @Nullable Document check(
                    byte @Nullable [] key, byte[] value, Headers headers, boolean keyNamesDocument) {
                return life.<@Nullable Document>check(
                        value, () -> splicer.check(key, value, headers, keyNamesDocument));
            }

            @Override
            public boolean outdates(String headerName) {
                return splicer.outdates(headerName);
            }
        };
    }

    KeyReader around(KeyReader keys, ProcessingContext task) {
        OfTask life = new OfTask(task);
        return new KeyReader() {
            @Override
            public byte[] valueOf(byte @Nullable [] key, Headers headers) {
                return valueOf(key, null, headers);
            }

            @Override
            public byte[] valueOf(byte @Nullable [] key, byte @Nullable [] document, Headers headers) {
                return key == null
                        ? keys.valueOf(null, headers)
                        : life.check(key, () -> keys.valueOf(key, document, headers));
            }

            @Override
            public String label() {
                return keys.label();
            }
        };
    }
}
