package io.github.oidmint.service;

import static java.util.Objects.requireNonNull;

import io.github.oidmint.Warnings;
import io.github.oidmint.config.MemoryBudget;
import io.github.oidmint.config.Route;
import io.github.oidmint.config.ServiceConfig;
import io.github.oidmint.id.ObjectIdGenerator;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.registry.HttpSchemaRegistry;
import io.github.oidmint.service.clients.RouteClients;
import io.github.oidmint.service.health.Metrics;
import io.github.oidmint.service.health.RouteMonitor;
import io.github.oidmint.streams.RouteTopology;
import io.github.oidmint.streams.ids.NewIds;
import io.github.oidmint.streams.ids.OffsetIds;
import io.github.oidmint.streams.setup.Plan;
import io.github.oidmint.streams.setup.ReferenceWatch;
import io.github.oidmint.streams.setup.RouteConfig;
import io.github.oidmint.streams.setup.RouteTopics;
import io.github.oidmint.streams.setup.StartUp;
import io.github.oidmint.streams.setup.StartedRoute;
import io.github.oidmint.streams.setup.StateDir;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The life of one route: start up, run its Kafka Streams instance and watch it; and all that again after a failure or a change. */
final class RunningRoute implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RunningRoute.class);
    private static final Duration LOOK_INTERVAL = Duration.ofSeconds(2);
    private static final Duration RETRY_INTERVAL = Duration.ofSeconds(30);
    /** After these the JVM is not to be trusted, or a twin has taken over and must not be pushed out in turn. */
    private static final List<Class<?>> FATAL = List.of(Error.class, FencedInstanceIdException.class);

    private final ServiceConfig service;
    private final Route route;
    private final RouteConfig config;
    private final MemoryBudget memory;
    private final List<String> awaitedTopics;
    private final RouteMonitor monitor;
    private final CountDownLatch stop = new CountDownLatch(1);
    private volatile @Nullable StartUp startUp;
    private volatile @Nullable Plan plan;
    private volatile @Nullable StartedRoute started;
    private volatile @Nullable Map<TopicPartition, Long> endsBeforeWaiting;

    RunningRoute(ServiceConfig service, Route route, Warnings warnings) {
        this.service = service;
        this.route = route;
        this.config = route.config();
        this.memory = service.memory(route);
        this.awaitedTopics = service.awaitedTopics(route);
        this.monitor = new RouteMonitor(route, warnings);
    }

    Route route() {
        return route;
    }

    RouteMonitor monitor() {
        return monitor;
    }

    /** The first step. It throws if the route cannot start, and changes nothing. A route that must wait for a topic gets no plan. */
    void plan() {
        if (startUp == null) {
            startUp = new StartUp(
                    ClusterClient.connect(route.streams().given()),
                    config,
                    route.streams().parsed());
        }
        plan = null;
        if (mustWait()) {
            Optional.ofNullable(route.registry()).ifPresent(HttpSchemaRegistry::ping);
            return;
        }
        plan = Preflight.plan(service, route, startUp.cluster());
        if (endsBeforeWaiting != null) {
            plan = Preflight.afterWaiting(plan, endsBeforeWaiting);
        }
        startUp.accept(plan, monitor.warnings());
    }

    private boolean mustWait() {
        List<String> missing = Preflight.missing(awaitedTopics, cluster());
        monitor.waitsFor(missing);
        if (!missing.isEmpty()
                && endsBeforeWaiting == null
                && requireNonNull(startUp).beginsAtEnd()) {
            endsBeforeWaiting = cluster()
                    .describe(config.inputTopic())
                    .filter(input -> !missing.contains(input.name()))
                    .map(input -> cluster()
                            .offsets(input.topicPartitions(), OffsetSpec.latest(), IsolationLevel.READ_COMMITTED))
                    .orElse(Map.of());
        }
        return !missing.isEmpty();
    }

    /** Returns when the route has its topics, or is to stop. An outage only makes the wait longer. */
    private void awaitTopics() throws InterruptedException {
        while (!stop.await(LOOK_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
            try {
                if (!mustWait()) {
                    return;
                }
            } catch (RetriableException e) {
                LOG.debug("Kafka did not say whether the topics exist", e);
            }
        }
    }

    ClusterClient cluster() {
        return requireNonNull(startUp).cluster();
    }

    /** The second step, which creates topics. */
    void apply() {
        Plan accepted = plan;
        started = accepted == null ? null : requireNonNull(startUp).apply(accepted, monitor.warnings());
    }

    /** Null while the route waits. */
    @Nullable
    Topic input() {
        return started == null ? null : topics().input();
    }

    boolean hasMadeIds() {
        return started != null && requireNonNull(startUp).hasMadeIds(requireNonNull(plan));
    }

    private RouteTopics topics() {
        return requireNonNull(started).topics();
    }

    /**
     * The third step, which lasts until {@link #stop}. Throws a failure that is to end the process.
     *
     * @param generator the process's; null if no route needs a node
     */
    void run(@Nullable ObjectIdGenerator generator, Supplier<Optional<Metrics>> metrics) throws InterruptedException {
        for (boolean first = true; !isStopping(); first = false) {
            try {
                if (!first) {
                    plan();
                    apply();
                }
                if (started == null) {
                    var unused = metrics.get();
                    awaitTopics();
                } else {
                    stream(generator, metrics);
                }
            } catch (RuntimeException e) {
                if (isStopping() || !route.isNamed() || isFatal(e)) {
                    throw e;
                }
                monitor.health().failed();
                LOG.error(
                        "Failed, and will try again in {} s: {}",
                        RETRY_INTERVAL.toSeconds(),
                        Route.explain(route.name(), e));
                LOG.debug("The failure in full:", e);
                var unused = stop.await(RETRY_INTERVAL.toSeconds(), TimeUnit.SECONDS);
            }
        }
    }

    /** One Kafka Streams instance, from its start to its close. Returns when the topics have changed so that the route must start again. */
    private void stream(@Nullable ObjectIdGenerator generator, Supplier<Optional<Metrics>> metrics)
            throws InterruptedException {
        TopicWatch watch = new TopicWatch(cluster(), topics(), new ReferenceWatch(cluster(), config), monitor);
        Topic keyMap = topics().keyMap();
        Map<String, Object> settings = route.streams().fittedTo(topics(), memory);
        StateDirLock lock = keyMap == null ? null : StateDirLock.take(route, keyMap, settings);
        KafkaStreams streams = null;
        StateDir stateDir = null;
        Runnable closeIds = () -> {};
        try {
            stateDir = keyMap == null || lock == null
                    ? null
                    : new StateDir(keyMap, lock.path(), route.applicationId(), InstantSource.system());
            NewIds ids = newIds(generator, watch);
            closeIds = ids.open();
            streams = new KafkaStreams(
                    new RouteTopology(config, requireNonNull(started), stateDir, ids, monitor.totals()).build(),
                    new StreamsConfig(settings),
                    RouteClients.of(route.streams(), memory, monitor.warnings(), watch, ids::metadataUpdated));
            BlockingQueue<Throwable> failures = start(streams);
            Metrics served = metrics.get().orElse(null);
            try (var measured = served == null ? null : served.add(route, streams)) {
                watch(failures, watch, stateDir);
            }
        } finally {
            // Threads that have not ended may still use the directory.
            if ((streams == null || close(streams, watch, stateDir)) && lock != null) {
                lock.close();
            }
            closeIds.run();
        }
    }

    /** Returns when the route is to stop, or must start again. Throws if it has failed. */
    private void watch(BlockingQueue<Throwable> failures, TopicWatch watch, @Nullable StateDir stateDir)
            throws InterruptedException {
        while (!isStopping() && !watch.needsRestart()) {
            Throwable failure = failures.poll(LOOK_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
            if (failure == null) {
                if (monitor.look(cluster(), watch::look) && stateDir != null) {
                    if (stateDir.isStale()) {
                        break;
                    }
                    stateDir.inContact();
                }
            } else if (stateDir != null && stateDir.isStale()) {
                break;
            } else if (!watch.hasChanged()) {
                throw watch.explain(failure);
            }
        }
        if (stateDir != null && stateDir.isStale()) {
            LOG.info(
                    "This instance was out of touch for so long that it may have missed deletes, so it restores the key map anew.");
        }
    }

    private NewIds newIds(@Nullable ObjectIdGenerator generator, TopicWatch watch) {
        Topic input = topics().input();
        return switch (config.ids()) {
            case CLASSIC, KEY ->
                topics().reservedIds(
                                route.streams().given(),
                                route.applicationId(),
                                requireNonNull(generator),
                                monitor.reservations());
            case HASH -> NewIds.NONE;
            case OFFSET -> {
                LOG.info("Ids come from the offsets of {}, whose topic id is {}.", input.name(), input.id());
                yield new OffsetIds(input.name(), input.id(), watch::requireSameInput);
            }
        };
    }

    /** Returns the queue in which the instance's failures arrive. */
    private BlockingQueue<Throwable> start(KafkaStreams streams) {
        BlockingQueue<Throwable> failures = new LinkedBlockingQueue<>();
        streams.setUncaughtExceptionHandler(failure -> {
            if (LateCommit.caused(failure)) {
                LOG.warn(
                        "Kafka refused a commit, as it does after a pause or an outage. A new thread takes over.",
                        failure);
                return StreamThreadExceptionResponse.REPLACE_THREAD;
            }
            failures.add(failure);
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
        streams.setStateListener((now, before) -> {
            if (now == KafkaStreams.State.RUNNING) {
                monitor.health().started();
            } else if (now == KafkaStreams.State.ERROR) {
                failures.add(new IllegalStateException("Kafka Streams has stopped"));
            }
        });
        monitor.watch(streams);
        streams.start();
        LOG.info(
                "Reading {} from {}, writing to {} and {}, as {}.",
                config.format(),
                config.inputTopic(),
                config.outputTopic(),
                config.deadLetterTopic(),
                route.applicationId());
        return failures;
    }

    /** Returns whether all its threads have ended. */
    private boolean close(KafkaStreams streams, TopicWatch watch, @Nullable StateDir stateDir) {
        // Active tasks mark their own copies when they close.
        if (stateDir != null && streams.state() == KafkaStreams.State.RUNNING) {
            streams.metadataForLocalThreads().stream()
                    .flatMap(thread -> thread.standbyTasks().stream())
                    .forEach(task -> stateDir.markCurrent(task.taskId().partition()));
        }
        monitor.health().stopping();
        // Kafka's clients give up closing if the flag is set.
        boolean unused = Thread.interrupted();
        // A static member keeps its partitions for its successor; any other hands them over at once.
        // New partitions are assigned only in a rebalance, which a static member's return would not cause.
        var membership = route.streams().staticMemberId().isPresent() && !watch.needsRestart()
                ? GroupMembershipOperation.REMAIN_IN_GROUP
                : GroupMembershipOperation.LEAVE_GROUP;
        boolean closed =
                streams.close(CloseOptions.timeout(Service.STOP_TIMEOUT).withGroupMembershipOperation(membership));
        LOG.info("Stopped{}: {}.", closed ? "" : " without waiting longer for Kafka or the registry", monitor.totals());
        return closed;
    }

    private static boolean isFatal(RuntimeException failure) {
        return ExceptionUtils.stream(failure)
                .anyMatch(cause -> FATAL.stream().anyMatch(kind -> kind.isInstance(cause)));
    }

    /** Call it before the interrupt, which Kafka's clients may swallow. */
    void stop() {
        stop.countDown();
    }

    private boolean isStopping() {
        return stop.getCount() == 0;
    }

    @Override
    public void close() {
        Optional.ofNullable(startUp).ifPresent(connected -> connected.cluster().close());
    }
}
