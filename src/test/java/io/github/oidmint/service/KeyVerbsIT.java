package io.github.oidmint.service;

import static io.github.oidmint.testing.TestCluster.PATIENCE;
import static io.github.oidmint.testing.TestCluster.cluster;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.oidmint.cli.Cli;
import io.github.oidmint.format.confluent.Framing;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.GroupAdmin;
import io.github.oidmint.registry.HttpSchemaRegistry;
import io.github.oidmint.registry.RegistrySchema;
import io.github.oidmint.streams.setup.InnerTopic;
import io.github.oidmint.streams.setup.KeyMapTopic;
import io.github.oidmint.streams.setup.RouteLog;
import io.github.oidmint.testing.OidmintProcess;
import io.github.oidmint.testing.Page;
import io.github.oidmint.testing.TestCluster;
import io.github.oidmint.testing.TestProcess;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The verbs under {@code keys}, and the blocks of {@code docs/keys.md} as they are printed. */
class KeyVerbsIT {
    private static final Page MANUAL = new Page("keys.md");
    private static final String OWN_ID = "4f0bc11da172ce0001000001";

    @TempDir
    private Path folder;

    private final Pipeline pipeline = Pipeline.withPartitions(2);
    private final String application = "oidmint-" + pipeline.input() + "-" + pipeline.output();
    private final String map = KeyMapTopic.name(application);
    private final String inner = InnerTopic.name(application);
    private Path settings;
    private int sent;

    @BeforeEach
    void writeSettings() throws IOException {
        settings = Files.writeString(
                folder.resolve("posts.properties"),
                MANUAL.block("The key map", "properties")
                                .replace("localhost:9092", TestCluster.address())
                                .replace("posts-with-ids", pipeline.output())
                                .replace("posts", pipeline.input())
                        + "oidmint.id.header=id\nstate.dir=" + folder.resolve("state"));
        Files.createSymbolicLink(
                Files.createDirectory(folder.resolve("bin")).resolve("oidmint"),
                Path.of("bin/oidmint").toAbsolutePath());
    }

    @Test
    void aBackupRestoresALostMapAlsoIntoMorePartitions() throws IOException {
        Files.writeString(folder.resolve("example.jsonl"), MANUAL.block("Back up", "json"));
        assertThat(keys("import", folder.resolve("example.jsonl").toString()).err())
                .contains("has 3 key(s) in 2 partition(s)");
        List<String> ids;
        List<String> since;
        try (Cli run = start()) {
            ids = List.of(idOf("first-post", "{}"), idOf("new", "{}"), idOf("deleted", "{}"));
            idOf("deleted", null);
            assertThat(ids.get(0)).isEqualTo("4f0bc11da172ce0001000000");

            follow("Back up");
            assertThat(follow("Look up a key").lines()).containsExactly(ids.get(0), OWN_ID, "4f0bc11da172ce0001000002");
            Cli lookup = keys("lookup", "deleted", "new");
            assertThat(lookup.out().lines()).containsExactly("", ids.get(1));
            assertThat(lookup.exitCode()).isEqualTo(1);
            assertThat(keys("init").err()).contains("has members");
        }
        awaitStopped();
        List<String> backup = Files.readAllLines(folder.resolve("keys.jsonl"));
        assertThat(backup)
                .hasSize(4)
                .containsAll(MANUAL.block("Back up", "json").lines().toList());
        assertThat(keys("init").err()).contains("has keys, whose ids would be lost");

        TestCluster.deleteTopic(map);
        TestCluster.createTopic(map, 2, Map.of("cleanup.policy", "compact"));
        assertThat(keys("export").err()).contains("was deleted and made again, and is empty");
        TestCluster.deleteTopic(map);
        assertThat(start().awaitExit().err()).contains("is missing", "oidmint keys import");
        follow("Restore");
        assertThat(keys("export").out().lines()).isEqualTo(backup);

        TestCluster.deleteTopic(map);
        follow("Change the map's partitions");
        assertThat(cluster().require(map).partitions()).isEqualTo(12);
        try (Cli run = start()) {
            assertThat(List.of(idOf("first-post", "{}"), idOf("new", "{}"))).isEqualTo(ids.subList(0, 2));
            since = List.of(idOf("deleted", "{}"), idOf("latest", "{}"));
            assertThat(since.get(0)).isNotIn(ids);
        }
        awaitStopped();

        TestCluster.deleteTopic(map);
        String stale = folder.resolve("keys.jsonl").toString();
        assertThat(keys("import", stale).err()).contains("has 2 key(s) whose id", "--from-output", "--partial");
        assertThat(keys("import", stale, "--partial").err()).contains("has 4 key(s)");
        TestCluster.deleteTopic(map);
        assertThat(keys("import", stale, "--from-output").err()).contains("has 6 key(s)");
        assertThat(keys("lookup", "deleted", "latest").out().lines()).isEqualTo(since);
        assertThat(keys("export").out().lines()).containsAll(backup);
    }

