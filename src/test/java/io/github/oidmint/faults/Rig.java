package io.github.oidmint.faults;

import io.github.oidmint.kafka.Cluster;
import io.github.oidmint.registry.HttpSchemaRegistry;
import io.github.oidmint.registry.SchemaRegistry;
import io.github.oidmint.sandbox.RegistryServer;
import io.github.oidmint.testing.OidmintProcess;
import io.github.oidmint.testing.RegistryProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.awaitility.Awaitility;

/** A broker, a registry that can fail, a feeder and a reader, with instances of oidmint between them. */
final class Rig implements AutoCloseable {
    static final String INPUT = "input";
    static final String OUTPUT = "output";
    static final String DEAD_LETTERS = "input-dlq";
    static final String APPLICATION = "faults";

    /** Kept until the next run, so that a finding can be traced in the broker's own files. */
    private static final Path BROKER_DATA = Path.of("target", "faults-broker");

    /** Longer than the longest outage. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    final BrokerProcess broker;
    final Cluster cluster;
    final SchemaRegistry registry;
    final RegistryProxy proxy;
    final Documents documents;
    final Feeder feeder;
    final LiveReader reader;

    /** Those that should be running. */
    final List<Instance> instances = new ArrayList<>();

    private final List<Instance> everStarted = new ArrayList<>();
    private final Deque<AutoCloseable> parts = new ConcurrentLinkedDeque<>();
    private final Thread onCtrlC = new Thread(this::closeParts);
    private String javaOptions = "";
    private List<String> settings = List.of();

    Rig(long seed, List<String> brokerSettings) throws IOException {
        Runtime.getRuntime().addShutdownHook(onCtrlC);
        Utils.delete(BROKER_DATA.toFile());
        broker = own(new BrokerProcess(BROKER_DATA, brokerSettings));
        cluster = own(Cluster.connect(Map.of("bootstrap.servers", broker.address())));
        for (String topic : List.of(INPUT, OUTPUT, DEAD_LETTERS)) {
            cluster.create(new NewTopic(topic, Document.PARTITIONS, (short) 1));
        }
        String registryUrl = own(RegistryServer.start("127.0.0.1", 0)).url();
        registry = HttpSchemaRegistry.of(Map.of("schema.registry.url", registryUrl));
        proxy = own(new RegistryProxy(registryUrl));
        documents = new Documents(registry, seed);
        feeder = own(new Feeder(cluster, documents));
        reader = own(new LiveReader(cluster));
    }

    static List<TopicPartition> partitions(String topic) {
        return IntStream.range(0, Document.PARTITIONS)
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .toList();
    }

    /** Starts instances with these {@code key=value} settings, which their successors get too. */
    void startInstances(int count, String javaOptions, List<String> settings) {
        this.javaOptions = javaOptions;
        this.settings = settings;
        IntStream.range(0, count).forEach(unused -> instances.add(start()));
    }

    void stopInstances() {
        instances.forEach(Instance::stop);
        instances.clear();
    }

    /** Starts a successor to an instance that has ended. */
    Instance replace(Instance ended) {
        Instance successor = start();
        instances.set(instances.indexOf(ended), successor);
        return successor;
    }

    /** Waits until documents that are sent from now on come out on every partition. */
    void awaitFlow() {
        int next = documents.count();
        await("new output on every partition", () -> reader.isPast(next));
    }

    /** Waits until documents flow, and every instance is ready and has its share of them. */
    void awaitRecovery() {
        int next = documents.count();
        await("new output on every partition and from every instance", () -> {
            exited().forEach(this::replace);
            return reader.isPast(next)
                    && instances.stream()
                            .allMatch(instance -> reader.partitionsServedBy(instance) > 0
                                    && instance.get("/health/ready").startsWith("200"));
        });
    }

    /** Lets an outage last until the given time, and makes a check again and again meanwhile. */
    void holdUntil(Instant end, Runnable check) {
        await("the end of an outage", Duration.ofMillis(250), () -> {
            check.run();
            return Instant.now().isAfter(end);
        });
    }

    /** Fails at once if an instance exits with no good cause meanwhile. */
    void await(String what, Callable<Boolean> condition) {
        await(what, Duration.ofMillis(50), condition);
    }

    void await(String what, Duration interval, Callable<Boolean> condition) {
        Awaitility.await(what)
                .atMost(PATIENCE)
                .pollInterval(interval)
                .pollInSameThread()
                .until(() -> {
                    feeder.throwIfFailed();
                    reader.throwIfFailed();
                    exited();
                    return condition.call();
                });
    }

    /** The instances that have exited by themselves. Fails unless each had good cause. */
    private List<Instance> exited() {
        List<Instance> exited = instances.stream()
                .filter(instance -> !instance.process.isAlive())
                .toList();
        exited.forEach(Instance::requireGoodCauseForExit);
        return exited;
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

    boolean usesTransactions() {
        return !settings.contains(Scenario.AT_LEAST_ONCE);
    }

    private Instance start() {
        List<String> command = new ArrayList<>(List.of("run", "--bootstrap-server", broker.address()));
        command.addAll(List.of("--input-topic", INPUT, "--output-topic", OUTPUT, "--application-id", APPLICATION));
        command.addAll(List.of("--format", "avro", "--schema-registry-url", proxy.url(), "--http-port", "0"));
        settings.forEach(setting -> command.addAll(List.of("--command-property", setting)));
        Instance instance = new Instance(own(OidmintProcess.start(Map.of("JAVA_OPTS", javaOptions), command)));
        everStarted.add(instance);
        return instance;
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
