package io.github.oidmint.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import io.github.oidmint.Warning;
import io.github.oidmint.Warnings;
import io.github.oidmint.cli.Cli;
import io.github.oidmint.config.MemoryBudget;
import io.github.oidmint.config.StreamsSettings;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.GroupAdmin;
import io.github.oidmint.service.clients.RouteClients;
import io.github.oidmint.testing.OidmintProcess;
import io.github.oidmint.testing.TestCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.quota.ClientQuotaFilter;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Backlogs that are larger than the heap, and quotas. The rows named "quick" run by default. {@code -Doidmint.load=REGEX}
 * picks others, which have the sizes that users met and take minutes.
 */
@Order(2)
class LoadIT {
    private static final Pattern ROWS = Pattern.compile(System.getProperty("oidmint.load", "quick"));
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final int KB = 1000;
    private static final int MB = 1000 * KB;

    /** Heap in MB, partitions, codecs, documents in each codec, their least and most bytes, and a setting. */
    static Stream<Arguments> backlogs() {
        return picked(
                argumentSet("quick 50 KB", 64, 1, "zstd", 2000, 50 * KB, 50 * KB, threads(1)),
                argumentSet("quick threads", 256, 4, "none zstd", 8, 15 * MB, 15 * MB, threads(4)),
                argumentSet("quick partitions", 128, 48, "zstd", 48, 3 * MB, 3 * MB, threads(1)),
                argumentSet("medium", 256, 1, "zstd gzip lz4 snappy", 6000, 50 * KB, 50 * KB, threads(1)),
                argumentSet("medium, least budget", 44, 4, "zstd lz4 none", 2000, 50 * KB, 50 * KB, threads(1)),
                argumentSet("medium, spread", 256, 64, "zstd lz4", 6000, 50 * KB, 50 * KB, threads(8)),
                argumentSet("medium, protocol", 256, 1, "zstd", 6000, 50 * KB, 50 * KB, "group.protocol=streams"),
                argumentSet("medium, packing", 256, 4, "zstd", 6000, 50 * KB, 50 * KB, "compression.type=zstd"),
                argumentSet("large", 256, 1, "zstd gzip lz4 snappy", 40, 5 * MB, 15 * MB, threads(1)),
                argumentSet("large, threads", 256, 4, "none zstd lz4", 40, 5 * MB, 15 * MB, threads(4)));
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("backlogs")
    void drainsABacklogThatUnpacksPastTheHeap(
            int heapMb, int partitions, String codecs, int each, int least, int most, String setting) {
        Pipeline pipeline = most > MB ? roomy(partitions) : Pipeline.withPartitions(partitions);
        List<String> codecList = List.of(codecs.split(" "));
        codecList.forEach(codec -> fill(pipeline, codec, each, i -> least + (most - least) / 10 * (i % 11)));

        try (OidmintProcess run = start(pipeline, heapMb, setting)) {
            awaitDrained(pipeline, run, each * codecList.size());
            assertThat(run.err()).doesNotContain("small-heap", "throttled", "supplier", "ERROR");
            assertThat(transactionTimeouts(pipeline))
                    .as("which sets the gap after a crash")
                    .containsOnly(10_000L);
        }
    }

    @Test
    void stopsWithTheCureAtOneRecordThatUnpacksPastTheHeap() {
        Pipeline pipeline = roomy(1);
        fill(pipeline, "zstd", 1, i -> 50 * MB);

        try (OidmintProcess run = start(pipeline, 48)) {
            assertThat(run.awaitExit()).isEqualTo(1);
            assertThat(run.err()).contains("[small-heap]", "Out of memory. Raise the heap");
        }
    }

    /** Bytes a second, documents, their bytes, and how many may be written twice. */
    static Stream<Arguments> quotas() {
        return picked(
                argumentSet("quick quota", MB, 150, 100 * KB, 0),
                argumentSet("quota on many", MB, 2000, 100 * KB, 0),
                argumentSet("quota on small", 200 * KB, 20_000, 400, 0),
                // Its throttle outlasts the first transaction, which began before there was any sign of a quota.
                argumentSet("quota on one", 500 * KB, 1, 15 * MB, 1));
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("quotas")
    void commitsUnderAQuotaAndSaysSo(int bytesPerSecond, int count, int size, int mostAborted) {
        Pipeline pipeline = roomy(1);
        fill(pipeline, "none", count, i -> size);
        setQuota(pipeline.input() + "-StreamThread-1-producer", bytesPerSecond);
        // A thread that takes over from the first is the second.
        setQuota(pipeline.input() + "-StreamThread-2-producer", bytesPerSecond);

        try (OidmintProcess run = start(pipeline, 256)) {
            run.awaitOutput("\\[throttled]");
            awaitDrained(pipeline, run, count);
            assertThat(count(pipeline.output(), "read_uncommitted")).isLessThanOrEqualTo(count + mostAborted);
            assertThat(Collections.max(transactionTimeouts(pipeline))).isGreaterThan(10_000);
        }
    }

    /** What "quota on one" needs, without the wait: Streams makes a new producer after the abort. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void givesTheNextProducerTimeForALongThrottleUnlessTheUserHasChosen(boolean hasChosen) {
        Pipeline pipeline = roomy(1);
        String name = pipeline.input();
        setQuota(name, 50 * KB);
        Map<String, Object> user = new HashMap<>(TestCluster.settings());
        if (hasChosen) {
            user.put("producer.transaction.timeout.ms", 10_000);
        }
        var settings = new StreamsSettings(user, name);
        var warnings = new Warnings(text -> {});
        RouteClients clients = RouteClients.of(
                settings,
                new MemoryBudget(100 * MB, 1),
                warnings,
                new RouteClients.Watcher() {
                    @Override
                    public void missed(TopicPartition partition, long wanted, long start) {}
                },
                () -> {});
        Map<String, Object> config = new HashMap<>(TestCluster.settings());
        config.putAll(Map.of(
                "client.id",
                name,
                "transactional.id",
                name + "-1",
                "transaction.timeout.ms",
                10_000,
                "max.request.size",
                4 * MB));

        try (Producer<byte[], byte[]> first = clients.getProducer(config)) {
            first.initTransactions();
            first.beginTransaction();
            ClusterClient.await(first.send(new ProducerRecord<>(name, new byte[3 * MB])));
            first.close(Duration.ZERO);
        }
        try (Producer<byte[], byte[]> next = clients.getProducer(config)) {
            next.initTransactions();
        }

        assertThat(warnings.count(Warning.THROTTLED)).isPositive();
        // The record is a minute's worth of the quota.
        assertThat(transactionTimeouts(pipeline))
                .singleElement()
                .matches(ms -> hasChosen ? ms == 10_000 : ms > 120_000);
    }

    @Test
    void checkSaysThatCompressedInputWillGrow() {
        Pipeline packed = Pipeline.withPartitions(2);
        fill(packed, "lz4", 100, i -> 5 * KB);
        Pipeline plain = Pipeline.withPartitions(2);
        fill(plain, "none", 100, i -> 5 * KB);
        Pipeline packedByTopic =
                new Pipeline(packed.input(), TestCluster.newTopic(2, Map.of("compression.type", "zstd")));

        Cli check = packed.check();
        assertThat(check.exitCode()).isZero();
        assertThat(check.out()).containsPattern("\\[output-grows].* at least 1\\d times .*compression.type");
        assertThat(List.of(
                        plain.check(),
                        packedByTopic.check(),
                        packed.check("--command-property", "producer.compression.type=lz4")))
                .allSatisfy(quiet ->
                        assertThat(quiet.out()).contains("pass as json").doesNotContain("output-grows"));
    }

    @Test
    void namesTheBrokersLimitOnATransactionsTime() {
        Pipeline pipeline = Pipeline.withPartitions(1);
        TestCluster.send(pipeline.input(), "{}");

        Cli run = pipeline.run("--command-property", "transaction.timeout.ms=900001")
                .awaitExit();

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).contains("Set transaction.timeout.ms to at most");
    }

    private static Pipeline roomy(int partitions) {
        return Pipeline.from(TestCluster.newTopic(partitions, Map.of("max.message.bytes", String.valueOf(17 << 20))));
    }

    private static Stream<Arguments> picked(Arguments.ArgumentSet... rows) {
        return Stream.of(rows).filter(row -> ROWS.matcher(row.getName()).find()).map(Arguments.class::cast);
    }

    private static String threads(int count) {
        return "num.stream.threads=" + count;
    }

    /** Sends documents that zstd packs some twenty times, to each partition in turn. */
    private static void fill(Pipeline pipeline, String codec, int count, IntUnaryOperator size) {
        int partitions = TestCluster.cluster().require(pipeline.input()).partitions();
        Random random = new Random(1);
        List<Future<RecordMetadata>> sent = new ArrayList<>();
        try (Producer<byte[], byte[]> producer = TestCluster.cluster()
                .producer(Map.of(
                        "compression.type", codec,
                        "max.request.size", 64 * MB,
                        "buffer.memory", 64 * MB,
                        "batch.size", 500 * KB,
                        "max.in.flight.requests.per.connection", 1))) {
            for (int i = 0; i < count; i++) {
                byte[] noise = new byte[size.applyAsInt(i) / 40];
                random.nextBytes(noise);
                String text = HexFormat.of().formatHex(noise) + "x".repeat(noise.length * 38);
                byte[] value = ("{\"text\":\"" + text + "\"}").getBytes(UTF_8);
                sent.add(producer.send(new ProducerRecord<>(pipeline.input(), i % partitions, null, value)));
            }
            sent.forEach(ClusterClient::await);
        }
    }

    /** The application id and the client id are the input's name. */
    private static OidmintProcess start(Pipeline pipeline, int heapMb, String... settings) {
        List<String> command = pipeline.command("run", "--application-id", pipeline.input());
        command.addAll(List.of("--command-property", "client.id=" + pipeline.input()));
        for (String setting : settings) {
            command.addAll(List.of("--command-property", setting));
        }
        return OidmintProcess.start(Map.of("JAVA_OPTS", OidmintProcess.JAVA_OPTS + " -Xmx" + heapMb + "m"), command);
    }

    private static void awaitDrained(Pipeline pipeline, OidmintProcess run, int count) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(250))
                .until(() -> !run.isAlive() || committed(pipeline) == count);
        assertThat(run.isAlive()).as(run::err).isTrue();
        await().atMost(PATIENCE)
                .untilAsserted(() ->
                        assertThat(count(pipeline.output(), "read_committed")).isEqualTo(count));
    }

