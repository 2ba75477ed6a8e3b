package io.github.oidmint.streams.setup;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.format.json.JsonFormat;
import io.github.oidmint.streams.Oidmint;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A first start under a default id, on an input that another application has read. */
class RenamedOutputTest {
    private static final String OLD = "oidmint-in-old";

    private final DescribedCluster cluster = new DescribedCluster();

    @BeforeEach
    void haveAnotherApplication() {
        cluster.defaultId = Optional.of(new DefaultId(Set.of()));
        cluster.predecessors = () -> List.of(OLD);
    }

    private static Oidmint route() {
        return Oidmint.of(JsonFormat.hex()).inputTopic("in").outputTopic("out");
    }

    private List<String> failures(Oidmint builder) {
        return DescribedCluster.troubles(cluster.plan(builder)).stream()
                .filter(line -> line.contains("FAILED"))
                .toList();
    }

    @Test
    void isRefusedWithBothCuresUnderClassicAndKeyIds() {
        assertThat(List.of(route(), route().keyIds()))
                .allSatisfy(route -> assertThat(failures(route))
                        .singleElement()
                        .asString()
                        .contains(
                                "add --application-id " + OLD + " to go on",
                                "second pipeline, add --application-id app."));
    }

    @Test
    void namesEveryApplication() {
        cluster.predecessors = () -> List.of("a-1", "a-3");

        assertThat(failures(route())).singleElement().asString().contains("read by a-1 and a-3.");
    }

    @Test
    void passesWithIdsThatDoNotDependOnTheApplication() {
        assertThat(failures(route().hashIds())).isEmpty();
        assertThat(failures(route().offsetIds(Uuid.randomUuid()))).isEmpty();
    }

    @Test
    void passesWithAGivenId() {
        cluster.defaultId = Optional.empty();

        assertThat(failures(route())).isEmpty();
    }

    @Test
    void passesBesideAnotherRouteOfTheSameFile() {
        cluster.defaultId = Optional.of(new DefaultId(Set.of(OLD)));

        assertThat(failures(route())).isEmpty();
    }

    @Test
    void passesAtALaterStartOrAfterAnImport() {
        cluster.routeRecord = RouteRecord.of(route().routeConfig(), Optional.empty());

        assertThat(failures(route())).isEmpty();
    }

    @Test
    void passesForAnApplicationOfTheLastRelease() {
        cluster.committed.put(DescribedCluster.FIRST, 40L);
        assertThat(failures(route())).isEmpty();

        cluster.committed.clear();
        cluster.topic("app-ids-changelog", 1, "cleanup.policy=compact");
        cluster.keyMapHasHadRecords = () -> true;
        assertThat(failures(route().keyIds())).isEmpty();
    }

    @Test
    void suspectsOnlyDefaultIdsThatHaveARouteRecordOrAKeyMap() {
        Set<String> topics = Set.of(
                "in",
                "mine-route",
                "oidmint-inn-a-route",
                "oidmint-in-a-route",
                "oidmint-in-a-ids-changelog",
                "oidmint-in-b-ids-changelog",
                "oidmint-in-c-reservations");

        assertThat(Predecessors.suspects(topics, "in")).containsExactly("oidmint-in-a", "oidmint-in-b");
    }
}
