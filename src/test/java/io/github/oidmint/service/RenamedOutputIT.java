package io.github.oidmint.service;

import static io.github.oidmint.testing.TestCluster.PATIENCE;
import static io.github.oidmint.testing.TestCluster.cluster;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.oidmint.cli.Cli;
import io.github.oidmint.kafka.GroupAdmin;
import io.github.oidmint.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RenamedOutputIT {
    private final String shorterName = TestCluster.newTopic(1);
    private final String input = TestCluster.createTopic(shorterName + "-eu", 1, Map.of());
    private final Pipeline before = Pipeline.from(input);
    private final Pipeline after = Pipeline.from(input);
    private final String oldId = "oidmint-" + input + "-" + before.output();
    private final String newId = "oidmint-" + input + "-" + after.output();

    @Test
    void isRefusedUntilTheUserSaysWhatItIs(@TempDir Path folder) throws IOException {
        String document;
        try (Cli run = before.run("--ids", "key")) {
            document = pass(before);
            assertThat(after.check().out()).as("as in a rolling update").contains("NOT OK", oldId);
            assertThat(after.check("--application-id", newId).exitCode())
                    .as("a second pipeline")
                    .isZero();
        }
        await().atMost(PATIENCE).until(() -> !new GroupAdmin(cluster()).hasMembers(oldId));

        Cli refused = after.run("--ids", "key").awaitExit();
        String[] cures = {"--application-id " + oldId, "--application-id " + newId};
        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(refused.err()).contains(cures);
        assertThat(after.check("--ids", "key").out().replaceAll("\\s+", " ")).contains(cures);
        assertThat(List.of(after.output(), newId + "-route"))
                .allMatch(topic -> cluster().find(topic).isEmpty());

        assertThat(Pipeline.from(shorterName).check().exitCode())
                .as("another input")
                .isZero();
        Path routes = Files.write(
                folder.resolve("routes.properties"),
                List.of(
                        "bootstrap.servers=" + TestCluster.address(),
                        "oidmint.format=json",
                        "oidmint.route.a.input.topic=" + input,
                        "oidmint.route.a.output.topic=" + before.output(),
                        "oidmint.route.b.input.topic=" + input,
                        "oidmint.route.b.output.topic=" + after.output()));
        Cli ofSameFile = Cli.run("check", "--command-config", routes.toString(), "--route", "b");
        assertThat(ofSameFile.exitCode()).as(ofSameFile::out).isZero();

        try (Cli run = after.run("--ids", "key", "--application-id", oldId)) {
            assertThat(pass(after)).isEqualTo(document);
        }
    }

    private String pass(Pipeline pipeline) {
        TestCluster.send(Stream.of(new ProducerRecord<>(input, "key".getBytes(UTF_8), "{}".getBytes(UTF_8))));
        return TestCluster.text(TestCluster.read(pipeline.output(), 1).get(0));
    }
}
