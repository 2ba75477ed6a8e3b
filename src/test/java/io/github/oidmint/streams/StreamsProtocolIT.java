package io.github.oidmint.streams;

import static io.github.oidmint.testing.TestCluster.PATIENCE;
import static io.github.oidmint.testing.TestCluster.cluster;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import io.github.oidmint.SetupException;
import io.github.oidmint.format.json.JsonFormat;
import io.github.oidmint.kafka.GroupAdmin;
import io.github.oidmint.testing.TestCluster;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A group with {@code group.protocol=streams} is no consumer group to the broker, and yet start-up must see its members. */
class StreamsProtocolIT {
    @Test
    void aRouteCanMoveOnlyOnceItsInstancesHaveStopped(@TempDir Path stateDir) {
        String application = TestCluster.newName();
        String input = TestCluster.newTopic(1);
        String output = TestCluster.newName();
        String otherOutput = TestCluster.newName();
        Map<String, String> settings = Map.of(
                "bootstrap.servers",
                TestCluster.address(),
                "application.id",
                application,
                "processing.guarantee",
                "exactly_once_v2",
                "group.protocol",
                "streams",
                "state.dir",
                stateDir.toString());
        Oidmint route = Oidmint.of(JsonFormat.hex()).inputTopic(input).outputTopic(output);
        Oidmint moved = Oidmint.of(JsonFormat.hex()).inputTopic(input).outputTopic(otherOutput);

        try (var streams = new KafkaStreams(route.topology(settings), new StreamsConfig(settings))) {
            streams.start();
            await().atMost(PATIENCE).until(() -> new GroupAdmin(cluster()).hasMembers(application));

            assertThatExceptionOfType(SetupException.class)
                    .isThrownBy(() -> moved.topology(settings))
                    .withMessageContaining("is running from %s to %s", input, output);
            assertThat(route.topology(settings).describe().subtopologies())
                    .as("a second instance")
                    .hasSize(1);
            streams.close(CloseOptions.groupMembershipOperation(GroupMembershipOperation.LEAVE_GROUP));
        }

        await().atMost(PATIENCE).until(() -> !new GroupAdmin(cluster()).hasMembers(application));
        assertThat(moved.topology(settings).describe().toString()).contains(otherOutput);
    }
}
