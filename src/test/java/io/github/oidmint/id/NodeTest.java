package io.github.oidmint.id;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeTest {
    @ParameterizedTest
    @CsvSource({
        "app, 1, a172ce0001",
        "worker-eu-01, 7, b227030007",
        "worker-eu-02, 65543, 0d78880007",
        "enricher-1739, 65535, 529527ffff",
        "enricher-4468, 65535, 529527ffff"
    })
    void hashesTheNameAndKeepsTheLowBitsOfThePid(String name, long pid, String node) {
        assertThat(Node.of(name, pid)).hasToString(node);
    }

    @ParameterizedTest
    @CsvSource({"-1, 0, machine", "16777216, 0, machine", "0, -1, process", "0, 65536, process"})
    void refusesAPartThatDoesNotFit(int machine, int process, String part) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Node(machine, process))
                .withMessageStartingWith(part + " must be between 0 and");
    }
}
