package io.github.oidmint.id;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InstanceNameTest {
    @ParameterizedTest
    @ValueSource(strings = {"group.instance.id", "consumer.group.instance.id", "main.consumer.group.instance.id"})
    void prefersTheStaticMemberId(String key) {
        assertThat(InstanceName.of(Map.of(key, "pod-0", "application.server", "worker:80")))
                .isEqualTo(new InstanceName("pod-0", "group.instance.id"));
    }

    @Test
    void takesTheApplicationServersHostNext() {
        assertThat(InstanceName.of(Map.of("application.server", "worker-eu-01:8080")))
                .isEqualTo(new InstanceName("worker-eu-01", "application.server"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "localhost:80", "127.0.1.1:80", "0.0.0.0:80", "[::1]:80", "[::]:80", ":80"})
    void passesOverAServerHostThatEveryMachineHas(String server) {
        InstanceName name = InstanceName.of(Map.of("application.server", server));

        assertThat(name.source()).isEqualTo("the host name");
        assertThat(name.value()).isNotBlank();
    }
}
