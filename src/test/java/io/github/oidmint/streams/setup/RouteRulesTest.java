package io.github.oidmint.streams.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.oidmint.format.json.JsonFormat;
import io.github.oidmint.format.key.KeyFormat;
import io.github.oidmint.registry.InMemorySchemaRegistry;
import io.github.oidmint.streams.Oidmint;
import io.github.oidmint.streams.OutputKey;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;

/** The rules that go by the route record. */
class RouteRulesTest {
    private static final String MAP = "app-ids-changelog";
    private static final String INNER = "app-by-key";

    private final DescribedCluster cluster = new DescribedCluster();

    private static Oidmint route() {
        return Oidmint.of(JsonFormat.hex()).inputTopic("in").outputTopic("out");
    }

    /** As after a first run of this route. */
    private void haveRun(Oidmint builder) {
        RouteConfig route = builder.routeConfig();
        cluster.routeRecord = RouteRecord.of(route, Optional.empty());
        cluster.topic("app-route", 1);
        cluster.topic("app-reservations", 1);
        cluster.committed.put(DescribedCluster.FIRST, 40L);
        cluster.outputHasHadRecords = true;
        if (route.hasKeyIds()) {
            cluster.topic(MAP, 1, "cleanup.policy=compact");
            cluster.topic(INNER, 1);
            cluster.keyMapHasHadRecords = () -> true;
            cluster.innerHasHadRecords = true;
            cluster.routeRecord = cluster.routeRecord.withMap(RouteRecord.MapState.READY, cluster.topicIds, List.of());
        }
    }

    private List<String> troubles(Oidmint builder) {
        return DescribedCluster.troubles(cluster.plan(builder));
    }

    private void assertRefused(Oidmint builder, String... words) {
        assertThat(troubles(builder))
                .anySatisfy(line -> assertThat(line).contains("FAILED").contains(words));
    }

    @Test
    void refusesAnotherKindOfIdAndNamesTheWayToMove() {
        haveRun(route());

        assertThat(troubles(route())).isEmpty();
        assertRefused(route().keyIds(), "has run with --ids classic", "keys import --from-output");
        assertRefused(route().hashIds(), "has run with --ids classic", "a new --application-id");
        assertRefused(route().offsetIds(Uuid.ONE_UUID), "has run with --ids classic");
    }

    @Test
    void refusesAnotherKeyFormatOrNamespaceButRemembersAFormatThatIsLeftOut() {
        haveRun(route().hashIds().keyFormat(KeyFormat.bytes()));

        assertThat(troubles(route().hashIds("in"))).isEmpty();
        assertRefused(route().hashIds().keyFormat(KeyFormat.json()), "has run with --key-format bytes");
        assertRefused(route().hashIds("other"), "has run with --id-namespace in");
    }

    @Test
    void refusesAnotherFormOfAKeysIdUnlessTheOutputIsNewOrItsKeyHasTheId() {
        Supplier<Oidmint> extended = () -> Oidmint.of(JsonFormat.extended())
                .inputTopic("in")
                .outputTopic("out")
                .hashIds();
        haveRun(route().hashIds());
        cluster.outputHasHadRecords = false;
        assertThat(troubles(extended.get()))
                .as("after nothing but dead letters")
                .isEmpty();

        cluster.outputHasHadRecords = true;
        assertRefused(extended.get(), "as text in _id, and would now write it as an ObjectId in _id");
        assertRefused(route().hashIds().idField("oid"), "as text in oid");
        assertThat(troubles(extended.get().outputKey(OutputKey.MONGODB))).isEmpty();

        haveRun(route().hashIds().outputTopic("earlier"));
        assertThat(troubles(extended.get())).isEmpty();
    }

