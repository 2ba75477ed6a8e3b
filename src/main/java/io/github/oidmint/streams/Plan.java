package io.github.oidmint.streams;

import io.github.oidmint.format.Splicer;

/** What the builder has settled, and all tasks of one topology share. */
record Plan(
        Splicer splicer,
        IdSource.Factory ids,
        int inputPartitions,
        Destination output,
        String deadLetterTopic,
        Destination deadLetters,
        Observer observer,
        DeadLetterLog log,
        UnknownSchemaVerdicts verdicts) {
    static final int UNKNOWN_PARTITIONS = 0;
}
