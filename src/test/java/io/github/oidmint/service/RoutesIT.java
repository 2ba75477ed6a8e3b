package io.github.oidmint.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.cli.Cli;
import io.github.oidmint.registry.HttpSchemaRegistry;
import io.github.oidmint.registry.RegistrySchema;
import io.github.oidmint.testing.Http;
import io.github.oidmint.testing.OidmintProcess;
import io.github.oidmint.testing.RegistryProxy;
import io.github.oidmint.testing.TestCluster;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several routes in one process, on a real broker. */
@Order(1)
class RoutesIT {
    @TempDir
    private Path folder;

    private final Pipeline posts = Pipeline.withPartitions(1);
    private final Pipeline users = Pipeline.withPartitions(1);
    private final StringBuilder file = new StringBuilder("oidmint.format=json\noidmint.json.id=hex\n");

    private void route(String name, Pipeline pipeline, String... more) {
        Stream.concat(
                        Stream.of("input.topic=" + pipeline.input(), "output.topic=" + pipeline.output()),
                        Stream.of(more))
                .forEach(line -> file.append("oidmint.route.%s.%s\n".formatted(name, line)));
    }

    private List<String> command(String verb, String... more) throws IOException {
        Path saved = Files.writeString(folder.resolve("routes.properties"), file);
        return Stream.concat(
                        Stream.of(
                                verb,
                                "--bootstrap-server",
                                TestCluster.address(),
                                "--command-config",
                                saved.toString()),
                        Stream.of(more))
                .toList();
    }

    private static void sendOne(Pipeline... pipelines) {
        TestCluster.send(Stream.of(pipelines)
                .map(each -> new ProducerRecord<>(each.input(), new byte[] {1}, "{}".getBytes(UTF_8))));
    }

    private static List<String> ids(Pipeline pipeline, int atLeast) {
        return TestCluster.read(pipeline.output(), atLeast).stream()
                .map(record -> TestCluster.text(record).substring(8, 32))
                .toList();
    }

    @Test
    void routesThatRanAloneGoOnTogetherAndThenApart() throws IOException {
        String[] keyIds = {"--ids", "key", "--command-property", "state.dir=" + folder};
        Pipeline added = Pipeline.withPartitions(1);
        route("posts", posts);
        route("users", users, "ids=key", "kafka.state.dir=" + folder);
        route("added", added);

        sendOne(posts, users, added);
        try (Cli first = posts.run();
                Cli second = users.run(keyIds)) {
            ids(posts, 1);
            ids(users, 1);
        }
        sendOne(posts, users);
        try (Cli merged = Cli.start(command("run", "--route", "posts", "--route", "users"))) {
            ids(posts, 2);
            ids(users, 2);
            assertThat(TestCluster.cluster().find(added.output())).isEmpty();
        }
        sendOne(posts, users);
        try (Cli changed = Cli.start(command("run", "--route", "posts,added"));
                Cli split = users.run(keyIds)) {
            ids(posts, 3);
            ids(users, 3);
            ids(added, 1);
        }

        assertThat(ids(posts, 3)).hasSize(3).doesNotHaveDuplicates();
        assertThat(ids(users, 3)).hasSize(3).containsOnly(ids(users, 1).get(0));
    }

