package io.github.oidmint.streams;

import java.util.Optional;
import java.util.Set;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the records of an input partition together, and so in order. Kafka's default would scatter those without a key,
 * and move those that another client's partitioner placed. Only when the partition counts differ does a key decide.
 */
record OrderKeepingPartitioner(int inputPartitions) implements StreamPartitioner<byte @Nullable [], Outgoing> {
    @Override
    @SuppressWarnings("removal") // Deprecated, and yet the interface's only abstract method.
    public Optional<Set<Integer>> partitions(String topic, byte @Nullable [] key, Outgoing record, int partitions) {
        return key == null || partitions == inputPartitions
                ? Optional.of(Set.of(record.inputPartition() % partitions))
                : Optional.empty();
    }
}
