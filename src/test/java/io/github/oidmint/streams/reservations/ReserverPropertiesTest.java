package io.github.oidmint.streams.reservations;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReserverPropertiesTest {
    private static final int SEEDS = Integer.getInteger("oidmint.seeds", 150);

    @Test
    void noRecordGetsTwoIdsAndNoIdTwoRecords() {
        Set<String> events = new HashSet<>();
        for (int seed = 0; seed < SEEDS; seed++) {
            Simulation simulation = new Simulation(seed, true).run();

            assertThat(simulation.faults).as("seed " + seed).isEmpty();
            events.addAll(simulation.events);
        }

        assertThat(events)
                .containsExactlyInAnyOrder(
                        "a record was read again",
                        "another entry came between",
                        "an entry was sent before the last ran out",
                        "an append landed after its time-out",
                        "the log was trimmed",
                        "a record was deleted after its fetch",
                        "the input was truncated",
                        "the input was made again");
    }

    @Test
    void withoutTheReadBackARecordGetsTwoIds() {
        assertThat(IntStream.range(0, 10).boxed().flatMap(seed -> new Simulation(seed, false).run().faults.stream()))
                .anyMatch(fault -> fault.endsWith("got two ids"));
    }
}
