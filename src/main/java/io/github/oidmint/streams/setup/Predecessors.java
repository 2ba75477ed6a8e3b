package io.github.oidmint.streams.setup;

import io.github.oidmint.SetupException;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.GroupAdmin;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.AuthorizationException;

/** Finds the applications that a route may have been before its output was renamed: those with a default id for its input. */
record Predecessors(ClusterClient cluster, String inputTopic) {
    /** It takes one request, unless a topic's name points to one. What the client may not read is left out. */
    List<String> read() {
        Set<String> topics = ClusterClient.await(cluster.admin().listTopics().names());
        return suspects(topics, inputTopic).stream().filter(this::hasRunOnInput).toList();
    }

    /** Names alone prove nothing: those for the input {@code posts-eu} begin like those for {@code posts}. */
    static List<String> suspects(Set<String> topics, String inputTopic) {
        return topics.stream()
                .filter(topic -> topic.startsWith(DefaultId.prefix(inputTopic)))
                .flatMap(topic -> Stream.of(RouteLog.topic(""), KeyMapTopic.name(""))
                        .filter(topic::endsWith)
                        .map(ending -> topic.substring(0, topic.length() - ending.length())))
                .distinct()
                .sorted()
                .toList();
    }

    private boolean hasRunOnInput(String id) {
        try {
            // A key route of 0.2.0 has no route record, so its offsets must tell.
            return new RouteLog(cluster, id)
                    .read()
                    .map(known -> known.hasRun() && known.input().equals(inputTopic))
                    .orElseGet(() -> StartUp.hasOffsets(new GroupAdmin(cluster).committed(id), inputTopic));
        } catch (AuthorizationException | SetupException unreadable) {
            return false;
        }
    }
}
