package io.github.oidmint.streams.setup;

import static java.util.Objects.requireNonNull;

import io.github.oidmint.kafka.Topic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.streams.StreamsConfig;

/** Turns a snapshot into a plan, with no I/O. It applies the rules in the order in which {@code check} prints them. */
final class Planner {
    private Planner() {}

    static Plan plan(RouteConfig route, StreamsConfig streams, Optional<DefaultId> defaultId, Snapshot cluster) {
        Draft draft = new Draft(route, streams, defaultId, cluster);
        TopicRules topics = new TopicRules(draft);
        GroupRules group = new GroupRules(draft);
        draft.check(
                "broker",
                () -> "%s answers, and accepts the credentials; %s broker(s)"
                        .formatted(cluster.address(), cluster.brokers()));
        draft.check("input topic", topics::input);
        draft.check("output topic", () -> topics.target(route.outputTopic()));
        draft.check("dead-letter topic", () -> topics.target(route.deadLetterTopic()));
        draft.check("transactions", group::transactions);
        // oidmint's own topics are made like the input, so nothing can be said of them without it.
        draft.input().ifPresent(input -> draft.check("route record", new RouteRules(draft)::routeRecord));
        draft.check("consumer group", group::group);
        draft.input().ifPresent(input -> checkTopicsOfIds(draft, input));
        TableRules.referencedNamespaces(route)
                .forEach(namespace ->
                        draft.check("reference", () -> TableRules.parent(route, namespace, cluster::table)));
        return draft.toPlan();
    }

    /** Holds the application's own topics and its route record to their rules again, once a plan has been applied. */
    static Plan recheck(
            RouteConfig route, StreamsConfig streams, String address, Map<String, Topic> topics, RouteRecord record) {
        Map<String, Supplier<Optional<Topic>>> described = new HashMap<>();
        topics.forEach((name, topic) -> described.put(name, () -> Optional.of(topic)));
        var noOffsets = new Snapshot.InputOffsets(Map.of(), Map.of(), Map.of(), false);
        Draft draft = new Draft(
                route,
                streams,
                Optional.empty(),
                new Snapshot(
                        address,
                        0,
                        described,
                        Map.of(),
                        () -> true,
                        Map::of,
                        () -> noOffsets,
                        name -> false,
                        // Whoever has written another entry is about to join.
                        () -> true,
                        () -> Optional.of(record),
                        List::of,
                        Map.of()));
        Topic input = requireNonNull(draft.find(route.inputTopic()));
        draft.check("route record", new RouteRules(draft)::routeRecord);
        checkTopicsOfIds(draft, input);
        return draft.toPlan();
    }

    private static void checkTopicsOfIds(Draft draft, Topic input) {
        if (draft.route.hasKeyIds()) {
            KeyMapRules keys = new KeyMapRules(draft, input);
            draft.check("key map", keys::keyMap);
            draft.check("inner topic", keys::innerTopic);
        }
        if (draft.route.ids().needsNode()) {
            draft.check("reservations", () -> new TopicRules(draft).reservations(input));
        }
    }
}
