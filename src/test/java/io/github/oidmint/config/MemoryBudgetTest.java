package io.github.oidmint.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.Warnings;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.streams.setup.Finding;
import io.github.oidmint.streams.setup.RouteTopics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.streams.StreamsConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryBudgetTest {
    private static final int MIB = 1 << 20;

    @ParameterizedTest
    @CsvSource({
        // budget in MiB, threads, partitions, brokers, fetch and batch in KiB
        "176, 1,   64, 1, 16384, 256",
        "176, 4,    4, 3,  5632, 256",
        " 36, 1,   64, 3,  1536,  72",
        "  1, 1, 1000, 1,  1024,  16"
    })
    void fitsFetchesAndBatchesToTheBudget(
            int mib, int threads, int partitions, int brokers, int fetchKib, int batchKib) {
        assertThat(fitted(Map.of("num.stream.threads", threads), mib, topic(partitions, brokers, MIB)))
                .containsEntry("fetch.max.bytes", fetchKib << 10)
                .containsEntry("batch.size", batchKib << 10);
    }

    @Test
    void leavesTheUsersSizes() {
        Map<String, Object> sizes = Map.of("fetch.max.bytes", "50000000", "batch.size", "500000");

        assertThat(fitted(sizes, 1, topic(64, 1, MIB))).containsAllEntriesOf(sizes);
    }

    @ParameterizedTest
    @CsvSource({
        // the least budget in MiB, threads, partitions, brokers, the topic's limit in MiB
        " 10, 1,  4, 1,   1",
        " 12, 1,  4, 3,   1",
        " 40, 1,  4, 1, 100",
        " 40, 8,  1, 3,  17",
        "288, 4, 12, 3,  17"
    })
    void warnsJustBelowTheLeastBudget(long leastMib, int threads, int partitions, int brokers, int limitMib) {
        Topic input = topic(partitions, brokers, limitMib * MIB);
        assertThat(new MemoryBudget(leastMib * MIB, threads).shortage(input)).isEmpty();
        List<String> said = new ArrayList<>();

        ((Finding.Warned) new MemoryBudget(leastMib * MIB - 1, threads)
                        .shortage(input)
                        .orElseThrow())
                .raise(new Warnings(said::add));
        assertThat(said).singleElement().asString().contains("[small-heap]", " 1 MB more");
    }

    @Test
    void aPollGrowsWithThePartitionsUnlessTheUserHasSetIt() {
        assertThat(IntStream.of(1, 12, 400).mapToObj(partitions -> pollRecords(Map.of(), partitions)))
                .containsExactly("400", "1200", "5000");
        assertThat(pollRecords(Map.of("group.protocol", "streams"), 12)).isEqualTo("500");
        for (String prefix : List.of("", "consumer.", "main.consumer.")) {
            assertThat(pollRecords(Map.of(prefix + "max.poll.records", "9000"), 1))
                    .isEqualTo("9000");
        }
    }

    private static String pollRecords(Map<String, Object> user, int partitions) {
        return new StreamsConfig(fitted(user, 256, topic(partitions, 1, 1 << 20)))
                .getMainConsumerConfigs("group", "client", 1)
                .get("max.poll.records")
                .toString();
    }

    private static Map<String, Object> fitted(Map<String, Object> user, long mib, Topic topic) {
        Map<String, Object> all = new HashMap<>(user);
        all.put("bootstrap.servers", "localhost:9092");
        var settings = new StreamsSettings(all, "app");
        return settings.fittedTo(
                new RouteTopics(topic, topic, topic, null, null, null),
                new MemoryBudget(mib * MIB, settings.threads()));
    }

    private static Topic topic(int partitions, int brokers, int limit) {
        List<TopicPartitionInfo> infos = IntStream.range(0, partitions)
                .mapToObj(partition -> {
                    var leader = new Node(partition % brokers, "localhost", 9092);
                    return new TopicPartitionInfo(partition, leader, List.of(leader), List.of(leader));
                })
                .toList();
        return new Topic(
                new TopicDescription("posts", false, infos), Map.of("max.message.bytes", String.valueOf(limit)));
    }
}