    @Test
    void anImportFromTheOutputGivesAnOwnIdOnlyToItsLatestKey() throws IOException {
        String document = "{\"_id\":{\"$oid\":\"" + OWN_ID + "\"}}";
        long now = System.currentTimeMillis();
        TestCluster.createTopic(pipeline.output(), 2, Map.of());
        TestCluster.send(Stream.of(
                new ProducerRecord<>(pipeline.output(), 0, now - 1, "old".getBytes(UTF_8), document.getBytes(UTF_8)),
                new ProducerRecord<>(pipeline.output(), 1, now, "new".getBytes(UTF_8), document.getBytes(UTF_8))));

        assertThat(keys("import", "--from-output").err()).contains("has 1 key(s)");
        assertThat(keys("lookup", "old", "new").out().lines()).containsExactly("", OWN_ID);

        TestCluster.deleteTopic(map);
        String line = "{\"key\":\"%s\",\"id\":\"" + OWN_ID + "\"}";
        Path both = Files.write(folder.resolve("both.jsonl"), List.of(line.formatted("old"), line.formatted("new")));
        assertThat(keys("import", both.toString()).err()).contains("has 2 key(s)");
    }

    @Test
    @Tag("ecosystem")
    void seedsTheMapFromAnExportOfMongoDb() throws IOException {
        Files.writeString(folder.resolve("posts.json"), "{\"_id\":{\"$oid\":\"" + OWN_ID + "\"},\"slug\":\"a\"}\n");

        follow("Seed from existing ids");

        assertThat(keys("lookup", "a").out()).isEqualTo(OWN_ID + "\n");
    }

    @Test
    void runRefusesHalfAnImportWhichAnotherFileReplacesWhole() throws IOException {
        String padding = "x".repeat(3000);
        Path large = Files.write(
                folder.resolve("large.jsonl"),
                IntStream.range(0, 10_000)
                        .mapToObj(n -> line(n + padding, n + 1))
                        .toList());
        try (OidmintProcess killed = OidmintProcess.start(Map.of(), command("keys", "import", large.toString()))) {
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> cluster().find(map).isPresent()
                            && cluster().hasHadRecords(map, IsolationLevel.READ_COMMITTED));
        }

        for (Cli refused : List.of(start().awaitExit(), keys("export"), keys("lookup", "a"), keys("init"))) {
            assertThat(refused.err()).contains("has begun and not ended");
            assertThat(refused.exitCode()).isEqualTo(1);
        }

