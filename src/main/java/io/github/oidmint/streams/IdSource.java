package io.github.oidmint.streams;

import io.github.oidmint.id.InstanceName;
import io.github.oidmint.id.ObjectId;
import io.github.oidmint.id.ObjectIdGenerator;
import org.apache.kafka.streams.processor.api.ProcessingContext;

/** Where one task's ids come from. */
interface IdSource {
    /** An id for the record that the task is handling, which has this timestamp. */
    ObjectId next(long timestamp);

    interface Factory {
        IdSource forTask(ProcessingContext task);
    }

    static Factory of(ObjectIdGenerator generator) {
        return task -> timestamp -> generator.next();
    }

    /** Names the node only when a task starts, since one topology can run in several Streams instances. */
    static Factory ofStreamsInstance() {
        return task -> of(ObjectIdGenerator.shared(
                        InstanceName.of(task.appConfigs()).node()))
                .forTask(task);
    }
}
