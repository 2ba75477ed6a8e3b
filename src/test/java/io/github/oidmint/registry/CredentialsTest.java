package io.github.oidmint.registry;

import static io.github.oidmint.registry.FakeServer.answer;
import static io.github.oidmint.registry.FakeServer.clientFor;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Base64;
import java.util.List;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CredentialsTest {
    private static final String USER_INFO = "blog:s3cret+/é";
    private static final String BASE64 = Base64.getEncoder().encodeToString(USER_INFO.getBytes(UTF_8));

    @AutoClose
    private final FakeServer fake = FakeServer.http();

    private final String urlWithPassword = fake.url().replace("//", "//blog:s3cret+%2F%C3%A9@");

    @Test
    void sendsBasicCredentialsFromTheUrlOrTheSetting() {
        clientFor(urlWithPassword).ping();
        fake.client("basic.auth.user.info", USER_INFO).ping();
        fake.client("basic.auth.credentials.source", "USER_INFO", "schema.registry.basic.auth.user.info", USER_INFO)
                .ping();

        assertThat(fake.calls)
                .hasSize(3)
                .map(call -> call.headers().getFirst("Authorization"))
                .containsOnly("Basic " + BASE64);
    }

    @Test
    void sendsTheCredentialsInAUrlToNoOtherUrl() {
        fake.otherwise(answer(503, ""));
        try (FakeServer second = FakeServer.http()) {
            clientFor(urlWithPassword + "," + second.url()).ping();

            assertThat(second.lastCall().headers()).doesNotContainKey("Authorization");
        }
    }

    @Test
    void sendsABearerTokenWithItsTwoHeaders() {
        fake.client(
                        "bearer.auth.token", "s3cret",
                        "bearer.auth.logical.cluster", "lsrc-1",
                        "bearer.auth.identity.pool.id", "pool-2")
                .ping();

        assertThat(List.of("Authorization", "target-sr-cluster", "Confluent-Identity-Pool-Id"))
                .map(fake.lastCall().headers()::getFirst)
                .containsExactly("Bearer s3cret", "lsrc-1", "pool-2");
    }

    @Test
    void showsItsUrlsWithoutCredentials() {
        assertThat(clientFor(urlWithPassword + "/base/," + urlWithPassword))
                .hasToString(fake.url() + "/base," + fake.url());
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 422, 503})
    void hidesSecretsThatTheServerEchoesAndKeepsItsWordsOnOneLine(int status) {
        fake.otherwise(exchange -> {
            String echo = exchange.getRequestHeaders().getFirst("Authorization") + "\\n\\u001b s3cret+/é";
            answer(status, "{\"message\":\"" + echo + "x".repeat(5000) + "\"}").handle(exchange);
        });

        for (var registry : List.of(clientFor(urlWithPassword), fake.client("bearer.auth.token", "s3cret"))) {
            assertThatThrownBy(registry::ping)
                    .hasNoCause()
                    .message()
                    .contains("[hidden]")
                    .doesNotContain("s3cret", BASE64, "\n", "\u001b")
                    .hasSizeLessThan(1000);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "blog:s3cret@localhost",
                "ftp://blog:s3cret@localhost",
                "http://blog:s3cret @localhost",
                "http://blog:s3cret%@localhost",
                "http://blog:s3cret@x@localhost",
                "http://blog:s3cret,s3cret@localhost",
                "http://blog:1/s3cret@localhost",
                "http://blog:1#s3cret@localhost",
                "http://blog:s3cret@schema_registry",
                "http://blog:s3cret@localhost:65536",
                "http://localhost?token=s3cret"
            })
    void refusesABrokenUrlWithoutShowingIt(String url) {
        assertThatExceptionOfType(ConfigException.class)
                .isThrownBy(() -> clientFor(url))
                .withNoCause()
                .withMessageContaining("Entry 1 of schema.registry.url")
                .withMessageNotContaining("s3cret");
    }
}
