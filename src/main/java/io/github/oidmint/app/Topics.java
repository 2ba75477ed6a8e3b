package io.github.oidmint.app;

import io.github.oidmint.kafka.Cluster;
import io.github.oidmint.kafka.Topic;
import java.util.List;

/** A job's three topics, as they were at its start. */
record Topics(Topic input, Topic output, Topic deadLetters) {
    /** Creates the output and dead-letter topics if they are missing. */
    static Topics prepare(Job job, Cluster cluster) {
        Topic input = cluster.require(job.input());
        return new Topics(
                input,
                OutputTopics.findOrCreate(cluster, job.output(), input),
                OutputTopics.findOrCreate(cluster, job.deadLetters(), input));
    }

    List<Topic> all() {
        return List.of(input, output, deadLetters);
    }
}
