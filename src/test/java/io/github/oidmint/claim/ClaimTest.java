package io.github.oidmint.claim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.id.Node;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClaimTest {
    /** Users have claims like this one on their topics. No release may stop reading it. */
    private static final String VERSION_1 = """
            {"version":1,"node":"a172ce0001","instance":"app \\"é\\"","pid":65537,"application":"oidmint-in-out",\
            "time":"2026-01-10T04:39:57.120Z","token":"5f0c7b0e-2f57-4d0c-9d53-1c1f6f6b7a10"}""";

    @Test
    void readsAndWritesFormatVersion1() {
        Claim claim = new Claim(
                new Node(0xa172ce, 1),
                "app \"é\"",
                65_537,
                "oidmint-in-out",
                "2026-01-10T04:39:57.120Z",
                "5f0c7b0e-2f57-4d0c-9d53-1c1f6f6b7a10");

        assertThat(Claim.fromJson(VERSION_1.getBytes(UTF_8))).contains(claim);
        assertThat(claim.toJson()).asString(UTF_8).isEqualTo(VERSION_1);
    }

    @Test
    void countsAClaimOfALaterVersion() {
        String later = """
                {"version":7,"zone":{"node":"ffffffffff"},"pid":[1],"instance":{"a":1},"node":"a172ce0001"}""";

        assertThat(Claim.fromJson(later.getBytes(UTF_8)).map(Claim::node)).contains(new Node(0xa172ce, 1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "hello", "[]", "{}", "{\"node\":\"a172ce\"}", "{\"node\":\"a172ce000g\"}", "{\"node\":"})
    void findsNoClaimInAnythingElse(String value) {
        assertThat(Claim.fromJson(value.getBytes(UTF_8))).isEmpty();
    }
}
