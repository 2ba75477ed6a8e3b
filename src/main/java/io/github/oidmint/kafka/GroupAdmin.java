package io.github.oidmint.kafka;

import static io.github.oidmint.kafka.ClusterClient.await;
import static java.util.stream.Collectors.toMap;

import io.github.oidmint.Internal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.StreamsGroupDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Asks the cluster about consumer groups. */
@Internal
public record GroupAdmin(ClusterClient cluster) {
    /** Whether a group exists and has members. One with {@code group.protocol=streams} answers to a request of its own. */
    public boolean hasMembers(String group) {
        return hasMembers(
                        cluster.admin().describeConsumerGroups(List.of(group)).all(), ConsumerGroupDescription::members)
                .or(() -> hasMembers(
                        cluster.admin().describeStreamsGroups(List.of(group)).all(), StreamsGroupDescription::members))
                .orElse(false);
    }

    /** Empty if there is no group of that kind. */
    private static <G> Optional<Boolean> hasMembers(Future<Map<String, G>> answer, Function<G, Collection<?>> members) {
        try {
            return Optional.of(await(answer).values().stream().map(members).anyMatch(found -> !found.isEmpty()));
        } catch (GroupIdNotFoundException | UnsupportedVersionException e) {
            return Optional.empty();
        }
    }

    /** The offsets that a group has committed. */
    public Map<TopicPartition, Long> committed(String group) {
        return await(cluster.admin().listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                .entrySet()
                .stream()
                .filter(commit -> commit.getValue() != null)
                .collect(toMap(Map.Entry::getKey, commit -> commit.getValue().offset()));
    }
}