        Path other = Files.writeString(folder.resolve("other.jsonl"), line("a", 1));
        assertThat(keys("import", other.toString()).exitCode()).isZero();
        assertThat(keys("export").out()).isEqualTo(line("a", 1) + "\n");
        assertThat(new RouteLog(cluster(), application).read().orElseThrow().keyShape())
                .isEqualTo("imported as a bare value");
        try (Cli run = start()) {
            assertThat(idOf("a", "{}")).isEqualTo("%024x".formatted(1));
        }
    }

    @Test
    void aClassicRouteMovesToKeyIdsAndALostMapCanBeGivenUp() throws IOException {
        Files.writeString(settings, Files.readString(settings) + "\noidmint.output.key=mongodb");
        String latest;
        try (Cli run = start("--ids", "classic")) {
            idOf("{\"id\": 7}", "{}");
            latest = idOf("{\"id\":7}", "{}");
            idOf(null, "{}");
        }
        awaitStopped();
        assertThat(start().awaitExit().err()).contains("keys import --from-output");
        assertThat(keys("import", "--from-output", "--id-field", "other").err()).contains("no ObjectId in other");
        assertThat(cluster().find(map)).isEmpty();

        follow("Move from classic ids");
        assertThat(keys("export").out()).hasLineCount(1);
        try (Cli run = start()) {
            assertThat(idOf("{ \"id\":7}", "{}")).isEqualTo(latest);
        }

        awaitStopped();
        TestCluster.deleteTopic(map);
        var first = TestCluster.read(pipeline.output()).get(0);
        ClusterClient.await(cluster()
                .admin()
                .deleteRecords(Map.of(
                        new TopicPartition(first.topic(), first.partition()),
                        RecordsToDelete.beforeOffset(first.offset() + 1)))
                .all());
        sent--;
        assertThat(keys("import", "--from-output").err()).contains("oldest records", "--partial");
        assertThat(keys(
                                "import",
                                Files.writeString(folder.resolve("old.jsonl"), line("a", 1))
                                        .toString())
                        .err())
                .contains("the keys from the time between are lost");
        assertThat(keys("import", "--from-output", "--partial").err()).contains("has 1 key(s)");

        TestCluster.deleteTopic(map);
        follow("Start with an empty map");
        try (Cli run = start()) {
            assertThat(idOf("{\"id\":7}", "{}")).isNotEqualTo(latest);
        }
    }

    @Test
    void theValuesOfFramedKeysAreRestoredWhereTheRouteRecordIsLostToo() throws IOException {
        Files.writeString(settings, Files.readString(settings) + "\nschema.registry.url=" + TestCluster.registryUrl());
        int schema = HttpSchemaRegistry.of(Map.of("schema.registry.url", TestCluster.registryUrl()))
                .register(pipeline.input() + "-key", RegistrySchema.avro("\"long\""));
        byte[] seven = Framing.frame(schema, new byte[] {14});
        Path file = Files.writeString(folder.resolve("keys.jsonl"), line("7", 1));

        assertThat(keys("import", file.toString()).exitCode()).isZero();

        try (Cli run = start()) {
            assertThat(idOfBytes(seven, "{}")).isEqualTo("%024x".formatted(1));
        }
        String spelled = "{\"$base64\":\"" + Base64.getEncoder().encodeToString(seven) + "\"}";
        assertThat(keys("lookup", "7", spelled).out())
                .isEqualTo("%024x\n".formatted(1).repeat(2));
    }

    @Test
    void refusesAPartitionCountUnderWhichAWaitingRecordWouldMissItsId() throws IOException {
        Path file = Files.writeString(folder.resolve("keys.jsonl"), line("a", 1));
        assertThat(keys("init").exitCode()).isZero();
        byte[] key = IntStream.range(0, 100)
                .mapToObj(n -> ("k" + n).getBytes(UTF_8))
                .filter(each -> KeyMapTopic.partitionOf(each, 4) >= 2)
                .findFirst()
                .orElseThrow();
        var waiting = new ProducerRecord<>(inner, key, "{}".getBytes(UTF_8));
        waiting.headers()
                .add("oidmint.origin", ByteBuffer.allocate(22).put((byte) 1).array());
        TestCluster.send(Stream.of(waiting));
        TestCluster.deleteTopic(map);

        assertThat(keys("import", "--map-partitions", "4", file.toString()).err())
                .contains("Records wait in " + inner);
        assertThat(keys("import", "--map-partitions", "1", file.toString()).exitCode())
                .isEqualTo(1);
        assertThat(cluster().find(map)).isEmpty();
        assertThat(keys("import", file.toString()).exitCode()).isZero();
    }

    @Test
    void looksUpAHashIdAndRefusesOptionsThatTheRouteDoesNotHave() {
        try (Cli run = start("--ids", "hash")) {
            String id = idOf("{\"b\":1,\"a\":2}", "{}");

            assertThat(keys("lookup", "--ids", "hash", "{\"a\": 2, \"b\": 1}").out())
                    .isEqualTo(id + "\n");
        }
        assertThat(keys("lookup", "--ids", "hash", "--id-namespace", "other", "a")
                        .err())
                .contains("runs with --id-namespace " + pipeline.input());
        assertThat(keys("lookup", "--ids", "hash", "null").err()).contains("Key 1 can have no id");
        assertThat(keys("export", "--ids", "hash").exitCode()).isEqualTo(2);
    }

    /** Runs the block under this heading, and returns what it prints. */
    private String follow(String heading) {
        ProcessBuilder shell = new ProcessBuilder("bash", "-euo", "pipefail", "-c", MANUAL.block(heading, "sh"))
                .directory(folder.toFile());
        Map<String, String> environment = shell.environment();
        environment.keySet().removeIf(name -> name.matches("(OIDMINT|KAFKA)_.*"));
        environment.put("OIDMINT_COMMAND_CONFIG", settings.toString());
        String parts = System.getProperty("oidmint.parts");
        if (parts != null) {
            environment.merge(
                    "PATH", Path.of(parts, "conda", "bin").toAbsolutePath().toString(), (path, jq) -> path + ":" + jq);
        }
        environment.put("JAVA_OPTS", OidmintProcess.JAVA_OPTS);
        try (TestProcess script = new TestProcess("keys", shell)) {
            assertThat(script.awaitExit()).as(script::err).isZero();
            return script.out();
        }
    }

    private Cli keys(String... words) {
        return Cli.start(command("keys", words)).awaitExit();
    }

    private Cli start(String... options) {
        return Cli.start(command("run", options));
    }

    private List<String> command(String verb, String... words) {
        List<String> command = new ArrayList<>(List.of(verb));
        command.addAll(List.of(words));
        command.add("--command-config=" + settings);
        return command;
    }

    private void awaitStopped() {
        await().atMost(PATIENCE).until(() -> !new GroupAdmin(cluster()).hasMembers(application));
    }

    private String idOf(String key, String value) {
        return idOfBytes(key == null ? null : key.getBytes(UTF_8), value);
    }

    /** Sends a record through the running route, and returns the id that it comes out with. */
    private String idOfBytes(byte[] key, String value) {
        String mark = TestCluster.newName();
        var record = new ProducerRecord<>(pipeline.input(), key, value == null ? null : value.getBytes(UTF_8));
        record.headers().add("mark", mark.getBytes(UTF_8));
        TestCluster.send(Stream.of(record));
        return TestCluster.read(pipeline.output(), ++sent).stream()
                .filter(out -> mark.equals(TestCluster.header(out, "mark")))
                .map(out -> TestCluster.header(out, "id"))
                .findFirst()
                .orElseThrow();
    }

    private static String line(String key, int id) {
        return "{\"key\":\"%s\",\"id\":\"%024x\"}".formatted(key, id);
    }
}
