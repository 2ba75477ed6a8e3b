package io.github.oidmint.service;

import static io.github.oidmint.testing.TestCluster.cluster;
import static io.github.oidmint.testing.TestCluster.createTopic;
import static io.github.oidmint.testing.TestCluster.newName;
import static io.github.oidmint.testing.TestCluster.newTopic;
import static io.github.oidmint.testing.TestCluster.read;
import static io.github.oidmint.testing.TestCluster.send;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.cli.Cli;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.TopicAdmin;
import io.github.oidmint.sandbox.Broker;
import io.github.oidmint.testing.OidmintProcess;
import io.github.oidmint.testing.TestCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A wrong set-up, as {@code run} and {@code check} tell of it. */
@Order(2)
class SetupIT {
    private final Pipeline pipeline = Pipeline.withPartitions(1);

    @Test
    void checkPassesAGoodSetUpAndChangesNothing() {
        String claims = newName();
        send(pipeline.input(), "{}", "{}", "bad");

        Cli check = pipeline.check("--claim-topic", claims);

        assertThat(check.exitCode()).isZero();
        assertThat(check.out())
                .containsPattern("ok +broker")
                .containsPattern("ok +transactions")
                .containsPattern("ok +output topic .* run creates it with 1 partition")
                .containsPattern("warning +input sample +1 of the first 3 .* offset 2, is malformed");
        assertThat(ClusterClient.await(cluster().admin().listTopics().names()))
                .doesNotContain(pipeline.output(), pipeline.deadLetters(), claims);
    }

    @Test
    void checkFindsTheWrongFormat() {
        send(pipeline.input(), "{\"a\":1}");

        Cli check = pipeline.check("--format", "avro", "--schema-registry-url", TestCluster.registryUrl());

        assertThat(check.exitCode()).isEqualTo(1);
        assertThat(check.out()).containsPattern("ok +registry").containsPattern("NOT OK +input sample .*json");
    }

    @Test
    void checkFindsThatTheOutputTopicWouldRefuseTheInput() {
        createTopic(pipeline.output(), 1, Map.of("cleanup.policy", "compact"));
        send(pipeline.input(), "{}");

        assertThat(pipeline.check("--ids", "classic").out()).containsPattern("NOT OK +input sample .*no-key");
    }

    @Test
    void checkRegistersNothingAndFindsAnOutputSchemaThatRunMayNotRegister() {
        String registry = TestCluster.registryUrl();
        Cli.run(
                "produce",
                "--bootstrap-server",
                TestCluster.address(),
                "--schema-registry-url",
                registry,
                "--topic",
                pipeline.input(),
                "--schema",
                "schemas/post-v1.avsc",
                "schemas/posts.jsonl");

        Cli mayRegister = pipeline.check("--format", "avro", "--schema-registry-url", registry);
        Cli mayNot = pipeline.check(
                "--format",
                "avro",
                "--schema-registry-url",
                registry,
                "--command-property",
                "auto.register.schemas=false");

        assertThat(mayRegister.out()).containsPattern("ok +input sample +the first 3");
        assertThat(mayNot.out()).containsPattern("NOT OK +input sample .*" + pipeline.output() + "-value lacks");
    }

    @Test
    void checkListsEveryFault() {
        createTopic(pipeline.deadLetters(), 1, Map.of("cleanup.policy", "compact"));

        Cli check = pipeline.check(
                "--claim-topic",
                newTopic(2),
                "--format",
                "avro",
                "--schema-registry-url",
                TestCluster.registryUrl() + "/wrong");

        assertThat(check.out())
                .containsPattern("NOT OK +dead-letter topic .* is compacted")
                .containsPattern("NOT OK +claim topic .* has 2 partitions")
                .containsPattern("NOT OK +registry .*/wrong");
    }

    @Test
    void runNamesAMissingInputInOneLineAndClaimsNothing() {
        String claims = newName();
        Pipeline missing = Pipeline.from(newName());

        try (OidmintProcess run = missing.runAsProcess("--claim-topic", claims)) {
            assertThat(run.awaitExit()).isEqualTo(1);
            assertThat(run.err()).hasLineCount(1).contains("The topic " + missing.input() + " does not exist");
        }
        assertThat(cluster().find(claims)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"false, does not exist", "true, was deleted and made again"})
    void runStopsWhenItsOutputIsDeleted(boolean madeAgain, String cause) {
        send(pipeline.input(), "{}");

        try (Cli run = pipeline.run()) {
            read(pipeline.output(), 1);
            TestCluster.deleteTopic(pipeline.output());
            if (madeAgain) {
                createTopic(pipeline.output(), 1, Map.of());
            }

            assertThat(run.awaitExit().exitCode()).isEqualTo(1);
            assertThat(run.err()).contains("The topic " + pipeline.output() + " " + cause);
        }
    }

    /** Both wait for a time-out, so they share a test. */
    @Test
    void runNamesADeadAddressAndTheSettingsThatOneBrokerNeeds(@TempDir Path data) throws IOException {
        Map<String, String> kafkasDefaults =
                Map.of("transaction.state.log.replication.factor", "3", "transaction.state.log.min.isr", "2");
        try (Socket deaf = new Socket();
                Broker single = Broker.start("127.0.0.1", "127.0.0.1", 0, data, kafkasDefaults)) {
            deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String nobody = "127.0.0.1:" + deaf.getLocalPort();
            createInputOn(single);

            Cli noBroker = pipeline.run("--bootstrap-server", nobody);
            Cli noTransactions = pipeline.run("--bootstrap-server", single.bootstrapServers());

            assertThat(noBroker.awaitExit().exitCode()).isEqualTo(1);
            assertThat(noBroker.err()).contains("No Kafka broker answered at " + nobody);
            assertThat(noTransactions.awaitExit().exitCode()).isEqualTo(1);
            assertThat(noTransactions.err()).contains(kafkasDefaults.keySet());
        }
    }

    private void createInputOn(Broker broker) {
        try (ClusterClient other = ClusterClient.connect(Map.of("bootstrap.servers", broker.bootstrapServers()))) {
            new TopicAdmin(other).create(new NewTopic(pipeline.input(), 1, (short) 1));
        }
    }
}
