package io.github.oidmint.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.oidmint.cli.Cli;
import io.github.oidmint.config.Options;
import io.github.oidmint.config.Settings;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.TopicAdmin;
import io.github.oidmint.sandbox.Broker;
import io.github.oidmint.testing.Certificates;
import io.github.oidmint.testing.OidmintProcess;
import io.github.oidmint.testing.TestCluster;
import io.github.oidmint.testing.TokenServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.utils.internals.SecurityUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A broker with SASL_SSL and ACLs. The permissions come from the table in the operations manual. */
class SecuredClusterIT {
    private static final String PASSWORD = "hunter2-of-oidmint";
    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";
    private static final String OAUTH = "org.apache.kafka.common.security.oauthbearer.OAuthBearer";
    private static final String ALLOWED_URLS = "org.apache.kafka.sasl.oauthbearer.allowed.urls";
    private static final Pattern ACL_ROW =
            Pattern.compile("(?m)^\\| (Topic|Group|TransactionalId) \\| `(.+)`( as a prefix)? \\| (.+) \\|$");

    @TempDir
    static Path folder;

    private static TokenServer tokens;
    private static Broker broker;
    private static ClusterClient admin;
    private static Path clientProperties;

    @BeforeAll
    static void startBroker() throws Exception {
        Certificates certificates = Certificates.create(folder);
        tokens = new TokenServer("admin", PASSWORD);
        Map<String, String> settings = new HashMap<>(Map.of(
                "listener.security.protocol.map", "CLIENT:SASL_SSL,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT",
                "sasl.enabled.mechanisms", "PLAIN,OAUTHBEARER",
                "listener.name.client.plain.sasl.jaas.config",
                        LOGIN + "user_admin=\"admin\" user_oidmint=\"" + PASSWORD + "\";",
                "ssl.keystore.location", certificates.keyStore().toString(),
                "ssl.keystore.password", Certificates.PASSWORD,
                "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users", "User:ANONYMOUS;User:admin"));
        settings.putAll(Map.of(
                "listener.name.client.oauthbearer.sasl.jaas.config", OAUTH + "LoginModule required;",
                "listener.name.client.oauthbearer.sasl.server.callback.handler.class",
                        OAUTH + "ValidatorCallbackHandler",
                "sasl.oauthbearer.jwks.endpoint.url", tokens.url() + "/keys",
                "sasl.oauthbearer.expected.issuer", tokens.url(),
                "sasl.oauthbearer.expected.audience", TokenServer.AUDIENCE));
        // For the broker alone: oidmint's clients must get by without. The first command in a JVM takes such a list for
        // the user's own, so one runs now, and not in another test while the broker starts.
        assertThat(Pipeline.withPartitions(1).check().exitCode()).isZero();
        System.setProperty(ALLOWED_URLS, tokens.url() + "/keys");
        try {
            broker = Broker.start("127.0.0.1", "127.0.0.1", 0, folder.resolve("data"), settings);
        } finally {
            System.clearProperty(ALLOWED_URLS);
        }
        clientProperties = Files.writeString(folder.resolve("client.properties"), """
                bootstrap.servers=%s
                security.protocol=SASL_SSL
                sasl.mechanism=PLAIN
                sasl.jaas.config=%s username="oidmint" password="${env:BROKER_PASSWORD}";
                ssl.truststore.location=%s
                ssl.truststore.password=%s
                config.providers=env
                config.providers.env.class=org.apache.kafka.common.config.provider.EnvVarConfigProvider
                oidmint.input.topic=posts
                oidmint.output.topic=posts-with-ids
                oidmint.format=json
                """.formatted(
                        broker.bootstrapServers(), LOGIN, certificates.trustStore(), Certificates.PASSWORD));
        admin = ClusterClient.connect(new Settings(
                        Map.of(Options.COMMAND_CONFIG, clientProperties.toString()),
                        loginAs("admin", "admin"),
                        Map.of())
                .kafka());
        assertThat(as("admin", "admin", "produce", "--topic", "posts", "schemas/demo.jsonl")
                        .exitCode())
                .isZero();
    }

    @AfterAll
    static void stopBroker() {
        admin.close();
        broker.close();
        tokens.close();
    }

    @Test
    void runsWithTheDocumentedPermissionsAndShowsItsPasswordNowhere() throws IOException {
        grant(documentedAcls().toList());

        try (OidmintProcess run = OidmintProcess.start(
                Map.of("BROKER_PASSWORD", PASSWORD),
                List.of(
                        "run",
                        "--command-config",
                        clientProperties.toString(),
                        "--http-port",
                        "0",
                        "--log-level",
                        "debug"))) {
            String url = run.awaitOutput("http://127.0.0.1:\\d+").group();
            run.awaitOutput("Ready\\.");
            await().atMost(OidmintProcess.PATIENCE).untilAsserted(() -> {
                assertThat(as("admin", "admin", "consume", "--topic", "posts-with-ids", "--until-end")
                                .out())
                        .hasLineCount(4);
                assertThat(as("admin", "admin", "consume", "--topic", "posts-dlq", "--until-end")
                                .out())
                        .hasLineCount(1);
            });
            try (var metrics = URI.create(url + "/metrics").toURL().openStream()) {
                assertThat(new String(metrics.readAllBytes(), UTF_8))
                        .contains("oidmint_ready 1")
                        .doesNotContain(PASSWORD);
            }

            assertThat(run.stop()).isZero();
            assertThat(run.err()).contains("sasl.jaas.config").doesNotContain(PASSWORD, " WARN  Not ready");
        }
    }

