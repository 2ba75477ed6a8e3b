package io.github.oidmint.faults;

import static org.awaitility.Awaitility.await;

import io.github.oidmint.app.Logging;
import io.github.oidmint.sandbox.Broker;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import javax.management.JMException;
import javax.management.ObjectName;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.utils.Time;

/**
 * What runs in a {@link BrokerProcess}.
 *
 * <p>Kafka 4.4.0 takes a partition with no leader for deleted, and ends a transaction without writing its marker there.
 * That doubles records or blocks readers, whatever the client does. A lone broker meets this whenever it is fenced
 * while it coordinates transactions, so here it is only ever fenced between two starts.
 */
final class BrokerMain {
    static final String HOST = "127.0.0.1";

    private static final Map<String, String> NEVER_FENCED =
            Map.of("controlled.shutdown.enable", "false", "broker.session.timeout.ms", "600000");

    private BrokerMain() {}

    /** Takes the port, the data folder and settings. Prints its address, and ends when its parent does. */
    public static void main(String[] args) throws IOException {
        Logging.setLevel("debug", true);
        Path folder = Path.of(args[1]);
        Map<String, String> settings = new HashMap<>(NEVER_FENCED);
        Arrays.stream(args, 2, args.length)
                .map(setting -> setting.split("=", 2))
                .forEach(pair -> settings.put(pair[0], pair[1]));
        if (Files.exists(folder)) {
            fenceTheLastStart(folder.resolve("kafka"));
        }
        Broker broker = Broker.start(HOST, HOST, Integer.parseInt(args[0]), folder, settings);
        Runtime.getRuntime().addShutdownHook(new Thread(broker::close));
        System.out.println(broker.bootstrapServers());
        System.in.readAllBytes();
        System.exit(0);
    }

    /** Runs the controller alone. The broker would lead its old partitions until their session ran out. */
    private static void fenceTheLastStart(Path logDir) throws IOException {
        String address = HOST + ":" + freePort();
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "process.roles", "controller",
                "node.id", "1",
                "log.dirs", logDir.toString(),
                "listeners", "CONTROLLER://" + address,
                "controller.listener.names", "CONTROLLER",
                "controller.quorum.voters", "1@" + address,
                "broker.session.timeout.ms", "200",
                "broker.heartbeat.interval.ms", "50"));
        KafkaRaftServer controller = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
        try {
            controller.startup();
            await().atMost(Duration.ofMinutes(1)).until(BrokerMain::isFenced);
        } finally {
            controller.shutdown();
            controller.awaitShutdown();
        }
    }

    private static boolean isFenced() throws JMException {
        var fenced = new ObjectName("kafka.controller:type=KafkaController,name=FencedBrokerCount");
        return ManagementFactory.getPlatformMBeanServer()
                .getAttribute(fenced, "Value")
                .equals(1);
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
