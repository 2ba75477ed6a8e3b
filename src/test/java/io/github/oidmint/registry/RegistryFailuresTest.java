package io.github.oidmint.registry;

import static io.github.oidmint.registry.FakeServer.answer;
import static io.github.oidmint.registry.FakeServer.clientFor;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.github.oidmint.SetupException;
import io.github.oidmint.sandbox.RegistryServer;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.common.errors.InterruptException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RegistryFailuresTest {
    private static final RegistrySchema SCHEMA = RegistrySchema.avro("\"int\"");

    @AutoClose
    private final FakeServer fake = FakeServer.http();

    private static void assertEveryCallIsAWrongSetUp(HttpSchemaRegistry registry, String cure) {
        List<ThrowingCallable> calls = List.of(
                registry::ping,
                () -> registry.findById(1, "s"),
                () -> registry.findByGuid(new UUID(1, 2), "s"),
                () -> registry.findByVersion("s", 1),
                () -> registry.register("s", SCHEMA),
                () -> registry.registerInput("s", SCHEMA));
        for (ThrowingCallable call : calls) {
            assertThatExceptionOfType(SetupException.class)
                    .isThrownBy(call)
                    .withMessageContainingAll(registry.toString(), cure);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            200 | <html>Log in</html> | base path
            200 | {}                  | base path
            404 | <html>No</html>     | base path
            404 | ''                  | base path
            302 | ''                  | follows no redirect
            401 | ''                  | basic.auth.user.info
            403 | <html>No</html>     | Let this user read
            407 | ''                  | proxy.host
            409 | {"error_code":0}    | compatibility to NONE
            422 | {"message":"Why"}   | HTTP 422 (Why)
            """)
    void callsARefusalAWrongSetUpAndNamesTheCure(int status, String body, String cure) {
        fake.otherwise(answer(status, body));

        assertEveryCallIsAWrongSetUp(fake.client(), cure);
    }

    @Test
    void callsAWrongBasePathAWrongSetUp() {
        try (RegistryServer server = RegistryServer.start("127.0.0.1", 0)) {
            assertEveryCallIsAWrongSetUp(clientFor(server.url() + "/wrong"), "base path");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {408, 429, 500, 502, 503, 504})
    void retriesAnOutageTwiceAndThenReportsIt(int status) {
        fake.otherwise(answer(status, FakeServer.NOT_FOUND));

        assertThatExceptionOfType(RegistryUnavailableException.class)
                .isThrownBy(() -> fake.client().findById(1, null))
                .withMessageContainingAll(fake.url(), "HTTP " + status);
        assertThat(fake.calls).hasSize(3);
    }

    @Test
    void namesAnAddressWhereNothingListens() {
        HttpSchemaRegistry registry = fake.client();
        fake.close();

        assertThatExceptionOfType(RegistryUnavailableException.class)
                .isThrownBy(registry::ping)
                .withMessageContaining(registry + ": cannot connect");
    }

    @Test
    void movesOnToTheNextUrlAndStaysThere() {
        fake.otherwise(answer(503, ""));
        try (FakeServer second = FakeServer.http()) {
            HttpSchemaRegistry registry = clientFor(fake.url() + ", " + second.url());

            registry.ping();
            registry.ping();

            assertThat(fake.calls).hasSize(1);
            assertThat(second.calls).hasSize(2);
        }
    }

    @Test
    void givesUpOnABodyThatNeverEndsWithoutRetrying() {
        fake.otherwise(exchange -> {
            exchange.sendResponseHeaders(200, 100);
            exchange.getResponseBody().flush();
        });

        assertThatExceptionOfType(RegistryUnavailableException.class)
                .isThrownBy(fake.client("http.read.timeout.ms", "300")::ping)
                .withMessageContaining("within 300 ms");
        assertThat(fake.calls).hasSizeLessThan(2);
    }

    @Test
    void hangsUpOnAnEndlessAnswer() {
        fake.otherwise(exchange -> {
            exchange.sendResponseHeaders(200, 0);
            while (true) {
                exchange.getResponseBody().write(new byte[65_536]);
            }
        });

        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(fake.client()::ping)
                .withMessageContaining("limit of 8 MiB");
    }

    @Test
    void endsAWaitOnAnInterruptAndKeepsTheFlag() {
        Thread caller = Thread.currentThread();
        fake.otherwise(exchange -> caller.interrupt());

        assertThatExceptionOfType(InterruptException.class).isThrownBy(fake.client()::ping);
        assertThat(Thread.interrupted()).isTrue();
    }
}
