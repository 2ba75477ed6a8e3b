package io.github.oidmint.service.health;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.github.oidmint.Warnings;
import io.github.oidmint.config.Route;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.GroupAdmin;
import io.github.oidmint.streams.ids.StoredKeyMap;
import io.github.oidmint.streams.reservations.ReservationCounts;
import io.github.oidmint.streams.setup.RouteConfig;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.state.QueryableStoreTypes;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** What the log, the probes and the metrics know of a route. It outlasts the route's Kafka Streams instances. */
public final class RouteMonitor {
    private static final Logger LOG = LoggerFactory.getLogger(RouteMonitor.class);
    private static final Duration STATUS_INTERVAL = Duration.ofMinutes(1);

    private final Route route;
    private final Totals totals;
    private final Health health;
    private final ReservationCounts reservations = new ReservationCounts();
    private final FirstRecords firstRecords;
    private volatile @Nullable KafkaStreams streams;

    private Optional<String> trouble = Optional.empty();
    private Instant lastStatusLine = Instant.now();
    private long recordsAtLastStatusLine;

    public RouteMonitor(Route route, Warnings warnings) {
        this.route = route;
        this.totals = new Totals(warnings);
        this.health = new Health(
                InstantSource.system(),
                route.streams().commitInterval(),
                route.streams().maxPollInterval(),
                totals::isWaiting);
        this.firstRecords = new FirstRecords(totals);
    }

    Route route() {
        return route;
    }

    public Totals totals() {
        return totals;
    }

    public Warnings warnings() {
        return totals.warnings();
    }

    public ReservationCounts reservations() {
        return reservations;
    }

    public Health health() {
        return health;
    }

    /** Turns to an instance that is about to start. */
    public void watch(KafkaStreams instance) {
        trouble = health.whyNotReady();
        health.starting();
        instance.setGlobalStateRestoreListener(new RestoreProgress(InstantSource.system(), health));
        streams = instance;
    }

    /** The route cannot start until these topics exist. With none, it can. */
    public void waitsFor(List<String> topics) {
        Optional<String> before = health.waiting();
        health.waitsFor(topics);
        Optional<String> now = health.waiting();
        if (!now.equals(before)) {
            now.ifPresentOrElse(
                    what -> LOG.warn(
                            "The route is {}, and starts once that exists. If it should exist by now, check its name.",
                            what),
                    () -> LOG.info("The route has its topics now, and starts."));
            lastStatusLine = Instant.now();
        } else if (now.isPresent() && Instant.now().isAfter(lastStatusLine.plus(STATUS_INTERVAL))) {
            LOG.info("Still {}.", now.get());
            lastStatusLine = Instant.now();
        }
    }

    /** The consumer wanted an offset that the input lacks. Its first is now {@code start}. */
    public void missed(TopicPartition partition, long wanted, long start) {
        totals.lostInput().missed(partition, wanted, start);
    }

    /**
     * Gives {@link Health} a reading, unless Kafka is unavailable, and logs what has changed.
     *
     * @param topicsAreAvailable throws if the set-up has gone wrong, and then so does this
     * @return whether Kafka was available
     */
    public boolean look(ClusterClient cluster, BooleanSupplier topicsAreAvailable) {
        boolean isAvailable = false;
        firstRecords.look();
        try {
            if (topicsAreAvailable.getAsBoolean()) {
                if (RouteConfig.isExactlyOnce(route.streams().parsed())) {
                    cluster.pingTransactionCoordinator(route.applicationId());
                }
                health.record(read(cluster, requireNonNull(streams)));
                isAvailable = true;
            }
        } catch (AuthenticationException | AuthorizationException e) {
            throw e;
        } catch (ApiException e) {
            LOG.debug("Kafka did not answer the monitor", e);
        }
        logStatus();
        return isAvailable;
    }

    private Health.Reading read(ClusterClient cluster, KafkaStreams instance) {
        Set<TopicPartition> assigned = instance.metadataForLocalThreads().stream()
                .flatMap(thread -> thread.activeTasks().stream())
                .flatMap(task -> task.topicPartitions().stream())
                .collect(toSet());
        Map<TopicPartition, Long> commits = new GroupAdmin(cluster).committed(route.applicationId());
        // Before the ends, so that whatever has been fetched is part of the lag.
        long fetched = consumerMetric(instance, "records-lead").sum();
        Map<TopicPartition, Long> starts =
                cluster.offsets(assigned, OffsetSpec.earliest(), IsolationLevel.READ_COMMITTED);
        Map<TopicPartition, Long> ends = cluster.offsets(assigned, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
        long committed = 0;
        long lag = 0;
        for (TopicPartition partition : assigned) {
            long offset = commits.getOrDefault(partition, 0L);
            committed += offset;
            lag += Math.max(0, ends.getOrDefault(partition, 0L) - Math.max(offset, starts.getOrDefault(partition, 0L)));
        }
        boolean running = instance.state() == KafkaStreams.State.RUNNING;
        Duration sincePoll = Duration.ofSeconds(
                consumerMetric(instance, "last-poll-seconds-ago").max().orElse(0));
        return new Health.Reading(running, lag, committed, fetched, totals.records(), sincePoll);
    }

    private static LongStream consumerMetric(KafkaStreams instance, String name) {
        return instance.metrics().values().stream()
                .filter(metric -> metric.metricName().name().equals(name))
                .filter(metric -> !metric.metricName()
                        .tags()
                        .getOrDefault("client-id", "")
                        .endsWith("-restore-consumer"))
                .mapToLong(metric -> ((Number) metric.metricValue()).longValue());
    }

    /** One line whenever readiness changes, and one a minute. */
    private void logStatus() {
        Optional<String> now = health.whyNotReady();
        if (!now.equals(trouble)) {
            now.ifPresentOrElse(
                    why -> LOG.atLevel(why.equals(Health.RESTORING) || why.equals("starting") ? Level.INFO : Level.WARN)
                            .log("Not ready: {}.", why),
                    () -> LOG.info("Ready."));
            trouble = now;
        }
        Duration elapsed = Duration.between(lastStatusLine, Instant.now());
        if (elapsed.compareTo(STATUS_INTERVAL) >= 0) {
            long records = totals.records();
            LOG.info(
                    "{} records/s; so far {}; lag {}{}.",
                    (records - recordsAtLastStatusLine) / elapsed.toSeconds(),
                    totals,
                    health.lag(),
                    now.map(why -> "; not ready: " + why).orElse(""));
            lastStatusLine = Instant.now();
            recordsAtLastStatusLine = records;
        }
    }

    double keyMapEntries() {
        try {
            KafkaStreams now = streams;
            return now == null
                    ? Double.NaN
                    : now.store(StoreQueryParameters.fromNameAndType(
                                    StoredKeyMap.NAME, QueryableStoreTypes.timestampedKeyValueStoreWithHeaders()))
                            .approximateNumEntries();
        } catch (InvalidStateStoreException | IllegalStateException rebalancingOrClosed) {
            return Double.NaN;
        }
    }

    /** A line for each route of which the probe has something to say. */
    static Optional<String> lines(List<RouteMonitor> routes, Function<Health, Optional<String>> probe) {
        return routes.stream()
                .flatMap(monitor -> probe.apply(monitor.health).stream()
                        .map(why -> monitor.route.isNamed() ? "route " + monitor.route.name() + ": " + why : why))
                .reduce((first, second) -> first + "\n" + second);
    }
}
