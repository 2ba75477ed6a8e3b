package io.github.oidmint.streams.setup;

import static io.github.oidmint.streams.setup.DescribedCluster.FIRST;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.format.debezium.DebeziumFormat;
import io.github.oidmint.format.debezium.TableColumns;
import io.github.oidmint.format.json.JsonFormat;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.streams.Oidmint;
import io.github.oidmint.streams.OutputKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlannerTest {
    private static final String RESERVATIONS = "app-reservations";
    private static final String MAP = "app-ids-changelog";

    private final DescribedCluster cluster = new DescribedCluster();
    private final Oidmint route = Oidmint.of(JsonFormat.hex()).inputTopic("in").outputTopic("out");

    private List<String> troubles() {
        return DescribedCluster.troubles(cluster.plan(route));
    }

    private void assertTrouble(String... words) {
        assertThat(troubles()).singleElement().asString().contains(words);
    }

    private NewTopic created(String name) {
        return cluster.plan(route).changes().newTopics().stream()
                .filter(topic -> topic.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** As after a first run. */
    private void haveRun() {
        cluster.topic(RESERVATIONS, 1);
        cluster.committed.put(FIRST, 40L);
        cluster.outputHasHadRecords = true;
    }

    @Test
    void aTopicTakesNoRecordThatIsLargerThanItsSegments() {
        cluster.topic("out", 1, "max.message.bytes=17000000", "segment.bytes=2000000");

        assertThat(TopicLimits.of(cluster.topics.get("out")).maxBytes()).isEqualTo(2_000_000);
    }

    @ParameterizedTest
    @CsvSource({"1048576, 52428800", "104857600, 105906176"})
    void theInnerTopicsSegmentsHaveRoomForTheInputsLargestRecord(String input, String segment) {
        cluster.topic("in", 1, "max.message.bytes=" + input);
        route.keyIds();

        assertThat(created("app-by-key").configs()).containsEntry("segment.bytes", segment);
    }

    @Test
    void aFirstStartCreatesTopicsLikeTheInputAndHasNoTrouble() {
        cluster.topic(
                "in",
                6,
                "retention.ms=1000",
                "min.insync.replicas=2",
                "remote.storage.enable=true",
                "local.retention.ms=9");

        assertThat(troubles()).isEmpty();
        assertThat(List.of(created("out"), created("in-dlq"))).allSatisfy(topic -> {
            assertThat(topic.numPartitions()).isEqualTo(6);
            assertThat(topic.replicationFactor()).isEqualTo((short) 3);
            assertThat(topic.configs())
                    .containsAllEntriesOf(Map.of(
                            "retention.ms",
                            "1000",
                            "min.insync.replicas",
                            "2",
                            "remote.storage.enable",
                            "true",
                            "local.retention.ms",
                            "9"));
        });
    }

    @Test
    void onlyTheOutputOfKeyIdsIsCompactedLikeItsInput() {
        cluster.topic("in", 1, "cleanup.policy=compact");
        route.classicIds();
        assertThat(created("out").configs()).containsEntry("cleanup.policy", "delete");

        route.keyIds();

        assertThat(created("out").configs()).containsEntry("cleanup.policy", "compact");
        assertThat(created("in-dlq").configs()).containsEntry("cleanup.policy", "delete");
    }

    @Test
    void namesEveryFaultAndNotOnlyTheFirst() {
        cluster.unreadableTopics.put("out", ClusterClient.denied("Describe", "topic out"));
        cluster.topic("in-dlq", 1, "cleanup.policy=compact");
        cluster.transactionCoordinator = () -> {
            throw new TimeoutException();
        };

        assertThat(troubles())
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("output topic: FAILED Kafka denies Describe"),
                        line -> assertThat(line)
                                .startsWith("dead-letter topic: FAILED")
                                .contains("is compacted"),
                        line -> assertThat(line)
                                .contains("no transaction coordinator", "transaction.state.log.min.isr"));
    }

    @Test
    void aMissingInputIsTheOnlyFault() {
        cluster.topics.remove("in");

        assertTrouble("input topic: FAILED The topic in does not exist");
    }

    @ParameterizedTest
    @CsvSource({"in, READ, Read", "out, WRITE, Write", "in-dlq, WRITE, Write"})
    void namesAMissingPermission(String topic, AclOperation operation, String word) {
        cluster.allowed.remove(operation);
        cluster.topic(topic, 1);

        assertTrouble("FAILED Kafka denies " + word + " on topic " + topic);
    }

    @ParameterizedTest
    @ValueSource(strings = {"in", "out"})
    void aCompactedTopicNeedsTheKindOfIdToBeChosen(String topic) {
        cluster.topic(topic, 1, "cleanup.policy=compact,delete");
        assertTrouble("FAILED The topic " + topic + " is compacted", "--ids key", "--ids hash", "--ids classic");

        route.classicIds();
        assertThat(troubles()).isEmpty();
    }

    @Test
    void aCompactedOutputWhoseKeysAreIdsNeedsNoChoice() {
        cluster.topic("out", 1, "cleanup.policy=compact");
        route.outputKey(OutputKey.ID);

        assertThat(troubles()).isEmpty();
    }

    @Test
    void theInputsLimitInBytesIsNotCopied() {
        cluster.topic("in", 1, "retention.bytes=1000000");

        assertThat(List.of(created("out"), created("in-dlq")))
                .allSatisfy(topic -> assertThat(topic.configs()).containsEntry("retention.bytes", "-1"));
    }

    @Test
    void onlyAGroupWithNoOffsetsHasItsStartingPointCommitted() {
        cluster.startingPoint = 70;
        assertThat(cluster.plan(route))
                .returns(true, plan -> plan.changes().commitsStartOffsets())
                .returns(Map.of(FIRST, 70L), Plan::startOffsets)
                .returns(
                        Optional.of("app has no offsets, and begins with up to 30 record(s) of in to read"),
                        Plan::newGroup);

        haveRun();
        assertThat(cluster.plan(route))
                .returns(false, plan -> plan.changes().commitsStartOffsets())
                .returns(Map.of(FIRST, 40L), Plan::startOffsets);
    }

    @Test
    void aNewGroupBesideAnOutputWithRecordsNeedsAStartingPoint() {
        cluster.outputHasHadRecords = true;
        cluster.streams.put("auto.offset.reset", "latest");
        assertTrouble("FAILED The group app has no offsets, but out has had records", "--start-from");

        route.startFrom(OffsetSpec.latest());
        assertThat(troubles()).isEmpty();
    }

    @Test
    void anApplicationThatHasLostItsOffsetsMayNotSkipWhatWaits() {
        cluster.routeRecord = RouteRecord.of(route.routeConfig(), Optional.empty());
        assertThat(troubles()).isEmpty();

        cluster.topic("out", 1);
        cluster.routeRecord = cluster.routeRecord.started();
        assertTrouble("FAILED The application app has run before", "--start-from earliest");
        route.startFrom(OffsetSpec.latest());
        assertTrouble("FAILED The application app has run before");

        for (OffsetSpec point : List.of(OffsetSpec.earliest(), OffsetSpec.forTimestamp(1))) {
            route.startFrom(point);
            assertThat(troubles()).isEmpty();
        }
    }

    @Test
    void lostOffsetsBeforeDeletedRecordsMayHaveLostThose() {
        haveRun();
        cluster.routeRecord =
                RouteRecord.of(route.routeConfig(), Optional.empty()).started();
        cluster.topic("out", 1);
        cluster.committed.clear();
        route.startFrom(OffsetSpec.forTimestamp(1));
        cluster.start = 50;
        cluster.startingPoint = 51;
        assertThat(troubles()).isEmpty();

        cluster.startingPoint = 50;
        assertTrouble("[offsets-lost]");
    }

    @Test
    void aTableWhoseSnapshotMayBeDeletedNeedsAStartingPoint() {
        Oidmint table = Oidmint.of(DebeziumFormat.of())
                .inputTopic("in")
                .outputTopic("out")
                .hashIds();
        assertThat(DescribedCluster.troubles(cluster.plan(table))).isEmpty();

        cluster.start = 50;
        cluster.startingPoint = 50;
        assertThat(DescribedCluster.troubles(cluster.plan(table)))
                .singleElement()
                .asString()
                .contains("FAILED The oldest records of in have been deleted", "--start-from earliest");
        assertThat(troubles()).as("in another format").isEmpty();
        assertThat(DescribedCluster.troubles(cluster.plan(table.startFrom(OffsetSpec.earliest()))))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"true, 99, 1, true", "true, 100, 1, false", "true, 99, 2, false", "false, 99, 1, false"})
    void warnsIfKeysMayHaveMovedAheadOfTheirUnreadRecords(boolean byKey, long offset, int before, boolean warns) {
        haveRun();
        cluster.topic("in", before);
        cluster.topic("out", 1);
        cluster.routeRecord = RouteRecord.of((byKey ? route.hashIds() : route).routeConfig(), Optional.empty())
                .withTopics(cluster.topics.get("in"), cluster.topics.get("out"))
                .started();
        cluster.committed.put(FIRST, offset);
        cluster.endOfSecond = 5L;

        assertThat(troubles()).hasSize(warns ? 1 : 0).allMatch(line -> line.contains("[partitions-added]"));
    }

    @Test
    void aPartitionWithNoOffsetBeginsAtItsStartWhateverTheConsumerWouldDo() {
        haveRun();
        cluster.committed.put(new TopicPartition("in", 1), cluster.committed.remove(FIRST));
        cluster.streams.put("auto.offset.reset", "latest");

        assertThat(cluster.plan(route).startOffsets()).containsEntry(FIRST, 0L);
    }

    @Test
    void warnsOfRecordsThatWereDeletedUnread() {
        haveRun();
        cluster.start = 50;

        assertTrouble("[input-lost] Up to 10 record(s)");
        assertThat(cluster.plan(route).startOffsets()).containsEntry(FIRST, 50L);
    }

    @Test
    void refusesACommittedOffsetPastTheEnd() {
        haveRun();
        cluster.end = 39;

        assertTrouble("FAILED The group app is at offset 40 of in-0", "--topic in:0 --reset-offsets");
    }

    @Test
    void anAccountWithoutTransactionsIsToldOfAtLeastOnce() {
        cluster.transactionCoordinator = () -> {
            throw new TransactionalIdAuthorizationException("raw");
        };

        assertTrouble("Kafka denies Write on the transactional ids", "at_least_once", "repeat records");
    }

    @Test
    void aCommittedOffsetAtEitherEndOfTheInputIsNoTrouble() {
        haveRun();
        cluster.start = cluster.end = 40;

        assertThat(troubles()).isEmpty();
    }

    @Test
    void refusesOtherIdsBesideAKeyMapButNeedsNoPermissionToLookForIt() {
        cluster.keyMapHasHadRecords = () -> true;
        assertTrouble("FAILED The application has the key map " + MAP);

        cluster.keyMapHasHadRecords = () -> {
            throw ClusterClient.denied("Describe", "topic " + MAP);
        };
        assertThat(troubles()).isEmpty();
    }

    @Test
    void refusesALostKeyMap() {
        route.keyIds();
        haveRun();
        assertTrouble("FAILED The key map " + MAP + " is missing, but out has had records");

        cluster.outputHasHadRecords = false;
        assertTrouble("is missing, but the group app has offsets");
    }

    @Test
    void anEmptyKeyMapIsLostOnlyIfTheOutputHasHadRecords() {
        route.keyIds();
        haveRun();
        cluster.topic(MAP, 1, "cleanup.policy=compact");
        assertTrouble("FAILED The key map " + MAP + " is empty");

        cluster.outputHasHadRecords = false;
        assertThat(troubles()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | cleanup.policy=compact min.insync.replicas=0                | could lose records when a broker fails
            1 | cleanup.policy=compact,delete                               | --add-config cleanup.policy=compact
            1 | cleanup.policy=compact max.message.bytes=1000               | would refuse a large key
            1 | cleanup.policy=compact unclean.leader.election.enable=true  | could lose records when a broker fails
            """)
    void holdsTheKeyMapToWhatKeepsIds(int partitions, String settings, String words) {
        route.keyIds();
        cluster.topic(MAP, partitions, settings.split(" "));

        assertTrouble("key map: ", words);
    }

    @Test
    void createsReservationsAsDurableAsTheInputThatKeepEveryEntry() {
        cluster.topic("in", 6, "retention.ms=1000", "min.insync.replicas=2");

        assertThat(created(RESERVATIONS))
                .returns(6, NewTopic::numPartitions)
                .returns((short) 3, NewTopic::replicationFactor);
        assertThat(created(RESERVATIONS).configs())
                .containsAllEntriesOf(
                        Map.of("retention.ms", "-1", "retention.bytes", "-1", "min.insync.replicas", "2"));
    }

    @ParameterizedTest
    @CsvSource({
        "order+line=lines:ref, true",
        "order_id+no=lines:ref, true",
        "line+part=lines:ref, true",
        "line+order=lines:ref, false",
        "order=lines, false",
        "order+line+part=lines:ref, false",
        "line+order=in:reverse, true"
    })
    void aReferenceMustFitItsParentsKey(String reference, boolean fits) {
        var lines = new TableColumns(List.of("order", "line"), Map.of());
        cluster.tables = Map.of("lines", () -> lines, "in", () -> lines);

        assertThat(DescribedCluster.troubles(cluster.plan(table(reference))))
                .hasSize(fits ? 0 : 1)
                .allMatch(line -> line.contains("FAILED") && line.contains("the key of lines is order+line"));
    }

    @Test
    void aParentThatIsEmptyOrMayNotBeReadRefusesNothing() {
        cluster.tables = Map.of("empty", () -> TableColumns.UNKNOWN, "closed", () -> {
            throw ClusterClient.denied("Read", "closed");
        });

        assertThat(DescribedCluster.troubles(cluster.plan(table("a=empty,b=closed"))))
                .isEmpty();
    }

    private static Oidmint table(String references) {
        return Oidmint.of(DebeziumFormat.of().withReferences(references))
                .inputTopic("in")
                .outputTopic("out")
                .hashIds();
    }

    @Test
    void warnsWhenAKnownGroupsReservationsAreMissing() {
        haveRun();
        cluster.topics.remove(RESERVATIONS);

        assertTrouble("[new-reservations]");
        assertThat(created(RESERVATIONS)).isNotNull();
    }

    @Test
    void needsAlterOnlyToGrowTheReservationsAndDeleteOnlyToTrimThem() {
        cluster.allowed.removeAll(Set.of(AclOperation.ALTER, AclOperation.DELETE));
        cluster.topic(RESERVATIONS, 1);
        assertTrouble("[reservations-grow]", "Grant Delete");

        cluster.topic("in", 2);
        cluster.allowed.remove(AclOperation.WRITE);
        cluster.topic(RESERVATIONS, 1);
        assertTrouble("FAILED Kafka denies Write and Alter on topic " + RESERVATIONS);

        cluster.allowed.addAll(Set.of(AclOperation.values()));
        cluster.topic(RESERVATIONS, 1);
        assertThat(cluster.plan(route).changes().newPartitions()).isEqualTo(Map.of(RESERVATIONS, 2));
    }

    @Test
    void namesEveryPermissionOnReservationsThatItCannotSee() {
        cluster.unreadableTopics.put(RESERVATIONS, ClusterClient.denied("Describe", "topic " + RESERVATIONS));

        assertTrouble("reservations: FAILED", "Create, DescribeConfigs, Read and Write", "Delete", "Alter");
    }

    @ParameterizedTest
    @CsvSource({
        "retention.ms=1000, FAILED The reservations topic app-reservations has limited retention",
        "cleanup.policy=compact, --add-config cleanup.policy=delete",
        "unclean.leader.election.enable=true, FAILED The reservations topic app-reservations could lose records"
    })
    void holdsTheReservationsToWhatKeepsEntries(String setting, String words) {
        cluster.allowed.remove(AclOperation.ALTER_CONFIGS);
        cluster.topic(RESERVATIONS, 1, setting);

        assertTrouble(words);
    }

    @Test
    void withoutTopicIdsOnlyOffsetIdsStartAndTheyReserveNothing() {
        cluster.topicIds = Uuid.ZERO_UUID;
        cluster.topic("in", 1);
        assertTrouble("FAILED The brokers give in no topic id", "--ids offset");

        route.offsetIds(Uuid.ZERO_UUID);
        assertTrouble("[no-topic-id]");
        assertThat(cluster.plan(route).changes().newTopics())
                .map(NewTopic::name)
                .containsExactly("out", "in-dlq", "app-route");
    }

    @Test
    void atLeastOnceNeedsNoTransactionsAndKeepsIds() {
        cluster.streams.put("processing.guarantee", "at_least_once");
        cluster.transactionCoordinator = () -> {
            throw new TimeoutException();
        };

        assertTrouble("[at-least-once]", "the same ids");
    }

    @Test
    void mendsReservationsThatABrokerHasMadeOnDemand() {
        cluster.topic(RESERVATIONS, 1, "retention.ms=604800000");

        assertTrouble("[new-reservations]");
        assertThat(cluster.plan(route).changes().keepAll()).containsExactly(RESERVATIONS);
    }
}
