package io.github.oidmint.streams.setup;

import static java.util.stream.Collectors.joining;

import io.github.oidmint.SetupException;
import io.github.oidmint.kafka.Topic;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/**
 * The records to which release 0.2.0 gave classic ids. It reserved none, so reading one again would double its document.
 *
 * @param topicId the input's, since one that is made again uses its offsets again
 * @param ends for each partition, the offset at which the group stood at the upgrade
 */
record Unreserved(String topicId, List<Long> ends) {
    static final Unreserved NONE = new Unreserved("", List.of());

    static Unreserved before(Map<TopicPartition, Long> offsets, Topic input) {
        return new Unreserved(
                input.id().toString(),
                input.topicPartitions().stream()
                        .map(partition -> offsets.getOrDefault(partition, 0L))
                        .toList());
    }

    /** Throws if a group that begins at these offsets would read any of them. */
    void requireBehind(String group, Topic input, Map<TopicPartition, Long> starts, Map<TopicPartition, Long> logEnds) {
        if (!topicId.equals(input.id().toString())) {
            return;
        }
        boolean repeats = false;
        Stream.Builder<String> lines = Stream.builder();
        for (TopicPartition partition : input.topicPartitions()) {
            long start = starts.getOrDefault(partition, 0L);
            long end = partition.partition() < ends.size() ? ends.get(partition.partition()) : 0;
            // A partition that ends before it was truncated, and the operator has chosen where to go on.
            long safe = end <= logEnds.getOrDefault(partition, 0L) ? Math.max(start, end) : start;
            repeats |= safe > start;
            lines.add(partition.topic() + "," + partition.partition() + "," + safe);
        }
        if (repeats) {
            throw new SetupException(
                    ("The group %s would read records of %s again that release 0.2.0 processed. That release reserved no ids, so their documents would get second ids."
                                    + " To give all documents new ids, as for an empty collection, use a new --application-id with --start-from earliest."
                                    + " To leave those records out, set the offsets with kafka-consumer-groups.sh --bootstrap-server HOST:PORT --group %s --reset-offsets --from-file FILE --execute,"
                                    + " where FILE has a line for each of these: %s. They are those of the upgrade's start, so if 0.2.0 ran on after that, as in a rolling upgrade,"
                                    + " replace --from-file FILE by --topic %s --to-datetime with a time after its last instance stopped.")
                            .formatted(group, input.name(), group, lines.build().collect(joining(" ")), input.name()));
        }
    }
}
