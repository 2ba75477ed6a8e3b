package io.github.oidmint.sandbox;

import static io.github.oidmint.sandbox.Ports.LOOPBACK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.oidmint.SetupException;
import io.github.oidmint.testing.Certificates;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BrokerIT {
    private static final String PLAIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";

    @TempDir
    Path folder;

    private Broker start(int port, Map<String, String> overrides) {
        return Broker.start(LOOPBACK, LOOPBACK, port, folder, overrides);
    }

    @Test
    void commitsA16MiBRecordAndStillHasItAfterARestart() throws Exception {
        String large = "x".repeat(16 << 20);
        try (Broker broker = start(0, Map.of())) {
            Records.commit(broker.bootstrapServers(), large);

            assertThatExceptionOfType(SetupException.class)
                    .isThrownBy(() -> start(0, Map.of()))
                    .withMessageContaining("Another sandbox is using the folder");
        }
        try (Broker broker = start(0, Map.of())) {
            assertThat(Records.readFirst(broker.bootstrapServers()).length()).isEqualTo(large.length());
        }
    }

    @Test
    void namesAPortThatIsTaken() throws Exception {
        try (ServerSocket taken = Ports.reserve("test", LOOPBACK, 0)) {
            assertThatExceptionOfType(SetupException.class)
                    .isThrownBy(() -> start(taken.getLocalPort(), Map.of()))
                    .withMessageContainingAll(
                            "broker cannot listen on 127.0.0.1:" + taken.getLocalPort(), "another port");
        }
    }

    @Test
    void refusesToAdvertiseTheWildcardAddress() {
        assertThatExceptionOfType(ConfigException.class)
                .isThrownBy(() -> Broker.start(LOOPBACK, "0.0.0.0", 0, folder, Map.of()))
                .withMessageContaining("0.0.0.0");
    }

    @Test
    void namesAFolderWhoseDataIsDamaged() throws Exception {
        Files.writeString(Files.createDirectory(folder.resolve("kafka")).resolve("meta.properties"), "version=x");

        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> start(0, Map.of()))
                .withMessageContainingAll("did not start", folder.toString());
    }

    @Test
    void takesOverridesThatTurnOnSaslSslAndAcls() throws Exception {
        Certificates certificates = Certificates.create(folder);
        Map<String, String> secured = Map.of(
                "listener.security.protocol.map", "CLIENT:SASL_SSL,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT",
                "sasl.enabled.mechanisms", "PLAIN",
                "listener.name.client.plain.sasl.jaas.config", PLAIN + "user_guest=\"guest-secret\";",
                "ssl.keystore.location", certificates.keyStore().toString(),
                "ssl.keystore.password", Certificates.PASSWORD,
                "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users", "User:ANONYMOUS");
        Map<String, Object> guest = new HashMap<>(Map.of(
                "security.protocol",
                "SASL_SSL",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                PLAIN + "username=\"guest\" password=\"guest-secret\";",
                "ssl.truststore.location",
                certificates.trustStore().toString(),
                "ssl.truststore.password",
                Certificates.PASSWORD));

        try (Broker broker = start(0, secured)) {
            guest.put("bootstrap.servers", broker.bootstrapServers());
            try (Admin admin = Admin.create(guest)) {
                var creation = admin.createTopics(List.of(new NewTopic("posts", 1, (short) 1)));

                assertThatThrownBy(creation.all()::get).hasCauseInstanceOf(TopicAuthorizationException.class);
            }
        }
    }
}
