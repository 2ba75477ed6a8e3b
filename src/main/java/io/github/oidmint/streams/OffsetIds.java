package io.github.oidmint.streams;

import static io.github.oidmint.id.ObjectId.COUNTER_BITS;
import static io.github.oidmint.id.ObjectId.MAX_COUNTER;
import static io.github.oidmint.id.ObjectId.MAX_SECONDS;

import io.github.oidmint.SetupException;
import io.github.oidmint.id.Node;
import io.github.oidmint.id.ObjectId;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.streams.processor.api.ProcessingContext;

/**
 * Ids that depend on nothing but the input record. Users store them, so the formula never changes.
 *
 * @param requireSameTopic throws if the topic has been made again, or Kafka's time-out if it cannot tell
 */
record OffsetIds(String topic, Uuid topicId, Runnable requireSameTopic) implements IdSource.Factory {
    @Override
    public IdSource forTask(ProcessingContext task) {
        int partition = task.taskId().partition();
        if (partition > Node.MAX_PROCESS) {
            throw new SetupException(
                    "Offset ids allow 65,536 partitions, but %s has more. Use classic ids.".formatted(topic));
        }
        int topicHash = Node.of(topic + ":" + topicId, 0).machine();
        return new IdSource() {
            private long lastOffset = Long.MAX_VALUE;

            @Override
            public ObjectId next(long timestamp) {
                long offset = task.recordMetadata().orElseThrow().offset();
                // An id can only come back when an offset does: at a task's start, or after a step back.
                if (offset <= lastOffset) {
                    requireSameTopic.run();
                }
                lastOffset = offset;
                long seconds = timestamp == Timestamps.MISSING ? 0 : Math.min(timestamp / 1000, MAX_SECONDS);
                int machine = (int) (topicHash + (offset >>> COUNTER_BITS)) & Node.MAX_MACHINE;
                return ObjectId.of(seconds, new Node(machine, partition), (int) offset & MAX_COUNTER);
            }
        };
    }
}
