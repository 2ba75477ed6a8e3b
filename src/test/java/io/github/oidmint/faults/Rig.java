package io.github.oidmint.faults;

import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.GroupAdmin;
import io.github.oidmint.kafka.TopicAdmin;
import io.github.oidmint.registry.HttpSchemaRegistry;
import io.github.oidmint.sandbox.RegistryServer;
import io.github.oidmint.testing.OidmintProcess;
import io.github.oidmint.testing.Overrides;
import io.github.oidmint.testing.RegistryProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.awaitility.Awaitility;

/** Brokers, a registry that can fail, a feeder and a reader, with instances of oidmint between them. */
final class Rig implements AutoCloseable {
    /** The {@code group.instance.id} of an instance that has one. */
    static final String STATIC_MEMBER = "lone";

    static final Path THIS_CHECKOUT = Path.of("");

    /** Kept until the next run, so that a finding can be traced in the brokers' own files. */
    private static final Path DATA = Path.of("target", "faults");

    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final Duration INTERVAL = Duration.ofMillis(200);

    /** The checkout and the routes that instances run, with {@code key=value} lines for their settings. */
    record Deployment(Path home, List<Source> routes, String javaOptions, List<String> settings) {}

    final Brokers brokers;
    final ClusterClient cluster;
    final RegistryProxy proxy;
    final Posts posts;
    final List<Source> sources;
    final Checker checker;
    final Feeder feeder;
    final LiveReader reader;

    /** Those that should be running. */
    final List<Instance> instances = new ArrayList<>();

    private final List<Instance> everStarted = new ArrayList<>();
    private final Deque<AutoCloseable> parts = new ConcurrentLinkedDeque<>();
    private final Thread onCtrlC = new Thread(this::closeParts);
    private Deployment deployment = new Deployment(THIS_CHECKOUT, List.of(), "", List.of());
    private Instant nextLookAtLogs = Instant.MIN;
    private boolean inOutage;

    /** Has the posts, and these other sources. */
    Rig(long seed, List<Source> others, List<String> brokerSettings) throws IOException {
        Runtime.getRuntime().addShutdownHook(onCtrlC);
        try {
            Utils.delete(DATA.toFile());
            brokers = own(new Brokers(DATA, brokerSettings));
            String registryUrl = own(RegistryServer.start("127.0.0.1", 0)).url();
            proxy = own(new RegistryProxy(registryUrl));
            posts = new Posts(HttpSchemaRegistry.of(Map.of("schema.registry.url", registryUrl)), seed);
            sources = Stream.concat(Stream.of(posts), others.stream()).toList();
            checker = new Checker(sources);
            Awaitility.await("the brokers").atMost(PATIENCE).until(brokers::haveStarted);
            cluster = own(ClusterClient.connect(Map.of("bootstrap.servers", brokers.address)));
            sources.forEach(source -> new TopicAdmin(cluster)
                    .create(new NewTopic(source.name, Document.PARTITIONS, (short) Brokers.COUNT)));
            // Kafka creates its own two topics at their first use.
            new GroupAdmin(cluster).committed("none");
            cluster.pingTransactionCoordinator("none");
            feeder = own(new Feeder(cluster));
            reader = own(new LiveReader(cluster, sources, checker));
        } catch (RuntimeException | AssertionError e) {
            close();
            throw e;
        }
    }

    static List<TopicPartition> partitions(String topic) {
        return IntStream.range(0, Document.PARTITIONS)
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .toList();
    }

    int sent() {
        return sources.stream().mapToInt(Source::count).sum();
    }

    void deploy(int count, Deployment deployment) {
        this.deployment = deployment;
        IntStream.range(0, count).forEach(unused -> addInstance());
    }

    /** With an empty disk. One instance of several is behind the brokers' proxy. */
    void addInstance() {
        boolean isProxied = !instances.isEmpty() && instances.stream().noneMatch(other -> other.isProxied);
        instances.add(start(DATA.resolve("disk-" + everStarted.size()), isProxied, List.of()));
    }

    /** Starts a successor to an instance that has ended, on its disk, and with these settings too. */
    Instance replace(Instance ended, List<String> settings) {
        Instance successor = start(ended.disk, ended.isProxied, settings);
        instances.set(instances.indexOf(ended), successor);
        ended.requireNoRouteFailed();
        return successor;
    }

    /** Stops every instance, and starts them again on their disks. */
    void whileAllAreStopped(Runnable work) {
        List<Instance> stopped = List.copyOf(instances);
        stopInstances();
        work.run();
        stopped.forEach(ended -> instances.add(start(ended.disk, ended.isProxied, List.of())));
    }

