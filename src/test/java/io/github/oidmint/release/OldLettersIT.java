package io.github.oidmint.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.cli.Cli;
import io.github.oidmint.testing.OidmintProcess;
import io.github.oidmint.testing.TestCluster;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("release")
class OldLettersIT {
    @ParameterizedTest
    @MethodSource("io.github.oidmint.release.Release#all")
    void listsAndResendsTheLettersOfARelease(Release release) {
        String input = TestCluster.newTopic(1);
        String letters = TestCluster.createTopic(input + "-dlq", 1, Map.of("max.message.bytes", "2000"));
        String truncated = "x".repeat(5000);
        TestCluster.send(input, "whole", truncated);
        String broker = " --bootstrap-server " + TestCluster.address();
        try (OidmintProcess old = release.start(List.of("run --format json --input-topic %s --output-topic %s-out%s"
                .formatted(input, input, broker)
                .split(" ")))) {
            assertThat(TestCluster.read(letters, 2)).map(TestCluster::text).containsExactly("whole", "");
        }

        assertThat(Cli.run(("dead-letters list --topic " + letters + broker).split(" "))
                        .out())
                .startsWith("2 malformed from " + input);
        assertThat(Cli.run(("dead-letters resend --topic " + letters + broker).split(" "))
                        .exitCode())
                .isZero();
        assertThat(TestCluster.read(input))
                .map(TestCluster::text)
                .containsExactly("whole", truncated, "whole", truncated);
    }
}
