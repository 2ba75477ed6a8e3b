package io.github.oidmint.release;

import static io.github.oidmint.testing.TestCluster.PATIENCE;
import static io.github.oidmint.testing.TestCluster.cluster;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.oidmint.cli.Cli;
import io.github.oidmint.kafka.GroupAdmin;
import io.github.oidmint.testing.OidmintProcess;
import io.github.oidmint.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The changelog's steps, for one routes file of the real release 0.2.0 with a classic route and a key route. */
@Tag("release")
class DeploymentIT {
    private static final String NEW_KEY_MAP = "oidmint.route.users.new.key.map=true";

    @TempDir
    private Path folder;

    private final String posts = TestCluster.newTopic(1, Map.of("cleanup.policy", "compact"));
    private final String users = TestCluster.newTopic(1);
    private final Group ofUsers = Group.byDefault(users, users + "-out");
    private final List<String> settings = new ArrayList<>(List.of(
            "bootstrap.servers=" + TestCluster.address(),
            "oidmint.format=json",
            "oidmint.route.posts.input.topic=" + posts,
            "oidmint.route.posts.output.topic=" + posts + "-out",
            "oidmint.route.users.input.topic=" + users,
            "oidmint.route.users.output.topic=" + users + "-out",
            "oidmint.route.users.ids=key",
            NEW_KEY_MAP));

    @Test
    void keepsItsIdsItsBacklogAndItsDeadLetters() throws IOException {
        settings.add("state.dir=" + folder.resolve("state"));
        Release release = Release.since("0.2.0").get(0);
        try (OidmintProcess old = release.start(command("run"))) {
            send(posts, "p1", "{\"n\":1}", "p2", "a", "p3", "b");
            send(users, "ada", "{\"n\":1}", "bob", "{\"n\":2}", "cy", "bad");
            TestCluster.read(posts + "-dlq", 2);
            try (OidmintProcess resend = release.start(letters("resend", posts))) {
                assertThat(resend.awaitExit()).as(resend::err).isZero();
            }
            // The two fail again, and so give two more letters.
            send(posts, "p4", "c");
            TestCluster.read(posts + "-dlq", 5);
            ofUsers.awaitCommitted(3);

            mendTheSettingsAsCheckSays();
            succeed(letters("skip", users));
            assertThat(old.stop()).isZero();
        }
        await().atMost(PATIENCE).until(() -> !new GroupAdmin(cluster()).hasMembers(ofUsers.id()));
        send(posts, "p5", "{\"n\":2}");
        send(users, "bob", "{\"n\":3}", "cy", "{\"n\":4}", "ada", "{\"n\":5}");

        assertThat(words(succeed(command("check")))).contains("is from 0.2.0; run migrates it");
        assertThat(words(Cli.run(
                        "check",
                        "--bootstrap-server=" + TestCluster.address(),
                        "--format=json",
                        "--ids=key",
                        "--input-topic=" + users,
                        "--output-topic=" + users + "-renamed")))
                .contains("add --application-id " + ofUsers.id());
        try (Cli today = Cli.start(command("run"))) {
            TestCluster.read(users + "-out", 5);
            succeed(command("status", "--wait=60"));
        }

        assertThat(numbers(posts)).containsExactly(1, 2);
        assertThat(ids(posts)).doesNotHaveDuplicates();
        assertThat(numbers(users)).containsExactly(1, 2, 3, 4, 5);
        List<String> ids = ids(users);
        assertThat(List.of(ids.get(4), ids.get(2))).isEqualTo(ids.subList(0, 2));
        assertThat(ids.stream().distinct()).hasSize(3);
        assertThat(succeed(command("keys", "export", "--route=users")).out())
                .hasLineCount(3)
                .contains(ids);

        assertThat(TestCluster.read(users + "-dlq")).hasSize(1);
        assertThat(succeed(letters("resend", posts)).err()).startsWith("Resent 3 letter(s); 0 passed over");
        assertThat(TestCluster.read(posts)).map(TestCluster::text).endsWith("c", "{\"n\":2}", "a", "b", "c");
    }

    /** While the old release still runs. */
    private void mendTheSettingsAsCheckSays() throws IOException {
        Cli withRemovedOption = Cli.start(command("check")).awaitExit();
        assertThat(withRemovedOption.exitCode()).isEqualTo(2);
        assertThat(withRemovedOption.err()).contains("new.key.map");
        settings.remove(NEW_KEY_MAP);

        assertThat(words(Cli.start(command("check")).awaitExit()))
                .contains("--ids classic", "has members of an older release");
        settings.add("oidmint.route.posts.ids=classic");
    }

    private List<String> command(String... words) throws IOException {
        Path file = Files.write(folder.resolve("routes.properties"), settings);
        return Stream.concat(Stream.of(words), Stream.of("--command-config=" + file))
                .toList();
    }

    private static List<String> letters(String verb, String input) {
        return List.of(
                "dead-letters", verb, "--topic=" + input + "-dlq", "--bootstrap-server=" + TestCluster.address());
    }

    private static Cli succeed(List<String> command) {
        Cli cli = Cli.start(command).awaitExit();
        assertThat(cli.exitCode()).as(() -> cli.out() + cli.err()).isZero();
        return cli;
    }

    /** Without the line breaks of a report. */
    private static String words(Cli cli) {
        return cli.out().replaceAll("\\s+", " ");
    }

    private static void send(String topic, String... keysAndValues) {
        TestCluster.send(Stream.iterate(0, at -> at < keysAndValues.length, at -> at + 2)
                .map(at -> new ProducerRecord<>(
                        topic, keysAndValues[at].getBytes(UTF_8), keysAndValues[at + 1].getBytes(UTF_8))));
    }

    private static Stream<BsonDocument> output(String input) {
        return TestCluster.read(input + "-out").stream().map(record -> BsonDocument.parse(TestCluster.text(record)));
    }

    private static List<Integer> numbers(String input) {
        return output(input).map(document -> document.getInt32("n").getValue()).toList();
    }

    private static List<String> ids(String input) {
        return output(input)
                .map(document -> document.getObjectId("_id").getValue().toHexString())
                .toList();
    }
}