    void stopInstances() {
        instances.forEach(Instance::terminate);
        instances.forEach(Instance::requireCleanExit);
        instances.clear();
        everStarted.forEach(Instance::requireNoRouteFailed);
    }

    /** Tells whether a document that is sent from now on has come out on every partition of this route. */
    BooleanSupplier flowFromNow(Source route) {
        int next = route.count();
        return () -> reader.isPast(route, next);
    }

    /** Waits until documents that are sent from now on come out on every partition of every route. */
    void awaitFlow() {
        List<BooleanSupplier> flows =
                deployment.routes().stream().map(this::flowFromNow).toList();
        await("new output on every partition", () -> flows.stream().allMatch(BooleanSupplier::getAsBoolean));
    }

    /** Waits until every instance is ready, and documents flow. */
    void awaitRecovery() {
        await("every instance to be ready", () -> instances.stream().allMatch(Instance::isReady));
        awaitFlow();
    }

    void awaitInSync() {
        await("all replicas to be in sync", brokers::areInSync);
    }

    /** Lets an outage last until the given time, and makes a check again and again meanwhile. */
    void holdUntil(Instant end, Runnable check) {
        while (Instant.now().isBefore(end)) {
            await("a look during an outage", () -> {
                check.run();
                return true;
            });
        }
    }

    /** Instances that are starting may exit during it. They are replaced when it ends. */
    void outage(Runnable fromStartToEnd) {
        instances.forEach(Instance::outageBegins);
        inOutage = true;
        fromStartToEnd.run();
        inOutage = false;
    }

    /** Fails at once if a route fails meanwhile, or an instance exits with no good cause. */
    void await(String what, BooleanSupplier condition) {
        awaitValue(what, () -> Optional.of(what).filter(same -> condition.getAsBoolean()));
    }

    <T> T awaitValue(String what, Supplier<Optional<T>> look) {
        return awaitValue(what, INTERVAL, look);
    }

    <T> T awaitValue(String what, Duration interval, Supplier<Optional<T>> look) {
        return Awaitility.await(what)
                .atMost(PATIENCE)
                .pollDelay(interval)
                .pollInterval(interval)
                .pollInSameThread()
                .until(
                        () -> {
                            supervise();
                            return look.get();
                        },
                        Optional::isPresent)
                .orElseThrow();
    }

    private void supervise() {
        feeder.throwIfFailed();
        reader.throwIfFailed();
        for (Instance instance : List.copyOf(instances)) {
            if (!instance.process.isAlive()) {
                instance.requireGoodCauseForExit();
                if (!inOutage) {
                    replace(instance, List.of());
                }
            }
        }
        if (Instant.now().isAfter(nextLookAtLogs)) {
            instances.forEach(Instance::requireNoRouteFailed);
            nextLookAtLogs = Instant.now().plusSeconds(2);
        }
    }

    int starts() {
        return everStarted.size();
    }

    long longestLog() {
        return everStarted.stream()
                .mapToLong(instance -> instance.process.err().lines().count())
                .max()
                .orElse(0);
    }

    private Instance start(Path disk, boolean isProxied, List<String> more) {
        List<String> settings = new ArrayList<>(List.of(
                "bootstrap.servers=" + (isProxied ? brokers.proxiedAddress : brokers.address),
                "schema.registry.url=" + proxy.url(),
                "state.dir=" + disk));
        for (Source route : deployment.routes()) {
            // A lone route has no name, as in every release.
            String prefix = deployment.routes().size() == 1 ? "oidmint." : settingOf(route, "");
            Stream.concat(
                            Stream.of("input.topic=" + route.name, "output.topic=" + route.output()),
                            route.options().stream())
                    .forEach(option -> settings.add(prefix + option));
        }
        settings.addAll(deployment.settings());
        settings.addAll(more);
        try {
            Path file = Files.write(
                    DATA.resolve("start-" + everStarted.size() + ".properties"), Overrides.inFile(settings));
            List<String> command = List.of("run", "--command-config", file.toString(), "--http-port", "0");
            everStarted.add(new Instance(
                    own(OidmintProcess.start(
                            deployment.home(), Map.of("JAVA_OPTS", deployment.javaOptions()), command)),
                    disk,
                    isProxied));
            return everStarted.get(everStarted.size() - 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String settingOf(Source route, String option) {
        return "oidmint.route." + route.name + "." + option;
    }

    private <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }

    private void closeParts() {
        for (AutoCloseable part = parts.poll(); part != null; part = parts.poll()) {
            Utils.closeQuietly(part, "a part of the fault run");
        }
    }

    @Override
    public void close() {
        closeParts();
        Runtime.getRuntime().removeShutdownHook(onCtrlC);
    }
}
