package io.github.oidmint.service;

import static java.util.stream.Collectors.joining;

import io.github.oidmint.Warning;
import io.github.oidmint.Warnings;
import io.github.oidmint.claim.Claim;
import io.github.oidmint.claim.ClaimTopic;
import io.github.oidmint.config.Options;
import io.github.oidmint.config.Route;
import io.github.oidmint.config.ServiceConfig;
import io.github.oidmint.config.Settings;
import io.github.oidmint.id.InstanceName;
import io.github.oidmint.id.Node;
import io.github.oidmint.id.ObjectIdGenerator;
import io.github.oidmint.service.health.HttpEndpoints;
import io.github.oidmint.service.health.Metrics;
import io.github.oidmint.service.health.RouteMonitor;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The life of one process: check every route, create their topics, claim, run them, and stop. */
public final class Service {
    /** Well within the 30 s that Kubernetes allows after SIGTERM. */
    public static final Duration STOP_TIMEOUT = Duration.ofSeconds(15);

    private static final Logger LOG = LoggerFactory.getLogger(Service.class);

    private final ServiceConfig config;
    private final Settings settings;
    private final List<RunningRoute> routes;

    public Service(ServiceConfig config) {
        this.config = config;
        this.settings = config.settings();
        this.routes = config.routes().stream()
                .map(route -> new RunningRoute(
                        config,
                        route,
                        route.isNamed() ? Warnings.logged() : config.settings().warnings()))
                .toList();
    }

    /** Runs until the thread is interrupted or something fails, and has stopped everything when it throws. */
    public void run() throws InterruptedException {
        List<RouteMonitor> monitors = routes.stream().map(RunningRoute::monitor).toList();
        try (HttpEndpoints http = settings.find(Options.HTTP_PORT)
                        .map(port -> new HttpEndpoints(settings.get(Options.HTTP_HOST), port, monitors))
                        .orElse(null);
                RouteThreads threads = new RouteThreads(routes)) {
            threads.each(RunningRoute::plan);
            threads.each(RunningRoute::apply);
            // The claim comes after every check, so that a crash loop adds few claims.
            ObjectIdGenerator generator = config.claimant()
                    .map(route -> ObjectIdGenerator.shared(
                            claim(routes.get(config.routes().indexOf(route)))))
                    .orElse(null);
            // Each route asks after its start, so that loading Micrometer overlaps with joining the group.
            Supplier<Optional<Metrics>> metrics = () -> Optional.ofNullable(http)
                    .map(server -> server.serve(() -> new Metrics(monitors, settings.warnings(), generator)));
            threads.each(route -> route.run(generator, metrics));
        }
    }

    /** What has become of the first route's records so far, in words. */
    public String totals() {
        return routes.get(0).monitor().totals().toString();
    }

    private Node claim(RunningRoute claimant) {
        InstanceName name = settings.instanceName();
        String applications =
                config.routesWithNode().stream().map(Route::applicationId).collect(joining(","));
        Claim wanted = Claim.of(name.value(), ProcessHandle.current().pid(), applications);
        Optional<ClaimTopic> topic = config.claimTopic().map(claims -> new ClaimTopic(claimant.cluster(), claims));
        Node node = topic.map(
                        claims -> claims.claim(wanted, claimant.input(), claimant::hasMadeIds, settings.warnings()))
                .orElse(wanted.node());
        LOG.info(
                "Node {}, {}, for instance '{}' (from {}) and PID {}.",
                node,
                topic.map(claims -> "claimed on " + claims.name()).orElse("not claimed"),
                name.value(),
                name.source(),
                wanted.pid());
        if (topic.isEmpty()) {
            settings.warnings().raise(Warning.NO_CLAIM);
        }
        return node;
    }
}
