package io.github.oidmint.streams.setup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WordingTest {
    /** Of Kafka's own tools, and of options whose messages only the service can give. */
    private static final Set<String> NOT_THE_BUILDERS = Set.of(
            "--add-config",
            "--execute",
            "--from-output",
            "--group",
            "--reset-offsets",
            "--to-offset",
            "--alter",
            "--bootstrap-server",
            "--delete",
            "--from-file",
            "--to-datetime",
            "--topic",
            "--no-claim",
            "--stop-after-dead-letters");

    @Test
    void theBuilderHasAWordForEveryFlagInTheLibrarysMessages() throws IOException {
        Set<String> flags = new TreeSet<>();
        try (Stream<Path> files = Files.walk(Path.of("src/main/java/io/github/oidmint"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (!file.toString().matches(".*/oidmint/(cli|config|sandbox|service|tools)/.*|.*Wording.java")) {
                    Pattern.compile("(?<!@code )(?<= )--[a-z][a-z-]*")
                            .matcher(Wording.BUILDER.of(Files.readString(file)))
                            .results()
                            .forEach(flag -> flags.add(flag.group()));
                }
            }
        }

        assertThat(flags).isNotEmpty().isSubsetOf(NOT_THE_BUILDERS);
    }

    @Test
    void onlyTheBuildersUserReadsMethods() {
        String message = "Use --format json-schema, or add --accept-envelopes for the topic a--format.";

        assertThat(Wording.FLAGS.of(message)).isEqualTo(message);
        assertThat(Wording.BUILDER.of(message))
                .isEqualTo("Use JsonSchemaFormat, or add acceptEnvelopes() for the topic a--format.");
    }
}
