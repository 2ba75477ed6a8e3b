package io.github.oidmint.service.health;

import io.github.oidmint.Warning;
import io.github.oidmint.Warnings;
import io.github.oidmint.config.Route;
import io.github.oidmint.format.Reason;
import io.github.oidmint.id.ObjectIdGenerator;
import io.github.oidmint.streams.ids.Outcome;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.kafka.KafkaStreamsMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.streams.KafkaStreams;
import org.jspecify.annotations.Nullable;

/** What {@code /metrics} serves. Dashboards depend on these names. */
public final class Metrics implements AutoCloseable {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final JvmGcMetrics collections = new JvmGcMetrics();

    /** The warnings are those of the process, which a route with no name shares. The generator is null if no route needs a node. */
    public Metrics(List<RouteMonitor> routes, Warnings warnings, @Nullable ObjectIdGenerator generator) {
        routes.forEach(this::add);
        if (routes.get(0).route().isNamed()) {
            // To Prometheus, an empty label is none.
            add(warnings, Tags.of("route", ""));
        }
        Gauge.builder("oidmint.id.clock.lead", () -> generator == null ? 0 : generator.secondsAheadOfClock())
                .description("How far the time in new ids is ahead of the clock")
                .baseUnit("seconds")
                .register(registry);
        List.of(
                        collections,
                        new JvmMemoryMetrics(),
                        new JvmThreadMetrics(),
                        new ProcessorMetrics(),
                        new UptimeMetrics())
                .forEach(binder -> binder.bindTo(registry));
    }

    /** Adds Kafka's own metrics, until the result is closed. */
    public KafkaStreamsMetrics add(Route route, KafkaStreams streams) {
        var kafka = new KafkaStreamsMetrics(streams, tags(route));
        kafka.bindTo(registry);
        return kafka;
    }

    private static Tags tags(Route route) {
        return route.isNamed() ? Tags.of("route", route.name()) : Tags.empty();
    }

    private void add(RouteMonitor monitor) {
        Tags route = tags(monitor.route());
        Totals totals = monitor.totals();
        Health health = monitor.health();
        String documents = "Records handled, by what became of them";
        Stream.of(Outcome.values())
                .map(Outcome::label)
                .distinct()
                .forEach(
                        label -> count("documents", documents, route.and("outcome", label), () -> totals.count(label)));
        count("documents", documents, route.and("outcome", "dead-letter"), totals::deadLetters);
        for (Reason reason : Reason.values()) {
            count(
                    "dead.letters",
                    "Dead letters, by reason",
                    route.and("reason", reason.label()),
                    () -> totals.count(reason));
        }
        count("registry.failures", "Failed attempts to reach the schema registry", route, totals::registryFailures);
        count(
                "input.lost",
                "Offsets of the input that were deleted before they were read",
                route,
                totals.lostInput()::count);
        gauge(
                "consumer.lag",
                "Offsets on this instance's partitions that are not committed yet",
                route,
                () -> health.hasFailed() ? Double.NaN : (double) health.lag());
        gauge(
                "ready",
                "1 while /health/ready says so",
                route,
                () -> health.whyNotReady().isEmpty() ? 1 : 0);
        gauge(
                "route.waiting",
                "1 while a route waits for a topic that does not exist yet",
                route,
                () -> health.waiting().isPresent() ? 1 : 0);
        add(totals.warnings(), route);
        if (monitor.route().isNamed()) {
            gauge(
                    "route.failed",
                    "1 from a route's failure until it runs again",
                    route,
                    () -> health.hasFailed() ? 1 : 0);
        }
        if (monitor.route().config().ids().needsNode()) {
            count("reservations", "Entries appended to the reservations topic", route, monitor.reservations()::entries);
            count(
                    "reservation.wait.seconds",
                    "Time that stream threads have waited for reservations",
                    route,
                    monitor.reservations()::secondsWaited);
        }
        if (monitor.route().config().hasKeyIds()) {
            addKeyMap(monitor, route);
        }
    }

    private void add(Warnings warnings, Tags route) {
        for (Warning warning : Warning.values()) {
            count(
                    "warnings",
                    "How often each warning has applied",
                    route.and("warning", warning.label()),
                    () -> warnings.count(warning));
        }
    }

    private void addKeyMap(RouteMonitor monitor, Tags route) {
        Map.of(
                        "new", List.of(Outcome.NEW_KEY, Outcome.ADOPTED),
                        "known", List.of(Outcome.KNOWN_KEY),
                        "deleted", List.of(Outcome.DELETED),
                        "dropped-tombstone", List.of(Outcome.DROPPED))
                .forEach((event, outcomes) -> count(
                        "keys",
                        "Records, by what the key map made of them",
                        route.and("event", event),
                        () -> outcomes.stream()
                                .mapToLong(monitor.totals()::count)
                                .sum()));
        gauge(
                "key.map.entries",
                "RocksDB's estimate of the keys on this instance's partitions",
                route,
                monitor::keyMapEntries);
        gauge(
                "key.map.restore.remaining",
                "Offsets of the key map that are still to be restored",
                route,
                monitor.health()::restoreLeft);
    }

    private void count(String name, String description, Tags tags, DoubleSupplier value) {
        // Micrometer holds the function, but only a weak reference to the object.
        FunctionCounter.builder("oidmint." + name, this, unused -> value.getAsDouble())
                .description(description)
                .tags(tags)
                .register(registry);
    }

    private void gauge(String name, String description, Tags tags, Supplier<Number> value) {
        Gauge.builder("oidmint." + name, value)
                .description(description)
                .tags(tags)
                .register(registry);
    }

    String scrape() {
        return registry.scrape();
    }

    @Override
    public void close() {
        collections.close();
        registry.close();
    }
}
