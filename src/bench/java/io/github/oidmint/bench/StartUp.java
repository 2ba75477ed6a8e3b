package io.github.oidmint.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.oidmint.id.Node;
import io.github.oidmint.id.ObjectId;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.kafka.TopicAdmin;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** From a cold start to the first committed record, which is waiting on the input. Each start has topics of its own. */
record StartUp(Arena arena) {
    private static final int CLAIMS = 100_000;

    private static final int OLD_RECORDS = Bench.KEYS / 10;

    /** The history is what the lane's topics get before the start. */
    private record Case(
            String title, Program program, Map<String, String> settings, int partitions, Consumer<Lane> history) {
        Case(String title, Program program, Map<String, String> settings) {
            this(title, program, settings, Arena.PARTITIONS, lane -> {});
        }

        Case(Program program) {
            this(program.title(), program, Map.of());
        }
    }

    void measure() throws IOException {
        List<byte[]> claims =
                IntStream.range(0, CLAIMS).mapToObj(StartUp::claim).toList();
        String claimTopic = arena.newTopic(1);
        new Preload(arena.cluster(), claimTopic, 1, new Workload(claims, CLAIMS)).release();
        compare(
                11,
                List.of(
                        new Case(Contender.COPY),
                        new Case(Checkout.THIS),
                        new Case("With `--no-claim`", Checkout.THIS, Map.of("oidmint.no.claim", "true")),
                        new Case("After 100,000 claims", Checkout.THIS, Map.of("oidmint.claim.topic", claimTopic))));
    }

    void measureAgainst(Checkout release) throws IOException {
        compare(3, List.of(new Case(release), new Case(Checkout.THIS)));
    }

    /** Both have worked off many records. One has an entry for each, as a partition with a record every few seconds gets. */
    void measureBehindReservations() throws IOException {
        compare(
                5,
                List.of(
                        new Case("With no entry", Checkout.THIS, Map.of(), 1, lane -> history(lane, 0)),
                        new Case(
                                "Behind %,d entries".formatted(OLD_RECORDS),
                                Checkout.THIS,
                                Map.of(),
                                1,
                                lane -> history(lane, OLD_RECORDS))));
    }

    private void history(Lane lane, int entries) {
        ClusterClient cluster = arena.cluster();
        new Preload(cluster, lane.input, 1, new Workload(List.of("{}".getBytes(UTF_8)), OLD_RECORDS)).release();
        ClusterClient.await(cluster.admin()
                .alterConsumerGroupOffsets(
                        lane.output, Map.of(new TopicPartition(lane.input, 0), new OffsetAndMetadata(OLD_RECORDS)))
                .all());
        String topic = new TopicAdmin(cluster)
                .create(new NewTopic(lane.output + "-reservations", 1, (short) 1).configs(Topic.KEEPS_ALL))
                .name();
        String before = "{\"version\":1,\"topicId\":\""
                + cluster.require(lane.input).id() + "\",\"epoch\":0,\"count\":64,\"until\":0,";
        try (Producer<byte[], byte[]> producer = cluster.producer(Map.of())) {
            for (int at = 0; at < entries; at++) {
                String entry = before + "\"first\":\"" + ObjectId.of(at, new Node(0, 0), 0) + "\",\"start\":" + at
                        + ",\"seen\":" + at + ",\"high\":" + (at + 63) + "}";
                var unused = producer.send(new ProducerRecord<>(topic, entry.getBytes(UTF_8)));
            }
        }
    }

    private void compare(int count, List<Case> cases) throws IOException {
        // The first start on a broker waits for it to make its own topics.
        secondsToCommit(cases.get(0));
        List<Map<Case, Double>> rounds = new ArrayList<>();
        while (rounds.size() < count * Bench.SCALE) {
            Map<Case, Double> round = new HashMap<>();
            for (Case each : cases) {
                round.put(each, secondsToCommit(each));
            }
            rounds.add(round);
        }
        Table.head("Start", "Seconds to the first commit", "÷ the first row");
        for (Case each : cases) {
            Table.row(
                    each.title,
                    Samples.of(rounds, round -> round.get(each)).summary("%.2f"),
                    Samples.of(rounds, round -> round.get(each) / round.get(cases.get(0)))
                            .summary("%.2f"));
        }
    }

    private double secondsToCommit(Case each) throws IOException {
        Lane lane = new Lane(arena, each.program, Format.JSON, each.partitions, each.settings);
        each.history.accept(lane);
        Turn turn = new Turn(arena, lane, new Workload(Posts.usual(Format.JSON), 1));
        try (lane) {
            double seconds = turn.runFromCold();
            turn.verifyAndClear();
            return seconds;
        }
    }

    private static byte[] claim(int number) {
        String pod = "oidmint-7c9f8d6b5d-" + number;
        return """
                {"version":1,"node":"%s","instance":"%s","pid":1,"application":"oidmint-posts-posts-with-ids","time":"%s","token":"%s"}""".formatted(Node.of(pod, 1), pod, Instant.now(), UUID.randomUUID())
                .getBytes(UTF_8);
    }
}