    private static long committed(Pipeline pipeline) {
        return new GroupAdmin(TestCluster.cluster())
                .committed(pipeline.input()).values().stream()
                        .mapToLong(Long::longValue)
                        .sum();
    }

    private static int count(String topic, String isolation) {
        int count = 0;
        try (Consumer<byte[], byte[]> consumer = TestCluster.cluster().consumer(Map.of("isolation.level", isolation))) {
            consumer.assign(TestCluster.cluster().require(topic).topicPartitions());
            var ends = consumer.endOffsets(consumer.assignment());
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                count += consumer.poll(Duration.ofMillis(50)).count();
            }
        }
        return count;
    }

    private static List<Long> transactionTimeouts(Pipeline pipeline) {
        Admin admin = TestCluster.cluster().admin();
        List<String> ids = ClusterClient.await(admin.listTransactions().all()).stream()
                .map(TransactionListing::transactionalId)
                .filter(id -> id.startsWith(pipeline.input() + "-"))
                .toList();
        return ClusterClient.await(admin.describeTransactions(ids).all()).values().stream()
                .map(TransactionDescription::transactionTimeoutMs)
                .toList();
    }

    private static void setQuota(String clientId, double bytesPerSecond) {
        var quota = new ClientQuotaAlteration(
                new ClientQuotaEntity(Map.of(ClientQuotaEntity.CLIENT_ID, clientId)),
                List.of(new ClientQuotaAlteration.Op("producer_byte_rate", bytesPerSecond)));
        Admin admin = TestCluster.cluster().admin();
        ClusterClient.await(admin.alterClientQuotas(List.of(quota)).all());
        await().atMost(TestCluster.PATIENCE)
                .until(() -> ClusterClient.await(admin.describeClientQuotas(ClientQuotaFilter.all())
                                .entities())
                        .containsKey(quota.entity()));
    }
}