    @Test
    void isNotRefusedForAnApplicationThatItMayNotRead() throws IOException {
        String old = "oidmint-drafts-old-route";
        new TopicAdmin(admin).create(List.of(new NewTopic("drafts", 1, (short) 1), new NewTopic(old, 1, (short) 1)));
        admin.append(new TopicPartition(old, 0), """
                {"version":1,"generation":1,"input":"drafts","output":"old","ids":"classic","keyFormat":"","namespace":"",
                 "idForm":"","map":"none","mapId":"","oldEnds":"","hasRun":"yes"}""".getBytes(UTF_8));
        var toSeeOnly = new AclBinding(
                new ResourcePattern(ResourceType.TOPIC, old, PatternType.LITERAL),
                new AccessControlEntry("User:oidmint", "*", AclOperation.DESCRIBE, AclPermissionType.ALLOW));
        grant(Stream.concat(documentedAcls("drafts"), Stream.of(toSeeOnly)).toList());
        String[] check = {"check", "--input-topic=drafts", "--output-topic=drafts-with-ids"};

        assertThat(as("admin", "admin", check).out()).contains("oidmint-drafts-old");
        Cli limited = as("oidmint", PASSWORD, check);
        assertThat(limited.exitCode()).as(limited::out).isZero();
        assertThat(limited.err()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "oidmint-nodes, Describe on topic oidmint-nodes",
        "posts-dlq, Describe on topic posts-dlq",
        "oidmint-posts-posts-with-ids-reservations, Describe on topic oidmint-posts-posts-with-ids-reservations",
        "oidmint-posts-posts-with-ids, Read on group oidmint-posts-posts-with-ids",
        "oidmint-posts-posts-with-ids-, Write on the transactional ids"
    })
    void namesThePermissionThatIsMissing(String resource, String message) throws IOException {
        grant(documentedAcls()
                .filter(acl -> !acl.pattern().name().equals(resource))
                .toList());

        Cli run = as("oidmint", PASSWORD, "run");

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).contains(message).hasLineCount(1);
    }

    @Test
    void explainsAWrongPasswordAndAnUntrustedCertificate() {
        Cli refused = as("oidmint", "wrong-" + PASSWORD, "check");
        Cli untrusted = as(
                "oidmint",
                PASSWORD,
                "check",
                "--command-property",
                "ssl.truststore.location=" + Path.of(System.getProperty("java.home"), "lib", "security", "cacerts"),
                "--command-property",
                "ssl.truststore.password=changeit");

        assertThat(refused.out())
                .containsPattern("NOT OK +broker +Kafka refused the login")
                .doesNotContain(PASSWORD);
        assertThat(untrusted.out()).containsPattern("NOT OK +broker +The TLS handshake");
    }

    /** A process, whose class path lacks the broker's jars. */
    @Test
    void runsWithOAuthAndShowsNeitherSecretNorToken() throws IOException {
        List<String> args = withOAuth(
                "run --output-topic oauth --application-id oidmint-posts-oauth --dead-letter-topic oauth-dlq --claim-topic oauth-nodes --log-level debug");
        try (OidmintProcess run = OidmintProcess.start(Map.of("CLIENT_SECRET", PASSWORD), args)) {
            run.awaitOutput("Ready\\.");
            await().atMost(OidmintProcess.PATIENCE)
                    .untilAsserted(() -> assertThat(as("admin", "admin", "consume", "--topic", "oauth", "--until-end")
                                    .out())
                            .hasLineCount(4));
            assertThat(run.stop()).isZero();
            assertThat(run.err()).doesNotContain(PASSWORD).doesNotContainPattern("eyJ[\\w-]+\\.eyJ");
        }
    }

    @Test
    void lendsItsOAuthLoginToTheRegistryAndExplainsAMissingToken() throws IOException {
        String check = "check --format avro --schema-registry-url " + tokens.url()
                + " --command-property sasl.login.retry.backoff.max.ms=100 --command-property sasl.oauthbearer.client.credentials.client.secret=";
        Cli accepted = Cli.start(withOAuth(check + PASSWORD)).awaitExit();
        Cli refused = Cli.start(withOAuth(check + "wrong-" + PASSWORD)).awaitExit();

        assertThat(accepted.out()).containsPattern("(?m)^ok +broker").containsPattern("(?m)^ok +registry");
        assertThat(refused.out())
                .containsPattern("NOT OK +broker +Kafka's client got no OAuth token.*invalid_client")
                .containsPattern("NOT OK +registry +The token server .*invalid_client")
                .doesNotContain(PASSWORD);
    }

    /** Stands in for a cloud's login plug-in. */
    public static final class PlugIn extends PlainLoginModule {}

    @Test
    void logsInThroughAPlugInFromAFolderOfJars() throws IOException {
        Path jars = Files.createDirectory(folder.resolve("plug ins"));
        String entry = PlugIn.class.getName().replace('.', '/') + ".class";
        try (var jar = new JarOutputStream(Files.newOutputStream(jars.resolve("login.jar")));
                var bytes = PlugIn.class.getResourceAsStream("/" + entry)) {
            jar.putNextEntry(new JarEntry(entry));
            bytes.transferTo(jar);
        }
        String login =
                "sasl.jaas.config=\"%s\" required username=admin password=admin;".formatted(PlugIn.class.getName());

        try (OidmintProcess consume = OidmintProcess.start(
                Map.of("OIDMINT_CLASSPATH", folder.resolve("none.jar") + "::" + jars),
                List.of(
                        "consume",
                        "--topic",
                        "posts",
                        "--until-end",
                        "--command-config",
                        clientProperties.toString(),
                        "--command-property",
                        login))) {
            assertThat(consume.awaitExit()).as(consume::err).isZero();
            assertThat(consume.out()).hasLineCount(5);
            assertThat(consume.err()).doesNotContain("OIDMINT_CLASSPATH");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sasl.jaas.config=com.example.Missing required;",
                "sasl.client.callback.handler.class=com.example.Missing"
            })
    void namesTheVariableForAPlugInThatIsMissing(String setting) {
        Cli run = Cli.start(List.of(
                        "run",
                        "--command-config",
                        clientProperties.toString(),
                        "--command-property",
                        "sasl.jaas.config=" + LOGIN + ";",
                        "--command-property",
                        setting))
                .awaitExit();

        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.err()).contains("Class not found: com.example.Missing.", "OIDMINT_CLASSPATH");
    }

    /** The client takes the broker's TLS alert for the length of an answer, and that is more than the heap. */
    @Test
    void pointsAPlaintextClientToItsProtocol() {
        try (OidmintProcess run = OidmintProcess.start(
                "run",
                "--bootstrap-server",
                broker.bootstrapServers(),
                "--input-topic",
                "posts",
                "--output-topic",
                "out",
                "--format",
                "json")) {
            assertThat(run.awaitExit()).isEqualTo(1);
            assertThat(run.err()).containsPattern("oidmint: .*security.protocol");
        }
    }

    private static Stream<AclBinding> documentedAcls() throws IOException {
        return documentedAcls("posts");
    }

    private static Stream<AclBinding> documentedAcls(String input) throws IOException {
        return ACL_ROW.matcher(Files.readString(Path.of("docs/operations.md")).replace("posts", input))
                .results()
                .flatMap(row -> {
                    var resource = new ResourcePattern(
                            SecurityUtils.resourceType(row.group(1)),
                            row.group(2),
                            row.group(3) == null ? PatternType.LITERAL : PatternType.PREFIXED);
                    return Stream.of(row.group(4).split(", "))
                            .map(operation -> new AclBinding(
                                    resource,
                                    new AccessControlEntry(
                                            "User:oidmint",
                                            "*",
                                            SecurityUtils.operation(operation),
                                            AclPermissionType.ALLOW)));
                });
    }

    private static void grant(List<AclBinding> acls) {
        ClusterClient.await(
                admin.admin().deleteAcls(List.of(AclBindingFilter.ANY)).all());
        ClusterClient.await(admin.admin().createAcls(acls).all());
        await().atMost(TestCluster.PATIENCE)
                .untilAsserted(() -> assertThat(ClusterClient.await(
                                admin.admin().describeAcls(AclBindingFilter.ANY).values()))
                        .containsExactlyInAnyOrderElementsOf(acls));
    }

    /** With the settings that the manual shows. */
    private static List<String> withOAuth(String command) throws IOException {
        String documented = Pattern.compile("(?s)sasl.mechanism=OAUTHBEARER\n[^`]*")
                .matcher(Files.readString(Path.of("docs/hosted.md")))
                .results()
                .findFirst()
                .orElseThrow()
                .group();
        Path file = Files.writeString(
                folder.resolve("oauth.properties"),
                Files.readString(clientProperties)
                        + documented
                                .replace("https://login.example.com", tokens.url())
                                .replace("CLIENT_ID", "admin"));
        return Stream.concat(Stream.of(command.split(" ")), Stream.of("--command-config", file.toString()))
                .toList();
    }

    private static Map<String, String> loginAs(String user, String password) {
        return Map.of("sasl.jaas.config", LOGIN + "username=\"%s\" password=\"%s\";".formatted(user, password));
    }

    private static Cli as(String user, String password, String... command) {
        List<String> args = new ArrayList<>(List.of(command));
        args.addAll(List.of("--command-config", clientProperties.toString()));
        loginAs(user, password).forEach((key, value) -> args.addAll(List.of("--command-property", key + "=" + value)));
        return Cli.start(args).awaitExit();
    }
}
