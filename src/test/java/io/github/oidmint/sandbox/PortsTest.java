package io.github.oidmint.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PortsTest {
    private static final int FIRST_EPHEMERAL_PORT = 32_768;

    @Test
    void dealsNoPortThatTheSystemOrALaterCallCouldTakeBeforeItIsBound() throws IOException {
        List<Integer> ports = new ArrayList<>();
        while (ports.size() < 500) {
            ports.add(FreePorts.next());
        }
        assertThat(ports).doesNotHaveDuplicates().allMatch(port -> port < FIRST_EPHEMERAL_PORT);
    }
}