    @Test
    void anOutputThatWasMadeAgainIsLostAndKeepsItsFormOfIds() {
        haveRun(route().hashIds());
        cluster.topic("out", 1);
        cluster.routeRecord = cluster.routeRecord
                .withTopics(cluster.topics.get("in"), cluster.topics.get("out"))
                .started();
        assertThat(troubles(route().hashIds())).isEmpty();

        cluster.topicIds = Uuid.randomUuid();
        cluster.topic("out", 1);
        cluster.outputHasHadRecords = false;
        assertThat(troubles(route().hashIds())).singleElement().asString().contains("[output-lost]");
        assertRefused(route().hashIds().idField("oid"), "as text in oid");
    }

    @Test
    void anImportKeepsTheRecordedFormOfIds() {
        var present = Optional.of(RouteRecord.of(route().keyIds().routeConfig(), Optional.empty()));
        RouteRecord imported = RouteRecord.of(route().keyIds().idField("oid").routeConfig(), present);

        assertThat(imported.withIdFormOf(present).idForm()).isEqualTo("text in _id");
        assertThat(imported.withIdFormOf(Optional.empty()).idForm()).isEmpty();
    }

    @Test
    void tellsOfAnOutputThatWasDeleted() {
        haveRun(route());
        cluster.routeRecord = cluster.routeRecord.started();
        assertThat(troubles(route())).singleElement().asString().contains("[output-lost]");

        cluster.topic("out", 1);
        assertThat(troubles(route())).isEmpty();
    }

    @Test
    void aKeyFormatMayBeGivenWhileNoKeyHasDecided() {
        haveRun(route().hashIds());

        assertThat(troubles(route().hashIds().keyFormat(KeyFormat.bytes()))).isEmpty();
    }

    @Test
    void framedKeysNeedTheirRegistry() {
        haveRun(route().hashIds().keyFormat(KeyFormat.registry(new InMemorySchemaRegistry())));

        assertRefused(route().hashIds(), "--schema-registry-url");
    }

    @Test
    void refusesAnotherRoutesApplicationIdButLetsOneOfItsTopicsChange() {
        haveRun(route().inputTopic("a").outputTopic("b"));
        assertRefused(route(), "belongs to the route from a to b", "--application-id");

        haveRun(route().outputTopic("b"));
        assertThat(troubles(route())).isEmpty();

        cluster.hasMembers = true;
        assertRefused(route(), "is running from in to b");
    }

    @Test
    void anApplicationOfTheLastReleaseCannotTakeHashIds() {
        haveRun(route());
        cluster.routeRecord = null;
        assertThat(troubles(route())).isEmpty();
        assertRefused(route().hashIds(), "seems to be from 0.2.0");

        // A first start that has committed its offsets, and not yet written its entry.
        assertThat(troubles(route().hashIds("in").startFrom(OffsetSpec.earliest())))
                .isEmpty();
    }

    @Test
    void aNewHashRouteMustNameItsNamespaceOnlyIfItsOutputHasHadRecords() {
        assertThat(troubles(route().hashIds())).isEmpty();

        cluster.outputHasHadRecords = true;
        assertRefused(
                route().hashIds().startFrom(OffsetSpec.earliest()),
                "its old name as --id-namespace",
                "--id-namespace in.");
        assertThat(troubles(route().hashIds("old").startFrom(OffsetSpec.earliest())))
                .isEmpty();

        haveRun(route().hashIds("in"));
        assertThat(troubles(route().hashIds())).isEmpty();
    }

    @Test
    void keyIdsKeepTheirPartitionCountWhenTheInputGrows() {
        haveRun(route().keyIds());
        cluster.topic("in", 6);

        assertThat(troubles(route().keyIds())).isEmpty();
        assertThat(cluster.plan(route().keyIds()).changes().newPartitions()).isEmpty();

        cluster.topic(INNER, 6);
        assertRefused(route().keyIds(), "app-by-key has 6 partition(s), and the key map");
    }

