package io.github.oidmint.tools.status;

import static io.github.oidmint.kafka.ClusterClient.await;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.github.oidmint.config.Route;
import io.github.oidmint.config.ServiceConfig;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.streams.setup.InnerTopic;
import io.github.oidmint.tools.deadletters.ResendGroup;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsResult;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.AuthorizationException;

/** Asks about routes that share one connection. It changes nothing, and its number of requests does not grow with the routes. */
record StatusReader(ServiceConfig service, List<Route> routes, ClusterClient cluster) implements AutoCloseable {
    /**
     * Each route's lag, by its name. The committed offsets are read before any end offset. So a record that has left the
     * input by then is within the inner topic's end, and is never missed between the two.
     */
    Map<String, Lag> lags(int mostRecords) {
        ListConsumerGroupOffsetsResult groups = offsetsOf(routes.stream().map(Route::applicationId));
        Map<String, Map<TopicPartition, OffsetAndMetadata>> commits = await(groups.all());
        Set<String> names = new HashSet<>();
        for (Route route : routes) {
            names.addAll(service.awaitedTopics(route));
            names.addAll(sources(route, requireNonNull(commits.get(route.applicationId()))));
        }
        Map<String, Topic> topics = describe(names);

        Map<TopicPartition, Long> offsets = new HashMap<>();
        for (Route route : routes) {
            var own = requireNonNull(commits.get(route.applicationId()));
            sources(route, own).forEach(name -> offsets.putAll(committed(Optional.ofNullable(topics.get(name)), own)));
        }
        Map<String, Unread> unread = byTopic(UnreadCounter.count(cluster, offsets, mostRecords));
        return routes.stream().collect(toMap(Route::name, route -> lag(route, topics.keySet(), unread)));
    }

    /** The group's offsets show an inner topic too, so that leaving out {@code --ids key} hides no lag. */
    private static List<String> sources(Route route, Map<TopicPartition, OffsetAndMetadata> commits) {
        String input = route.config().inputTopic();
        String inner = InnerTopic.name(route.applicationId());
        return route.config().hasKeyIds()
                        || commits.keySet().stream()
                                .anyMatch(partition -> partition.topic().equals(inner))
                ? List.of(input, inner)
                : List.of(input);
    }

    private Lag lag(Route route, Set<String> existing, Map<String, Unread> unread) {
        String input = route.config().inputTopic();
        List<String> missing = service.awaitedTopics(route).stream()
                .filter(name -> !existing.contains(name))
                .toList();
        if (!existing.contains(input) && !missing.contains(input)) {
            throw cluster.missing(input);
        }
        return new Lag(
                missing,
                unread.getOrDefault(input, Unread.NONE),
                unread.getOrDefault(InnerTopic.name(route.applicationId()), Unread.NONE));
    }

    /** Adds all else that is to be said of the routes. */
    List<RouteStatus> complete(Map<String, Lag> lags) {
        Map<String, Group> groups = Group.describe(cluster, routes);
        Map<String, Unread> letters = deadLetters();
        return routes.stream()
                .map(route -> new RouteStatus(
                        route,
                        requireNonNull(groups.get(route.applicationId())),
                        requireNonNull(lags.get(route.name())),
                        letters.get(route.config().deadLetterTopic())))
                .toList();
    }

    /** By topic. A route needs no permission to read its dead letters, so a topic whose letters this client cannot count is left out. */
    private Map<String, Unread> deadLetters() {
        List<String> names = routes.stream()
                .map(route -> route.config().deadLetterTopic())
                .distinct()
                .toList();
        ListConsumerGroupOffsetsResult groups = offsetsOf(names.stream().map(ResendGroup::of));
        Map<String, Topic> topics = describe(names);
        Map<String, Unread> letters = new HashMap<>();
        Map<TopicPartition, Long> offsets = new HashMap<>();
        for (String name : names) {
            Topic topic = topics.get(name);
            if (topic == null) {
                letters.put(name, Unread.NONE);
            } else if (topic.allows(AclOperation.READ)) {
                try {
                    offsets.putAll(committed(
                            Optional.of(topic), await(groups.partitionsToOffsetAndMetadata(ResendGroup.of(name)))));
                } catch (AuthorizationException mayNotSeeTheGroup) {
                    // The report says so.
                }
            }
        }
        letters.putAll(byTopic(UnreadCounter.count(cluster, offsets, UnreadCounter.IN_FULL)));
        return letters;
    }

    private ListConsumerGroupOffsetsResult offsetsOf(Stream<String> groups) {
        return cluster.admin()
                .listConsumerGroupOffsets(groups.collect(toMap(id -> id, id -> new ListConsumerGroupOffsetsSpec())));
    }

    /** Those of the topics that exist, without their settings. */
    private Map<String, Topic> describe(Collection<String> names) {
        Map<String, Topic> topics = new HashMap<>();
        cluster.findAll(names).forEach((name, found) -> topics.put(name, new Topic(found, Map.of())));
        return topics;
    }

    private static Map<TopicPartition, Long> committed(
            Optional<Topic> topic, Map<TopicPartition, OffsetAndMetadata> commits) {
        return topic.stream()
                .flatMap(found -> found.topicPartitions().stream())
                .collect(toMap(
                        partition -> partition,
                        partition -> Optional.ofNullable(commits.get(partition))
                                .map(OffsetAndMetadata::offset)
                                .orElse(0L)));
    }

    private static Map<String, Unread> byTopic(Map<TopicPartition, Unread> unread) {
        return unread.entrySet().stream()
                .collect(toMap(entry -> entry.getKey().topic(), Map.Entry::getValue, Unread::plus));
    }

    @Override
    public void close() {
        cluster.close();
    }
}
