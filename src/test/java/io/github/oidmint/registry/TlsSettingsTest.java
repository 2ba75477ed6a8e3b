package io.github.oidmint.registry;

import static io.github.oidmint.registry.FakeServer.clientFor;
import static io.github.oidmint.testing.Certificates.PASSWORD;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.github.oidmint.SetupException;
import io.github.oidmint.testing.Certificates;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.net.ssl.SSLServerSocket;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TlsSettingsTest {
    private static final String SSL = "schema.registry.ssl.";
    private static final String HOST_CHECK = SSL + "endpoint.identification.algorithm";
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    @TempDir
    static Path folder;

    private static Certificates local;
    private static Certificates elsewhere;

    @BeforeAll
    static void makeCertificates() {
        local = Certificates.create(folder);
        elsewhere = Certificates.create(folder, "dns:registry.invalid");
    }

    private static HttpSchemaRegistry trusting(Certificates trusted, String url, String... more) {
        var trust = Stream.of(
                SSL + "truststore.location", trusted.trustStore().toString(), SSL + "truststore.password", PASSWORD);
        return clientFor(url, Stream.concat(trust, Stream.of(more)).toArray(String[]::new));
    }

    @ParameterizedTest
    @ValueSource(strings = {"https", ""})
    void presentsAClientCertificateFromStoresOrFromPem(String hostCheck) throws Exception {
        Path pem = Files.writeString(folder.resolve("ca.pem"), local.certificatePem());
        try (FakeServer server = FakeServer.https(local.sslContext(), true)) {
            server.client(
                            HOST_CHECK,
                            hostCheck,
                            SSL + "truststore.location",
                            local.trustStore().toString(),
                            SSL + "truststore.password",
                            PASSWORD,
                            SSL + "keystore.location",
                            local.keyStore().toString(),
                            SSL + "keystore.password",
                            PASSWORD)
                    .ping();
            server.client(
                            HOST_CHECK,
                            hostCheck,
                            SSL + "truststore.type",
                            "PEM",
                            SSL + "truststore.location",
                            pem.toString(),
                            SSL + "keystore.type",
                            "PEM",
                            SSL + "keystore.key",
                            local.privateKeyPem(),
                            SSL + "keystore.certificate.chain",
                            local.certificatePem())
                    .ping();

            assertThat(server.calls).hasSize(2);
        }
    }

    @Test
    void refusesAnUnknownIssuerEvenWithoutTheHostNameCheck() throws Exception {
        try (FakeServer server = FakeServer.https(local.sslContext(), false)) {
            for (var registry :
                    new HttpSchemaRegistry[] {server.client(), trusting(elsewhere, server.url(), HOST_CHECK, "")}) {
                assertThatExceptionOfType(SetupException.class)
                        .isThrownBy(registry::ping)
                        .withMessageContainingAll(server.url(), SSL + "truststore.location");
            }
        }
    }

    @Test
    void checksTheHostNameUnlessToldNotTo() throws Exception {
        try (FakeServer server = FakeServer.https(elsewhere.sslContext(), false)) {
            assertThatExceptionOfType(SetupException.class)
                    .isThrownBy(trusting(elsewhere, server.url())::ping)
                    .withMessageContaining("No subject alternative names matching");

            trusting(elsewhere, server.url(), HOST_CHECK, "").ping();
            assertThat(server.calls).hasSize(1);
        }
    }

    @Test
    void namesTheKeyStoreWhenTheServerWantsACertificate() throws Exception {
        try (var server =
                (SSLServerSocket) local.sslContext().getServerSocketFactory().createServerSocket(0, 1, LOOPBACK)) {
            server.setNeedClientAuth(true);

            assertThatExceptionOfType(SetupException.class)
                    .isThrownBy(trusting(local, serve(server))::ping)
                    .withMessageContaining(SSL + "keystore.location");
        }
    }

    @Test
    void saysSoWhenThePortSpeaksPlainHttp() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, LOOPBACK)) {
            assertThatExceptionOfType(SetupException.class)
                    .isThrownBy(clientFor(serve(server))::ping)
                    .withMessageContaining("this port speaks https");
        }
    }

    @Test
    void refusesAStoreThatItCannotOpenWithoutShowingThePassword() {
        String store = local.trustStore().toString();

        assertThatExceptionOfType(ConfigException.class)
                .isThrownBy(() -> clientFor(
                        "https://localhost", SSL + "truststore.location", store, SSL + "truststore.password", "s3cret"))
                .withMessageContainingAll(store, "password was incorrect")
                .withMessageNotContaining("s3cret");
    }

    /** Answers every connection with a 400 until the socket is closed. The JDK's HTTP server sends no TLS alerts. */
    private static String serve(ServerSocket server) {
        Runnable loop = () -> {
            while (!server.isClosed()) {
                try (Socket socket = server.accept()) {
                    socket.getOutputStream().write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(US_ASCII));
                    socket.getInputStream().transferTo(OutputStream.nullOutputStream());
                } catch (IOException expected) {
                    // No handshake succeeds here.
                }
            }
        };
        new Thread(loop).start();
        return "https://localhost:" + server.getLocalPort();
    }
}
