package io.github.oidmint.streams;

import static java.util.Objects.requireNonNull;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.id.ObjectId;
import io.github.oidmint.streams.ids.NewIds;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * One task's work on each record, and the place where the three kinds of failure part ways: a bad record becomes a dead
 * letter, an outage is waited out, and anything else stops the application before the record is committed.
 */
@SuppressWarnings("NullAway.Init") // Streams calls init first.
final class IdProcessor implements Processor<byte[], byte[], byte[], OrderKeepingPartitioner.Value> {
    /** Takes a record to the sink of this name. */
    interface Sinks {
        void forward(Record<byte[], byte[]> record, int inputPartition, String sink);
    }

    private static final long MARK_INTERVAL_MS = 60_000;

    private final RouteTopology topology;
    private long nextMarkMs;
    private ProcessingContext task;
    private Sinks sinks;
    private Enricher enricher;
    private DeadLetters deadLetters;
    private NewIds.@Nullable OfTask newIds;
    private @Nullable ObjectId newId;
    // Null for a step in a user's own stream.
    private @Nullable LastRecord lastRecord;
    private @Nullable OffsetOrder order;

    IdProcessor(RouteTopology topology) {
        this.topology = topology;
    }

    @Override
    public void init(ProcessorContext<byte[], OrderKeepingPartitioner.Value> context) {
        lastRecord = new LastRecord(context);
        order = new OffsetOrder(context);
        init(
                context,
                (out, partition, sink) -> context.forward(
                        out.withValue(new OrderKeepingPartitioner.Value(out.value(), partition)), sink));
    }

    /** Also for a step in a user's own stream, which has no sinks of its own. */
    void init(ProcessingContext context, Sinks to) {
        task = context;
        sinks = to;
        newIds = topology.open(context);
        enricher = topology.enricherFor(context, this::newId);
        deadLetters = topology.deadLettersFor(context);
    }

    @Override
    public void process(Record<byte[], byte[]> read) {
        requireNonNull(newIds).beginRecord(read.headers(), read.timestamp());
        newId = null;
        if (lastRecord != null && order != null) {
            order.check();
            lastRecord.releaseSoon(read);
        }
        if (task.currentSystemTimeMs() >= nextMarkMs) {
            // A task that is killed does not close, and its copy should still be trusted.
            topology.markCurrent(task);
            nextMarkMs = task.currentSystemTimeMs() + MARK_INTERVAL_MS;
        }
        InnerRecord inner = topology.repartitions() ? InnerRecord.of(read.key(), read.value(), read.headers()) : null;
        Record<byte[], byte[]> in = inner == null ? read : inner.input();
        byte[] keyValue = inner == null ? null : read.key();
        int partition = inner == null ? task.taskId().partition() : inner.partition();

        Record<byte[], byte[]> out;
        try {
            out = topology.patiently(() -> enricher.enrich(in, keyValue, task.currentSystemTimeMs()));
        } catch (BadRecordException fault) {
            Header attempt = topology.attemptOf(task, in, () -> newId(in.timestamp()));
            sinks.forward(deadLetters.of(in, fault, origin(inner), attempt), partition, RouteTopology.DEAD_LETTERS);
            return;
        }
        if (out != null) {
            // A tombstone that passes says nothing about the format.
            if (out.value() != null) {
                topology.failures().reset();
            }
            sinks.forward(out, partition, RouteTopology.OUTPUT);
        }
    }

    /** Asks once for each record. An offset that came twice would look like a truncation. */
    private ObjectId newId(long timestamp) {
        if (newId == null) {
            newId = requireNonNull(newIds).apply(timestamp);
        }
        return newId;
    }

    /** Null for a record that a user's punctuator has made. */
    private DeadLetters.@Nullable Origin origin(@Nullable InnerRecord inner) {
        return inner != null
                ? new DeadLetters.Origin(topology.route().inputTopic(), inner.partition(), inner.offset())
                : task.recordMetadata()
                        .filter(read -> read.topic() != null)
                        .map(DeadLetters.Origin::of)
                        .orElse(null);
    }

    @Override
    public void close() {
        if (lastRecord != null) {
            lastRecord.cancel();
        }
        if (newIds != null) {
            topology.close(task, newIds);
            newIds = null;
        }
    }
}
