package io.github.oidmint.streams;

import io.github.oidmint.Warnings;
import io.github.oidmint.claim.Claim;
import io.github.oidmint.claim.ClaimTopic;
import io.github.oidmint.id.InstanceName;
import io.github.oidmint.id.Node;
import io.github.oidmint.id.ObjectIdGenerator;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.streams.ids.NewIds;
import io.github.oidmint.streams.reservations.ReservationCounts;
import io.github.oidmint.streams.setup.Plan;
import io.github.oidmint.streams.setup.RouteConfig;
import io.github.oidmint.streams.setup.RouteTopics;
import io.github.oidmint.streams.setup.StartUp;
import io.github.oidmint.streams.setup.StartedRoute;
import io.github.oidmint.streams.setup.StateDir;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Oidmint#topology(Map)} does on the cluster: the route's start-up, and then the claim of a node.
 *
 * @param settings the Streams application's
 * @param generator null if a node is to be claimed
 * @param instanceName null for the Streams instance's own
 */
record LibraryStartUp(
        RouteConfig route,
        Map<String, Object> settings,
        @Nullable ObjectIdGenerator generator,
        @Nullable String instanceName) {
    /** @param unreserved the ids of a route that needs no node */
    Topology topology(Supplier<NewIds> unreserved) {
        Guarantee.requireChosen(settings);
        StreamsConfig streams = new StreamsConfig(settings);
        route.requireRunsWith(streams);
        Warnings warnings = Oidmint.libraryWarnings();
        try (ClusterClient cluster = ClusterClient.connect(settings)) {
            StartUp startUp = new StartUp(cluster, route, streams);
            Plan plan = startUp.plan();
            startUp.accept(plan, warnings);
            StartedRoute started = startUp.apply(plan, warnings);
            RouteTopics topics = started.topics();
            String applicationId = streams.getString(StreamsConfig.APPLICATION_ID_CONFIG);
            StateDir stateDir = topics.keyMap() == null
                    ? null
                    : new StateDir(
                            topics.keyMap(),
                            Path.of(streams.getString(StreamsConfig.STATE_DIR_CONFIG)),
                            applicationId,
                            InstantSource.system());
            NewIds ids = !route.ids().needsNode()
                    ? unreserved.get()
                    : topics.reservedIds(
                            settings,
                            applicationId,
                            generator != null
                                    ? generator
                                    : claim(cluster, topics.input(), () -> startUp.hasMadeIds(plan), warnings),
                            new ReservationCounts());
            return new RouteTopology(route, started, stateDir, ids, () -> warnings).build();
        }
    }

    private ObjectIdGenerator claim(ClusterClient cluster, Topic input, BooleanSupplier hasMadeIds, Warnings warnings) {
        ClaimTopic claims = new ClaimTopic(cluster, ClaimTopic.DEFAULT_NAME);
        String name =
                instanceName != null ? instanceName : InstanceName.of(settings).value();
        Node node = claims.claim(
                Claim.of(
                        name,
                        ProcessHandle.current().pid(),
                        String.valueOf(settings.get(StreamsConfig.APPLICATION_ID_CONFIG))),
                input,
                hasMadeIds,
                warnings);
        return ObjectIdGenerator.shared(node);
    }
}
