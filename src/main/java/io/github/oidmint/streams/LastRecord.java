package io.github.oidmint.streams;

import io.github.oidmint.kafka.RecordSize;
import java.time.Duration;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * Streams keeps each task's last record until its next, so large ones would fill the heap by the partition. A processor
 * cannot reach that reference, but a punctuation replaces it, even one that does nothing.
 */
final class LastRecord {
    private static final int HARMLESS_BYTES = 16 << 10;

    private final ProcessingContext task;
    private @Nullable Cancellable pending;

    LastRecord(ProcessingContext task) {
        this.task = task;
    }

    void releaseSoon(Record<byte[], byte[]> record) {
        if (pending == null && RecordSize.of(record.key(), record.value(), record.headers()) > HARMLESS_BYTES) {
            pending = task.schedule(Duration.ofMillis(1), PunctuationType.WALL_CLOCK_TIME, now -> cancel());
        }
    }

    /** Call it when the task closes. Any punctuation asks for a commit, which after an abort would have stale offsets. */
    void cancel() {
        if (pending != null) {
            pending.cancel();
            pending = null;
        }
    }
}