    @Test
    void aRouteThatFailsItsChecksStopsTheStartAndCheckReportsEach() throws IOException {
        route("posts", posts);
        String compacted = TestCluster.newTopic(1, Map.of("cleanup.policy", "compact"));
        route("users", users, "dead.letter.topic=" + compacted);
        route("typo", Pipeline.from("no-such-topic"));

        Cli run = Cli.start(command("run")).awaitExit();
        Cli check = Cli.start(command("check")).awaitExit();

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).contains("Route users: ", compacted);
        assertThat(TestCluster.cluster().find(posts.output())).isEmpty();
        assertThat(check.exitCode()).isEqualTo(1);
        assertThat(check.out())
                .containsPattern("ok +posts +input sample")
                .containsPattern("NOT OK +users +dead-letter topic")
                .containsPattern("warning +typo +input topic +no-such-topic does not exist yet")
                .containsOnlyOnce("claim topic");
    }

    @Test
    void routesThatKeepTheirKeysGetNoSharedOutputThatIsCompacted() throws IOException {
        String output = TestCluster.newName();
        for (String name : List.of("eu", "us")) {
            String input = TestCluster.createTopic(TestCluster.newName(), 1, Map.of("cleanup.policy", "compact"));
            file.append("oidmint.route.%1$s.input.topic=%2$s%noidmint.route.%1$s.output.topic=%3$s%n"
                    .formatted(name, input, output));
        }
        file.append("oidmint.ids=hash\n");

        Cli refused = Cli.start(command("run")).awaitExit();
        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(refused.err()).contains("Several routes write to " + output, "--output-key id");
        assertThat(Cli.start(command("check", "--output-key", "id")).awaitExit().exitCode())
                .isZero();
        assertThat(Cli.start(command("check", "--id-namespace", "one"))
                        .awaitExit()
                        .exitCode())
                .isZero();
        TestCluster.createTopic(output, 1, Map.of("cleanup.policy", "compact"));
        assertThat(Cli.start(command("check")).awaitExit().exitCode()).isZero();
    }

    @Test
    void aRouteWaitsForItsInputHoldsNoOtherBackAndThenReadsAllOfIt() throws IOException {
        Pipeline items = Pipeline.from(TestCluster.newName());
        route("order_items", items, "start.from=latest");
        route("posts", posts);
        route("users", users, "ids=offset");
        sendOne(posts);
        assertThat(Cli.start(command("check")).awaitExit().exitCode()).isZero();

        try (OidmintProcess run = OidmintProcess.start(Map.of(), command("run", "--http-port", "0"))) {
            Http http = Http.of(run);
            String id = ids(posts, 1).get(0);
            http.awaitAnswer("/health/ready", "200 ok", "route order_items: waiting for the topic " + items.input());
            assertThat(http.get("/metrics"))
                    .contains(
                            "oidmint_route_waiting{route=\"order_items\"} 1.0",
                            "oidmint_route_waiting{route=\"posts\"} 0.0");
            assertThat(run.err()).containsOnlyOnce("[order_items] The route is waiting for the topic " + items.input());
            assertThat(TestCluster.cluster().find(items.input())).isEmpty();
            assertThat(Cli.run("inspect", "--json", "--bootstrap-server", TestCluster.address(), id)
                            .out())
                    .contains("\"application\":\"oidmint-%s-%s,oidmint-%s-%s\""
                            .formatted(items.input(), items.output(), posts.input(), posts.output()));

            TestCluster.createTopic(items.input(), 1, Map.of());
            sendOne(items);

            assertThat(ids(items, 1)).hasSize(1);
            assertThat(http.get("/metrics")).contains("oidmint_route_waiting{route=\"order_items\"} 0.0");
            assertThat(run.err()).doesNotContain("ERROR");
        }
    }

    @Test
    void failedRoutesAreNamedAndRecoverWhileOthersFlowAlsoBesideABacklog() throws IOException {
        Pipeline orders = Pipeline.withPartitions(1);
        Pipeline backlog = Pipeline.withPartitions(1);
        int schema = HttpSchemaRegistry.of(Map.of("schema.registry.url", TestCluster.registryUrl()))
                .register(
                        orders.input() + "-value",
                        RegistrySchema.avro("{\"type\":\"record\",\"name\":\"Order\",\"fields\":[]}"));
        try (RegistryProxy registry = new RegistryProxy(TestCluster.registryUrl())) {
            route("posts", posts);
            route("users", users);
            route("backlog", backlog);
            route("orders", orders, "format=avro", "schema.registry.url=" + registry.url());
            try (OidmintProcess run = OidmintProcess.start(Map.of(), command("run", "--http-port", "0"))) {
                Http http = Http.of(run);
                http.awaitAnswer("/health/ready", "200 ok");
                assertThat(run.err()).doesNotContain("WARN", "ERROR").containsOnlyOnce("claimed on");

                registry.answer(503);
                TestCluster.send(Stream.of(new ProducerRecord<>(
                        orders.input(),
                        ByteBuffer.allocate(5).put((byte) 0).putInt(schema).array())));
                TestCluster.deleteTopic(users.output());
                http.awaitAnswer("/health/ready", "503 ", "route users: failed", "route orders: records are waiting");
                run.awaitOutput("ERROR \\[users] Failed, .* does not exist");
                sendOne(users);
                passesBesideABacklog(backlog);
                assertThat(http.get("/health/live")).startsWith("200");
                assertThat(http.get("/metrics"))
                        .contains(
                                "oidmint_route_failed{route=\"users\"} 1.0",
                                "oidmint_ready{route=\"orders\"} 0.0",
                                "oidmint_ready{route=\"posts\"} 1.0",
                                "oidmint_documents_total{outcome=\"minted\",route=\"posts\"} 1.0")
                        .containsPattern("kafka_stream_.*route=\"posts\"");

                registry.answer(RegistryProxy.FORWARD);
                http.awaitAnswer("/health/ready", "200 ok");
                assertThat(ids(users, 1)).hasSize(1);
                assertThat(TestCluster.read(orders.output(), 1)).hasSize(1);
                assertThat(run.stop()).isZero();
                assertThat(run.err()).contains("[posts] Stopped: 1 given", "[users] Stopped: 1 given");
            }
        }
    }

    @Test
    void aFailedRouteDoesNotTakeAMapThatIsStillBeingRestored() throws IOException {
        String map = "oidmint-%s-%s-ids-changelog".formatted(users.input(), users.output());
        route("users", users, "ids=key", "kafka.state.dir=" + folder);
        sendOne(users);
        try (OidmintProcess run = OidmintProcess.start(Map.of(), command("run"))) {
            String id = ids(users, 1).get(0);
            TestCluster.deleteTopic(map);
            run.awaitOutput("Failed, .* was deleted");

            TestCluster.createTopic(map, 1, Map.of("cleanup.policy", "compact"));
            TestCluster.send(Stream.of(new ProducerRecord<>(map, new byte[] {2}, id.getBytes(UTF_8))));
            sendOne(users);

            run.awaitOutput("Failed, .* was deleted and made again, so documents");
            assertThat(ids(users, 1)).containsExactly(id);
        }
    }

    /** The backlog is committed at once, and the quiet record right after it. */
    private void passesBesideABacklog(Pipeline backlog) {
        int depth = 300_000;
        try (Producer<byte[], byte[]> producer =
                TestCluster.cluster().producer(Map.of("transactional.id", backlog.input(), "batch.size", 1 << 18))) {
            producer.initTransactions();
            producer.beginTransaction();
            byte[] document = "{}".getBytes(UTF_8);
            for (int i = 0; i < depth; i++) {
                var unused = producer.send(new ProducerRecord<>(backlog.input(), document));
            }
            var unused = producer.send(new ProducerRecord<>(posts.input(), document));
            producer.commitTransaction();
        }
        String quiet = ids(posts, 1).get(0);
        String last = ids(backlog, depth).get(depth - 1);
        assertThat(quiet.substring(8, 18)).as("one node").isEqualTo(last.substring(8, 18));
        assertThat(quiet).as("an id of the same counter").isLessThan(last);
    }
}
