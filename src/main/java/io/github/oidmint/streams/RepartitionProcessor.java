package io.github.oidmint.streams;

import static java.util.Objects.requireNonNull;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.key.KeyReader;
import io.github.oidmint.streams.ids.Outcome;
import io.github.oidmint.streams.setup.TableRules;
import io.github.oidmint.streams.setup.TopicLimits;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** The first step of key ids: sends each record to the inner topic under its key's value. A bad key makes a dead letter here. */
@SuppressWarnings("NullAway.Init") // Streams calls init first.
final class RepartitionProcessor implements Processor<byte[], byte[], byte[], OrderKeepingPartitioner.Value> {
    private final RouteTopology topology;
    private ProcessorContext<byte[], OrderKeepingPartitioner.Value> task;
    private KeyReader keys;
    private TopicLimits inner;
    private DeadLetters deadLetters;
    private OffsetOrder order;
    private @Nullable LastRecord lastRecord;

    RepartitionProcessor(RouteTopology topology) {
        this.topology = topology;
    }

    @Override
    public void init(ProcessorContext<byte[], OrderKeepingPartitioner.Value> context) {
        task = context;
        keys = topology.keysFor(context);
        inner = topology.innerLimitsFor(context);
        deadLetters = topology.deadLettersFor(context);
        order = new OffsetOrder(context);
        lastRecord = new LastRecord(context);
    }

    @Override
    public void process(Record<byte[], byte[]> in) {
        order.check();
        requireNonNull(lastRecord).releaseSoon(in);
        if (TableRules.drops(topology.route(), in.key(), in.value())) {
            topology.observer().passed(Outcome.DROPPED);
            return;
        }
        RecordMetadata origin = task.recordMetadata().orElseThrow();
        Record<byte[], byte[]> out;
        String sink = RouteTopology.TO_INNER;
        try {
            byte[] keyValue = topology.patiently(() -> keys.valueOf(in.key(), in.value(), in.headers()));
            out = new InnerRecord(in, origin.partition(), origin.offset())
                    .toInner(keyValue, task.currentSystemTimeMs());
            inner.requireFits(out.key(), out.value(), out.headers(), "inner");
        } catch (BadRecordException fault) {
            out = deadLetters.of(in, fault, DeadLetters.Origin.of(origin), topology.attemptOf(task, in, null));
            sink = RouteTopology.DEAD_KEYS;
        }
        task.forward(out.withValue(new OrderKeepingPartitioner.Value(out.value(), origin.partition())), sink);
    }

    @Override
    public void close() {
        if (lastRecord != null) {
            lastRecord.cancel();
        }
    }
}
