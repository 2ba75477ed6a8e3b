package io.github.oidmint.config;

import io.github.oidmint.streams.setup.RouteConfig;
import io.github.oidmint.streams.setup.TableRules;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;

/**
 * What one process is asked to do. Making one finds every mistake that can be seen without a connection.
 *
 * @param routes one with no name, or named ones in the order of their names
 */
public record ServiceConfig(Settings settings, List<Route> routes) {
    /** The options of {@code run} and {@code check}. */
    public static final List<Option<?>> OPTIONS = Stream.concat(
                    Route.OPTIONS.stream(),
                    Stream.of(
                            Options.ROUTE,
                            Options.INSTANCE_NAME,
                            Options.CLAIM_TOPIC,
                            Options.NO_CLAIM,
                            Options.HTTP_PORT,
                            Options.HTTP_HOST))
            .toList();

    /** Each has some ten threads and six connections to a broker. */
    private static final int MAX_ROUTES = 50;

    /** For a process that is to run the routes, or to say whether it could. */
    public static ServiceConfig of(Settings settings) {
        List<String> names = chosenNames(settings);
        if (names.size() > MAX_ROUTES) {
            throw new ConfigException(
                    "There are %s routes, and one process can run at most %s. Divide them among several processes with --route."
                            .formatted(names.size(), MAX_ROUTES));
        }
        ServiceConfig service = ofAnySize(settings);
        if (!names.isEmpty()) {
            MemoryBudget.requireHeapFor(service.routes.size(), service.threads());
        }
        return service;
    }

    /** For a process that only looks at the routes, and so needs neither heap nor threads for each. */
    public static ServiceConfig ofAnySize(Settings settings) {
        List<String> names = chosenNames(settings);
        ServiceConfig service = new ServiceConfig(
                settings,
                names.isEmpty()
                        ? List.of(Route.of(settings))
                        : names.stream().map(name -> named(settings, name)).toList());
        service.routes.forEach(service::requireDistinctTopics);
        if (!names.isEmpty()) {
            RouteGraph.check(service.routes);
            service.requireNoStrayInput();
        }
        return service;
    }

    /** Whether another route writes to its output, and may have other documents under the same keys. */
    public boolean sharesOutput(Route route) {
        RouteConfig own = route.config();
        return routes.stream()
                .filter(other -> !other.name().equals(route.name()))
                .map(Route::config)
                .anyMatch(other -> other.outputTopic().equals(own.outputTopic())
                        && !other.idNamespace().equals(own.idNamespace()));
    }

    private static List<String> chosenNames(Settings settings) {
        List<String> all = settings.routeNames(Route.OPTIONS);
        List<String> chosen = settings.find(Options.ROUTE).orElse(all);
        for (String name : chosen) {
            if (!RouteKey.isAmong(name, all)) {
                throw new ConfigException(
                        "--route names '%s', but the settings have %s. Check the name, and --command-config."
                                .formatted(name, all.isEmpty() ? "no named route" : "only " + String.join(", ", all)));
            }
        }
        return all.stream().filter(name -> RouteKey.isAmong(name, chosen)).toList();
    }

    private static Route named(Settings settings, String name) {
        try {
            Settings own = settings.ofRoute(name);
            Route.OPTIONS.forEach(own::find);
            return Route.of(own, settings.applicationIds());
        } catch (ConfigException e) {
            throw Route.withName(name, e);
        }
    }

    private void requireDistinctTopics(Route route) {
        List<String> topics = Stream.of(
                        route.config().topics(),
                        route.config().internalTopics(route.applicationId()),
                        claimTopic().stream().toList())
                .flatMap(List::stream)
                .toList();
        if (topics.stream().distinct().count() < topics.size()) {
            throw Route.withName(
                    route.name(),
                    new ConfigException("The input, output, dead-letter and claim topics must all differ, but are "
                            + topics + "."));
        }
    }

    /** Whoever adds a named route to a deployment that has flags may think that both will run. */
    private void requireNoStrayInput() {
        settings.find(Options.INPUT_TOPIC)
                .filter(input -> routes.stream()
                        .map(route -> route.config().inputTopic())
                        .noneMatch(input::equals))
                .ifPresent(input -> {
                    throw new ConfigException(
                            "The input topic %s is set outside any route, and no route reads it. Remove it, or give it a route: oidmint.route.NAME.input.topic."
                                    .formatted(input));
                });
    }

    /**
     * The topics that the route waits for if they do not exist yet. The input of a route with no name is not among them: such a
     * process has nothing else to do, so it refuses to start. A referenced namespace that is no route's must be a topic's name, or else it is
     * probably mistyped.
     */
    public List<String> awaitedTopics(Route route) {
        Stream<String> parents = TableRules.referencedNamespaces(route.config()).stream()
                .filter(namespace -> !settings.isSetInAnyRoute(Options.ID_NAMESPACE, namespace))
                .filter(namespace -> routes.stream()
                        .noneMatch(other -> other.config().idNamespace().equals(namespace)));
        return Stream.concat(route.isNamed() ? Stream.of(route.config().inputTopic()) : Stream.empty(), parents)
                .toList();
    }

    /** The routes whose ids bear this process's node. */
    public List<Route> routesWithNode() {
        return routes.stream().filter(route -> route.config().ids().needsNode()).toList();
    }

    /** The route through whose connection the node is claimed. Empty if all have offset ids or hash ids, which need no node. */
    public Optional<Route> claimant() {
        return routesWithNode().stream().findFirst();
    }

    /** Empty if this process claims no node. */
    public Optional<String> claimTopic() {
        return claimant().isEmpty() || settings.get(Options.NO_CLAIM)
                ? Optional.empty()
                : settings.find(Options.CLAIM_TOPIC);
    }

    /** A route's share of the heap, which is the same for each stream thread. */
    public MemoryBudget memory(Route route) {
        int own = route.streams().threads();
        return new MemoryBudget(MemoryBudget.ofHeap(routes.size()) / threads() * own, own);
    }

    private int threads() {
        return routes.stream().mapToInt(route -> route.streams().threads()).sum();
    }
}
