package io.github.oidmint.faults;

import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.sandbox.FreePorts;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.RetriableException;

/**
 * Three brokers and a controller. The controller stands apart so that it outlives two brokers: only then can a partition
 * have a leader and too few replicas in sync.
 */
final class Brokers implements AutoCloseable {
    static final int COUNT = 3;

    private static final String HOST = "127.0.0.1";
    private static final List<String> SETTINGS = List.of(
            "controller.listener.names=CONTROLLER",
            "listener.security.protocol.map=CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,PROXIED:PLAINTEXT",
            "auto.create.topics.enable=false",
            "min.insync.replicas=2",
            "offsets.topic.num.partitions=3",
            "transaction.state.log.num.partitions=3",
            "share.coordinator.threads=1",
            "group.coordinator.threads=1",
            "broker.session.timeout.ms=2500",
            "broker.heartbeat.interval.ms=250",
            "leader.imbalance.check.interval.seconds=10",
            "replica.fetch.backoff.ms=200",
            // A fetch for each small append would take most of two cores.
            "replica.fetch.min.bytes=65536",
            "replica.fetch.wait.max.ms=30",
            "num.network.threads=1",
            "num.io.threads=2",
            "log.cleaner.dedupe.buffer.size=8388608",
            "log.cleaner.backoff.ms=5000",
            "log.initial.task.delay.ms=1000",
            // These keep short what a killed broker must read again at its start.
            "log.segment.bytes=8388608",
            "log.index.size.max.bytes=262144",
            "log.flush.offset.checkpoint.interval.ms=5000");

    final String address;
    final KafkaProxy proxy = new KafkaProxy();

    /** A client that starts here reaches every broker through the proxy. */
    final String proxiedAddress;

    final Admin admin;

    private final List<KafkaNode> nodes = new ArrayList<>();

    /** Starts them with these {@code key=value} settings too, and does not wait. */
    Brokers(Path folder, List<String> more) throws IOException {
        List<Integer> ports = freePorts(1 + 2 * COUNT);
        List<String> addresses = ports.stream().map(port -> HOST + ":" + port).toList();
        List<String> proxied = new ArrayList<>();
        String clusterId = Uuid.randomUuid().toString();
        for (int id = 0; id <= COUNT; id++) {
            List<String> settings = new ArrayList<>(SETTINGS);
            if (id == 0) {
                settings.addAll(List.of("process.roles=controller", "listeners=CONTROLLER://" + addresses.get(id)));
            } else {
                proxied.add(HOST + ":" + proxy.forwardTo(ports.get(COUNT + id)));
                String listeners = "listeners=PLAINTEXT://" + addresses.get(id) + ",PROXIED://";
                settings.addAll(List.of(
                        "process.roles=broker",
                        listeners + addresses.get(COUNT + id),
                        "advertised." + listeners + proxied.get(id - 1)));
            }
            settings.add("controller.quorum.voters=0@" + addresses.get(0));
            settings.add("log.dirs=" + folder.resolve("kafka-" + id).toAbsolutePath());
            settings.addAll(more);
            nodes.add(new KafkaNode(id, clusterId, settings));
        }
        address = String.join(",", addresses.subList(1, COUNT + 1));
        proxiedAddress = String.join(",", proxied);
        admin = Admin.create(Map.of("bootstrap.servers", address, "request.timeout.ms", 1500));
    }

    /** From 1 to {@link #COUNT}. */
    KafkaNode get(int id) {
        return nodes.get(id);
    }

    KafkaNode controller() {
        return nodes.get(0);
    }

    List<KafkaNode> all() {
        return nodes.subList(1, COUNT + 1);
    }

    boolean haveStarted() {
        return nodes.stream().allMatch(KafkaNode::hasStarted);
    }

    /** Whether the controller has given up on it, and has taken its partitions away. */
    boolean isFenced(KafkaNode broker) {
        // An admin client with nothing else to do notices a request's time-out only at the call's own.
        var soon = new DescribeClusterOptions().timeoutMs(1000);
        try {
            return ClusterClient.await(admin.describeCluster(soon).nodes()).stream()
                    .map(Node::id)
                    .noneMatch(id -> id == broker.id);
        } catch (RetriableException askedThePausedOne) {
            return false;
        }
    }

    /** Whether all are up, and in sync on every partition. Any two may go then, and no partition is left without a leader. */
    boolean areInSync() {
        try {
            return haveStarted()
                    && partitions(ClusterClient.await(admin.listTopics(new ListTopicsOptions().listInternal(true))
                                    .names()))
                            .allMatch(partition -> partition.isr().size() == COUNT);
        } catch (RetriableException notKnownEverywhereYet) {
            return false;
        }
    }

    Stream<TopicPartitionInfo> partitions(Collection<String> topics) {
        return ClusterClient.await(admin.describeTopics(topics).allTopicNames()).values().stream()
                .flatMap(topic -> topic.partitions().stream());
    }

    private static List<Integer> freePorts(int count) throws IOException {
        List<Integer> ports = new ArrayList<>();
        while (ports.size() < count) {
            ports.add(FreePorts.next());
        }
        return ports;
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        nodes.forEach(KafkaNode::close);
        proxy.close();
    }
}
