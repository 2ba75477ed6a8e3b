package io.github.oidmint.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.streams.setup.Plan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class PreflightTest {
    private static final TopicPartition OLD = new TopicPartition("in", 0);
    private static final TopicPartition NEW = new TopicPartition("in", 1);

    private static Plan plan(Optional<String> newGroup) {
        var changes = new Plan.Changes(List.of(), Map.of(), List.of(), false, newGroup.isPresent(), false);
        return new Plan(List.of(), Map.of(), Optional.empty(), Map.of(OLD, 90L, NEW, 5L), newGroup, changes);
    }

    @Test
    void aNewGroupBeginsWhereTheInputEndedWhenTheWaitBegan() {
        assertThat(Preflight.afterWaiting(plan(Optional.of("new")), Map.of(OLD, 70L))
                        .startOffsets())
                .isEqualTo(Map.of(OLD, 70L, NEW, 0L));
    }

    @Test
    void aGroupWithOffsetsGoesOnFromThem() {
        assertThat(Preflight.afterWaiting(plan(Optional.empty()), Map.of()).startOffsets())
                .isEqualTo(Map.of(OLD, 90L, NEW, 5L));
    }
}
