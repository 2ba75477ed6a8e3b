package io.github.oidmint.sandbox;

import static io.github.oidmint.sandbox.Ports.LOOPBACK;

import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;

/** The listeners of a one-node broker, and the settings that make it start fast on a small heap. */
record BrokerSettings(
        String listenAddress, String advertisedAddress, String internalAddress, String controllerAddress) {
    static final int NODE_ID = 1;
    static final String CONTROLLER_LISTENER = "CONTROLLER";

    /** Tries the ports first: Kafka binds them last, seconds into its start, and reports a failure at length. */
    static BrokerSettings reservePorts(String host, String advertisedHost, int port) throws IOException {
        try (ServerSocket client = Ports.reserve("broker", host, port);
                ServerSocket internal = Ports.reserve("broker", LOOPBACK, 0);
                ServerSocket controller = Ports.reserve("broker", LOOPBACK, 0)) {
            return new BrokerSettings(
                    Ports.address(host, client.getLocalPort()),
                    Ports.address(advertisedHost, client.getLocalPort()),
                    Ports.address(LOOPBACK, internal.getLocalPort()),
                    Ports.address(LOOPBACK, controller.getLocalPort()));
        }
    }

    Properties toProperties(Path logDir, Map<String, String> overrides) {
        Properties settings = new Properties();
        settings.put("process.roles", "broker,controller");
        settings.put("node.id", Integer.toString(NODE_ID));
        settings.put("log.dirs", logDir.toString());

        // The broker sends transaction markers to itself, which must work even if it cannot reach the advertised host.
        String own = ",INTERNAL://" + internalAddress + ",CONTROLLER://" + controllerAddress;
        settings.put("listeners", "CLIENT://" + listenAddress + own);
        settings.put("advertised.listeners", "CLIENT://" + advertisedAddress + own);
        settings.put("listener.security.protocol.map", "CLIENT:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT");
        settings.put("inter.broker.listener.name", "INTERNAL");
        settings.put("controller.listener.names", CONTROLLER_LISTENER);
        settings.put("controller.quorum.voters", NODE_ID + "@" + controllerAddress);

        settings.put("offsets.topic.num.partitions", "1");
        settings.put("offsets.topic.replication.factor", "1");
        settings.put("transaction.state.log.num.partitions", "1");
        settings.put("transaction.state.log.replication.factor", "1");
        settings.put("transaction.state.log.min.isr", "1");
        settings.put("share.coordinator.state.topic.num.partitions", "1");
        settings.put("share.coordinator.state.topic.replication.factor", "1");
        settings.put("share.coordinator.state.topic.min.isr", "1");

        settings.put("auto.create.topics.enable", "false");
        settings.put("group.initial.rebalance.delay.ms", "0");
        settings.put("num.network.threads", "2");
        settings.put("num.io.threads", "4");
        settings.put("log.cleaner.dedupe.buffer.size", "8000000");
        // After a crash, the new broker is admitted only once the old one's session has run out.
        settings.put("broker.session.timeout.ms", "5000");
        settings.put("broker.heartbeat.interval.ms", "250");

        settings.putAll(overrides);
        return settings;
    }
}
