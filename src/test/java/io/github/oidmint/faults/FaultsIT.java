package io.github.oidmint.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** The short form of {@code bin/faults}. */
class FaultsIT {
    @Test
    void eachRecordComesOutOnceAndInOrderThroughCrashesPausesAndOutages() throws IOException {
        FaultRun.Result result = FaultRun.play(Scenario.brief(1), System.out);

        assertThat(result.findings().keySet()).isEmpty();
        assertThat(result.deadLetters()).isGreaterThanOrEqualTo(1000);
        assertThat(result.aborted()).as("aborted records").isPositive();
    }
}
