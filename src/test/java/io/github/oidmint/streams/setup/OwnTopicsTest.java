package io.github.oidmint.streams.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.format.json.JsonFormat;
import io.github.oidmint.streams.Oidmint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where an application's ids are stored. A release that looked elsewhere would not find them. */
class OwnTopicsTest {
    @Test
    void areNamedAfterTheApplication() {
        RouteConfig route = Oidmint.of(JsonFormat.hex())
                .inputTopic("in")
                .outputTopic("out")
                .keyIds()
                .routeConfig();

        assertThat(route.internalTopics(DefaultId.of("in", "out")))
                .containsExactlyInAnyOrder(
                        "oidmint-in-out-route",
                        "oidmint-in-out-reservations",
                        "oidmint-in-out-ids-changelog",
                        "oidmint-in-out-by-key");
    }

    /** Computed with a murmur2 in Python. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"id":7} | 3    | 0
            {"id":7} | 1000 | 637
            post-7   | 12   | 1
            post-7   | 1000 | 481
            "é"      | 1000 | 394
            [7]      | 1000 | 891
            a        | 1000 | 524
            """)
    void aKeysValueHasOnePartitionInTheMapAndTheInnerTopic(String value, int partitions, int expected) {
        assertThat(KeyMapTopic.partitionOf(value.getBytes(UTF_8), partitions)).isEqualTo(expected);
    }
}
