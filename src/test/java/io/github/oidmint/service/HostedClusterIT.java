package io.github.oidmint.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.oidmint.cli.Cli;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.kafka.TopicAdmin;
import io.github.oidmint.kafka.TopicPlan;
import io.github.oidmint.kafka.TopicSpec;
import io.github.oidmint.sandbox.Broker;
import io.github.oidmint.sandbox.FreePorts;
import io.github.oidmint.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real broker that is made to answer as hosted and older clusters do. */
class HostedClusterIT {
    @TempDir
    private static Path data;

    private static OldBrokerProxy proxy;
    private static Broker broker;
    private static ClusterClient hosted;

    private final Pipeline pipeline = Pipeline.from(TestCluster.newName());

    @BeforeAll
    static void start() throws IOException {
        int port = FreePorts.next();
        proxy = new OldBrokerProxy(port);
        broker = Broker.start(
                "127.0.0.1",
                "127.0.0.1",
                port,
                data,
                Map.of(
                        "create.topic.policy.class.name",
                        Serverless.class.getName(),
                        "advertised.listeners",
                        "CLIENT://" + proxy.address() + ",INTERNAL://127.0.0.1:0"));
        hosted = ClusterClient.connect(Map.of("bootstrap.servers", proxy.address()));
    }

    @AfterAll
    static void stop() throws IOException {
        hosted.close();
        broker.close();
        proxy.close();
    }

    @BeforeEach
    void sendOneRecord() {
        proxy.playOld(false);
        new TopicAdmin(hosted).create(new NewTopic(pipeline.input(), 1, (short) 1));
        try (Producer<byte[], byte[]> producer = hosted.producer(Map.of())) {
            ClusterClient.await(
                    producer.send(new ProducerRecord<>(pipeline.input(), new byte[] {1}, "{}".getBytes(UTF_8))));
        }
    }

    private void awaitOutput(Cli run) {
        await().atMost(TestCluster.PATIENCE)
                .until(() ->
                        !run.isRunning() || hosted.hasHadRecords(pipeline.output(), IsolationLevel.READ_COMMITTED));
        assertThat(run.isRunning()).as(run.err()).isTrue();
    }

    @Test
    void createsItsTopicsWithWhatTheClusterAllowsAndSaysWhatThatLacks(@TempDir Path state) {
        String[] options = {
            "--bootstrap-server", proxy.address(), "--ids", "key", "--command-property", "state.dir=" + state
        };

        assertThat(pipeline.check(options).out())
                .containsPattern("warning +output topic +\\[small-topic].* up to 8388608 bytes")
                .containsPattern("warning +dead-letter topic +\\[settings-refused].* min.insync.replicas")
                .containsPattern("warning +key map +\\[settings-refused]");
        try (Cli run = pipeline.run(options)) {
            awaitOutput(run);
        }
        assertThat(hosted.require(pipeline.output()).maxMessageBytes()).isEqualTo(8 << 20);
    }

    @Test
    void goesOnWithoutDescribeTransactionsAndWarnsOfMissingTopicIds() {
        String[] options = {"--bootstrap-server", proxy.address(), "--ids", "offset"};
        proxy.playOld(true);

        assertThat(pipeline.check(options).out()).contains("[no-topic-id]").doesNotContain("NOT OK");
        try (Cli run = pipeline.run(options)) {
            awaitOutput(run);
        }
    }

    /** This broker has no tier, so the input is described here. */
    @Test
    void leavesOutTieredStorageIfItIsRefused() {
        Topic tiered = new Topic(
                hosted.require(pipeline.input()).description(),
                Map.of("remote.storage.enable", "true", "local.retention.ms", "3600000"));
        TopicSpec spec = TopicSpec.like(tiered, pipeline.output(), tiered.settings(), List.of(1L << 20));

        assertThat(TopicPlan.rehearse(spec, hosted).refused())
                .startsWith("remote.storage.enable", "local.retention.ms");
    }

    /** As MSK Serverless documents its limits. */
    public static final class Serverless implements CreateTopicPolicy {
        @Override
        public void validate(RequestMetadata topic) {
            if (Long.parseLong(topic.configs().getOrDefault("max.message.bytes", "0")) > 8 << 20) {
                throw new PolicyViolationException("max.message.bytes is at most 8 MiB here");
            }
            if (!topic.topic().startsWith("__") && topic.configs().containsKey("min.insync.replicas")) {
                throw new InvalidConfigurationException("min.insync.replicas is not editable here");
            }
        }

        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public void close() {}
    }
}
