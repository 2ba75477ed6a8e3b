package io.github.oidmint.streams.setup;

import static io.github.oidmint.streams.setup.DescribedCluster.FIRST;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.format.json.JsonFormat;
import io.github.oidmint.streams.Oidmint;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;

/** No start reads a record again whose classic id came from 0.2.0. */
class UnreservedTest {
    private final DescribedCluster cluster = new DescribedCluster();
    private final Oidmint route = Oidmint.of(JsonFormat.hex()).inputTopic("in").outputTopic("out");

    private void haveRunUntil40() {
        cluster.committed.put(FIRST, 40L);
        cluster.outputHasHadRecords = true;
    }

    private void haveUpgradedAt40() {
        haveRunUntil40();
        cluster.topic("out", 1);
        cluster.topic("app-route", 1);
        cluster.topic("app-reservations", 1);
        cluster.routeRecord = RouteRecord.of(route.routeConfig(), Optional.empty())
                .started()
                .upgraded(Unreserved.before(cluster.committed, cluster.topics.get("in")));
    }

    private boolean isUpgrade() {
        return cluster.plan(route).changes().upgradesClassicIds();
    }

    private List<String> troubles() {
        return DescribedCluster.troubles(cluster.plan(route));
    }

    @Test
    void onlyAGroupThatHasWrittenAndNeverReservedIsAnUpgrade() {
        assertThat(isUpgrade()).isFalse();
        cluster.committed.put(FIRST, 40L);
        assertThat(isUpgrade()).as("with an empty output").isFalse();
        haveRunUntil40();
        assertThat(isUpgrade()).isTrue();
        cluster.reservationsHaveHadRecords = true;
        assertThat(isUpgrade()).as("with only the route record lost").isFalse();

        cluster.reservationsHaveHadRecords = false;
        route.startFrom(OffsetSpec.latest());
        assertThat(isUpgrade()).isTrue();
        cluster.topic("app-route", 1);
        assertThat(isUpgrade()).as("after a first start that was cut short").isFalse();
    }

    @Test
    void refusesAResetOrAStartingPointBeforeTheUpgrade() {
        haveUpgradedAt40();
        assertThat(troubles()).isEmpty();
        assertThat(isUpgrade()).isFalse();

        cluster.committed.put(FIRST, 39L);
        assertThat(troubles()).singleElement().asString().contains("FAILED", "0.2.0", "--from-file", "in,0,40");

        cluster.committed.clear();
        route.startFrom(OffsetSpec.earliest());
        assertThat(troubles()).singleElement().asString().contains("FAILED", "in,0,40");
        cluster.startingPoint = 40;
        assertThat(troubles()).isEmpty();
    }

    @Test
    void allowsAnyResetOnceTheNotedOffsetsMeanNothing() {
        haveUpgradedAt40();
        cluster.committed.put(FIRST, 0L);

        cluster.end = 30;
        assertThat(troubles()).as("truncated").isEmpty();

        cluster.end = 100;
        cluster.start = 40;
        assertThat(troubles()).as("deleted by retention").noneMatch(line -> line.contains("FAILED"));

        cluster.start = 0;
        cluster.topicIds = Uuid.randomUuid();
        cluster.topic("in", 1);
        assertThat(troubles()).as("made again").isEmpty();
    }
}
