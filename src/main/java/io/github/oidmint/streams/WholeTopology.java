package io.github.oidmint.streams;

import io.github.oidmint.streams.ids.IdPolicy;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.TimestampExtractor;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** A source, one processor and two sinks. Both sinks use the task's producer, and so share its transaction. */
final class WholeTopology {
    private static final String INPUT = "oidmint-input";
    static final String ADD_IDS = "oidmint-add-ids";
    private static final String OUTPUT = "oidmint-output";
    private static final String DEAD_LETTERS = "oidmint-dead-letters";

    private WholeTopology() {}

    static Topology of(String inputTopic, String outputTopic, Blueprint blueprint) {
        var in = new ByteArrayDeserializer();
        var keys = new ByteArraySerializer();
        Serializer<Outgoing> values = (topic, record) -> record.value();
        var partitioner = new OrderKeepingPartitioner(blueprint.inputPartitions());
        // Streams' own extractors drop a record without a timestamp, or stop the application.
        TimestampExtractor timestamps = (record, partitionTime) -> record.timestamp() < 0
                ? IdPolicy.NO_TIMESTAMP
                : Math.min(record.timestamp(), IdPolicy.NO_TIMESTAMP - 1);
        return new Topology()
                .addSource((AutoOffsetReset) null, INPUT, timestamps, in, in, inputTopic)
                .addProcessor(ADD_IDS, () -> new AddIds(blueprint), INPUT)
                .addSink(
                        OUTPUT,
                        outputTopic,
                        keys,
                        values,
                        blueprint.envelope().hasNewKey() ? null : partitioner,
                        ADD_IDS)
                .addSink(DEAD_LETTERS, blueprint.deadLetterTopic(), keys, values, partitioner, ADD_IDS);
    }

    @SuppressWarnings("NullAway.Init") // Streams calls init first.
    static final class AddIds implements Processor<byte[], byte[], byte[], Outgoing> {
        private final Blueprint blueprint;
        private ProcessorContext<byte[], Outgoing> task;
        private TaskWork work;
        private LastRecord last;

        AddIds(Blueprint blueprint) {
            this.blueprint = blueprint;
        }

        @Override
        public void init(ProcessorContext<byte[], Outgoing> context) {
            task = context;
            work = new TaskWork(blueprint, context);
            last = new LastRecord(context);
        }

        @Override
        public void process(Record<byte[], byte[]> in) {
            last.releaseSoon(in);
            Outgoing out = work.handle(in.key(), in.value(), in.headers(), in.timestamp());
            if (out != null) {
                task.forward(
                        new Record<>(out.key(), out, out.timestamp(), out.headers()),
                        out.isDeadLetter() ? DEAD_LETTERS : OUTPUT);
            }
        }

        @Override
        public void close() {
            last.cancel();
        }
    }
}