    @Test
    void refusesAMapThatIsMissingOrWasMadeAgainByHandOrIsHalfImported() {
        haveRun(route().keyIds());
        RouteRecord ready = cluster.routeRecord;

        cluster.routeRecord = ready.withMap(RouteRecord.MapState.IMPORTING, cluster.topicIds, List.of());
        assertRefused(route().keyIds(), "has begun and not ended");

        cluster.routeRecord = ready.withMap(RouteRecord.MapState.READY, Uuid.ONE_UUID, List.of());
        assertRefused(route().keyIds(), "was deleted and made again", "keys import");

        cluster.topics.remove(MAP);
        assertRefused(route().keyIds(), "is missing", "keys init");
    }

    @Test
    void migratesAMapOfTheLastReleaseOnceNoOldInstanceIsLeft() {
        haveRun(route().keyIds());
        cluster.hasMembers = true;
        assertThat(troubles(route().keyIds())).isEmpty();

        cluster.routeRecord = null;
        cluster.topics.remove(INNER);
        cluster.innerHasHadRecords = false;
        assertRefused(route().keyIds(), "has members of an older release");

        cluster.hasMembers = false;
        assertThat(troubles(route().keyIds())).isEmpty();
        assertThat(cluster.plan(route().keyIds()).changes().migratesKeyMap()).isTrue();
    }

    @Test
    void doesNotMigrateAMapAgainWhoseRouteRecordWasDeleted() {
        haveRun(route().keyIds());
        cluster.routeRecord = null;

        assertThat(cluster.plan(route().keyIds()).changes().migratesKeyMap()).isFalse();
    }

    @Test
    void theInnerTopicDeletesNothingUnreadAndItsLossIsTold() {
        haveRun(route().keyIds());
        cluster.topic(INNER, 1, "retention.ms=1000");
        assertRefused(route().keyIds(), "The inner topic app-by-key has limited retention");

        cluster.topics.remove(INNER);
        assertThat(troubles(route().keyIds())).singleElement().asString().contains("[inner-topic-lost]");
    }

    @Test
    void isStoredAsVersion1() {
        String stored =
                "{\"version\":1,\"generation\":2,\"input\":\"in\",\"inputPartitions\":1,\"output\":\"out\",\"outputId\":\"AAAAAAAAAAAAAAAAAAAAAQ\",\"ids\":\"key\",\"keyFormat\":\"json\",\"keyShape\":\"fields a,b\",\"namespace\":\"\",\"idForm\":\"text in _id\","
                        + "\"map\":\"migrating\",\"mapId\":\"AAAAAAAAAAAAAAAAAAAAAQ\",\"oldEnds\":\"7,0\",\"hasRun\":\"yes\","
                        + "\"unreservedId\":\"AAAAAAAAAAAAAAAAAAAAAg\",\"unreservedEnds\":\"40,0\"}";
        cluster.topicIds = Uuid.ONE_UUID;
        cluster.topic("out", 1);
        RouteRecord record = RouteRecord.of(route().keyIds().routeConfig(), Optional.empty())
                .withTopics(cluster.topics.get("in"), cluster.topics.get("out"))
                .next()
                .withKeyFormat("json")
                .withKeyShape("fields a,b")
                .withMap(RouteRecord.MapState.MIGRATING, Uuid.ONE_UUID, List.of(7L, 0L))
                .started()
                .upgraded(new Unreserved("AAAAAAAAAAAAAAAAAAAAAg", List.of(40L, 0L)));

        assertThat(record.toJson()).asString(UTF_8).isEqualTo(stored);
        assertThat(RouteRecord.fromJson(stored.getBytes(UTF_8))).contains(record);
        assertThat(RouteRecord.fromJson("text".getBytes(UTF_8))).isEmpty();
        assertThatThrownBy(() -> RouteRecord.fromJson(
                        stored.replace("\"version\":1", "\"version\":2").getBytes(UTF_8)))
                .hasMessageContaining("later release");
    }
}
