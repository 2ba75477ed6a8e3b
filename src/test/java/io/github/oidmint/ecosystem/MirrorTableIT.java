package io.github.oidmint.ecosystem;

import static io.github.oidmint.testing.TestCluster.PATIENCE;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.oidmint.cli.Cli;
import io.github.oidmint.ecosystem.ConnectWorker.Connector;
import io.github.oidmint.ecosystem.Shop.Table;
import io.github.oidmint.testing.OidmintProcess;
import io.github.oidmint.testing.Page;
import io.github.oidmint.testing.Replays;
import io.github.oidmint.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The recipe "Mirror tables into MongoDB": PostgreSQL, Debezium, oidmint, MongoDB's sink and mongod. */
@Tag("ecosystem")
@Order(1)
class MirrorTableIT {
    private static final Page PAGE = Page.MONGODB;
    private static final String DATABASE = "shop";
    private static final String PREFIX = "shop.public.";

    @TempDir
    private Path folder;

    private Postgres postgres;
    private Shop shop;
    private Connector debezium;
    private Connector sink;

    @Test
    void theCollectionsEqualTheTablesAndLookupsEqualJoins(@TempDir Path data) throws IOException {
        Files.writeString(
                folder.resolve("mirror.properties"),
                PAGE.block("3. oidmint", "properties").replace("localhost:9092", TestCluster.address()));
        Map<String, String> source = PAGE.settings("2. Debezium");
        assertThat(source.replace("heartbeat.interval.ms", "500")).isNotNull();
        source.put("column.exclude.list", "public.refunds.next_id");

        try (Postgres server = new Postgres(data, source.get("database.user"), source.get("database.dbname"))) {
            postgres = server;
            shop = new Shop(postgres);
            shop.changeAtRandom();
            String recipe = PAGE.block("1. PostgreSQL", "sql");
            assertThatThrownBy(() -> postgres.sql("CREATE TABLE seats (id int PRIMARY KEY DEFERRABLE);"
                            + recipe.replace("refunds}", "seats}")))
                    .hasMessageContaining("The primary key of seats is DEFERRABLE");
            postgres.sql(recipe);
            source.putAll(postgres.address());
            try (Connector connector = MongoServers.connect().start("shop-source", source)) {
                debezium = connector;
                mirror();
            }
        }
    }

    private void mirror() throws IOException {
        // The outputs exist before the sink subscribes, as on the page.
        try (Cli first = Cli.start(run())) {
            shop.tables().forEach(table -> TestCluster.read(table.name(), 1));
            try (Connector connector = MongoServers.startSink("shop-sink", PAGE.settings("4. The sink"))) {
                sink = connector;
                awaitEqualCollections();
                checkThePagesLookup();

                first.close();
                killInATransaction();
                try (Cli successor = Cli.start(run())) {
                    changeRowsKeysAndPartitions();
                    shop.tables().forEach(this::checkThatLookupEqualsLeftJoin);
                    checkThatOtherTablesStayWritableAndTheirLogIsReleased();
                    checkThatOnlyATruncateIsADeadLetter();
                }
            }
        }
    }

    private void changeRowsKeysAndPartitions() {
        shop.changeAtRandom();
        awaitEqualCollections();

        shop.renameOneKeyAndWidenAnother();
        shop.changeAtRandom();
        addPartitionsWhileDebeziumIsStopped();
        shop.changeAtRandom();
        awaitEqualCollections();
        assertThat(TestCluster.read(PREFIX + "orders")).anyMatch(record -> record.partition() == 2);
    }

    private void checkThatOnlyATruncateIsADeadLetter() {
        for (Table table : shop.tables()) {
            assertThat(TestCluster.read(PREFIX + table.name() + "-dlq")).isEmpty();
        }
        postgres.sql("TRUNCATE refunds");
        assertThat(TestCluster.read(PREFIX + "refunds-dlq", 1))
                .allMatch(letter -> TestCluster.text(letter).contains("\"op\":\"t\""));
    }

    /** As a static member, a successor need not wait for the session or the transaction of a killed process. */
    private List<String> run() {
        List<String> command = command("3. oidmint");
        command.add("--command-property=state.dir=" + folder);
        command.add("--command-property=group.instance.id=mirror");
        return command;
    }

    /** The arguments of the oidmint command under this heading. */
    private List<String> command(String heading) {
        return new ArrayList<>(Stream.of(PAGE.blocksUnder(heading).stream()
                        .filter(text -> text.startsWith("bin/oidmint"))
                        .findFirst()
                        .orElseThrow()
                        .split("\\s+"))
                .skip(1)
                .takeWhile(word -> !word.equals("&&"))
                .map(word -> word.endsWith(".properties") ? folder.resolve(word).toString() : word)
                .toList());
    }

    private void killInATransaction() {
        List<String> command = run();
        command.addAll(Replays.RARE_COMMITS);
        try (OidmintProcess killed = OidmintProcess.start(Map.of(), command)) {
            shop.tables().forEach(table -> killed.awaitOutput("\\[" + table.name() + "] Ready"));
            shop.changeAtRandom();
            // The first changes may go out with the first commit.
            await().atMost(PATIENCE).until(() -> {
                postgres.sql("UPDATE orders SET total = total WHERE id = 1");
                return hasOpenTransaction("orders");
            });
        }
    }

    private static boolean hasOpenTransaction(String topic) {
        List<TopicPartition> output = TestCluster.cluster().require(topic).topicPartitions();
        return !TestCluster.cluster()
                .offsets(output, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED)
                .equals(TestCluster.cluster().offsets(output, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED));
    }

    private void addPartitionsWhileDebeziumIsStopped() {
        debezium.stop();
        shop.changeAtRandom();
        Cli status = Cli.start(command("Add partitions")).awaitExit();
        assertThat(status.exitCode()).as(status.out() + status.err()).isZero();
        TestCluster.addPartitions(PREFIX + "orders", 3);
        debezium.resume();
    }

    /** A BSON value equals only one of its own type, and a decimal only one of its own scale. */
    private void awaitEqualCollections() {
        for (Table table : shop.tables()) {
            Map<BsonValue, BsonDocument> rows = byId(shop.documentsOf(table));
            assertThat(rows).hasSizeGreaterThan(10);
            await(table.name())
                    .atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(250))
                    .failFast(() -> List.of(debezium, sink).forEach(Connector::requireNoFailure))
                    .untilAsserted(() -> {
                        Map<BsonValue, BsonDocument> stored = byId(aggregate(table.name(), "[]"));
                        assertThat(stored.keySet()).isEqualTo(rows.keySet());
                        rows.forEach((id, row) -> assertThat(stored.get(id)).containsExactlyInAnyOrderEntriesOf(row));
                    });
        }
    }

    private static Map<BsonValue, BsonDocument> byId(List<BsonDocument> documents) {
        return documents.stream().collect(toMap(document -> document.get("_id"), document -> document));
    }

    private static void checkThePagesLookup() {
        String query = PAGE.block("5. Follow a reference", "js");
        String result = PAGE.block("5. Follow a reference", "text").replace("Decimal128(", "NumberDecimal(");
        assertThat(query).startsWith("db.orders.aggregate(");
        assertThat(aggregate("orders", query.substring(query.indexOf('['), query.lastIndexOf(')'))))
                .isEqualTo(documents(result));
    }

    private void checkThatLookupEqualsLeftJoin(Table table) {
        List<BsonDocument> joined = shop.leftJoin(table);
        assertThat(joined)
                .anyMatch(row -> row.getArray("parent").get(0).isNull())
                .anyMatch(row -> row.getArray("parent").get(0).isNumber());
        String pipeline = """
                [{$lookup: {from: '%s', localField: '%s', foreignField: '_id', as: 'found'}},
                 {$unwind: {path: '$found', preserveNullAndEmptyArrays: true}},
                 {$project: {_id: 0, child: [%s], parent: [%s]}}]""".formatted(
                        table.parent(),
                        table.field(),
                        integers("", table.key()),
                        integers("found.", shop.parentOf(table).key()));
        assertThat(aggregate(table.name(), pipeline)).containsExactlyInAnyOrderElementsOf(joined);
    }

    private static String integers(String path, List<String> fields) {
        return fields.stream().map(field -> "{$toInt: '$" + path + field + "'}").collect(joining(", "));
    }

    private void checkThatOtherTablesStayWritableAndTheirLogIsReleased() {
        postgres.sql("UPDATE visits SET count = count + 1");
        String released = "SELECT confirmed_flush_lsn >= '%s' FROM pg_replication_slots"
                .formatted(postgres.sql("SELECT pg_current_wal_lsn()").get(0));
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(postgres.sql(released)).containsExactly("t"));
    }

    private static List<BsonDocument> aggregate(String collection, String pipeline) {
        return MongoServers.collection(DATABASE, collection)
                .aggregate(documents(pipeline))
                .into(new ArrayList<>());
    }

    private static List<BsonDocument> documents(String array) {
        return BsonArray.parse(array).stream().map(BsonValue::asDocument).toList();
    }
}
