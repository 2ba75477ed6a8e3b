package io.github.oidmint.bench;

import static java.util.stream.Collectors.toMap;

import io.github.oidmint.id.ObjectId;
import io.github.oidmint.kafka.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** One workload through one lane: loaded when it is made, then {@link #run}, then {@link #verifyAndClear}. */
final class Turn {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private record Commit(long documents, long seenAtNanos) {}

    private final Arena arena;
    private final Lane lane;
    private final int documents;
    private final Map<TopicPartition, Long> starts;
    private final Preload preload;

    Turn(Arena arena, Lane lane, Workload workload) {
        this.arena = arena;
        this.lane = lane;
        this.documents = workload.documents();
        this.starts = arena.ends(lane.input, lane.partitions);
        this.preload = new Preload(arena.cluster(), lane.input, lane.partitions, workload);
    }

    /**
     * Documents a second, timed from outside. The time runs from the first commit to the last but one, if there are
     * three: the very last comes only after the contender has idled for the rest of its commit interval.
     */
    double run() throws InterruptedException {
        preload.release();
        List<Commit> commits = new ArrayList<>();
        long done = 0;
        while (done < documents) {
            Commit next = commitBeyond(done);
            commits.add(next);
            done = next.documents;
        }
        if (commits.size() == 1) {
            throw new IllegalStateException("The turn took a single commit, so it cannot be timed.");
        }
        if (commits.size() == 2) {
            System.err.println(lane.contender.title + " took only two commits, so this turn's rate is too low.");
        }
        Commit first = commits.get(0);
        Commit last = commits.get(Math.max(1, commits.size() - 2));
        return (last.documents - first.documents) * 1e9 / (last.seenAtNanos - first.seenAtNanos);
    }

    private Commit commitBeyond(long done) throws InterruptedException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (Instant.now().isBefore(deadline)) {
            long committed = Cluster.await(arena.cluster()
                            .admin()
                            .listConsumerGroupOffsets(lane.output)
                            .partitionsToOffsetAndMetadata())
                    .entrySet()
                    .stream()
                    .mapToLong(commit -> documentsBefore(commit.getKey(), commit.getValue()))
                    .sum();
            if (committed > done) {
                return new Commit(committed, System.nanoTime());
            }
            lane.requireAlive();
            Thread.sleep(20);
        }
        throw new IllegalStateException("%s is stuck after %s documents.".formatted(lane.contender.title, done));
    }

    /** The offsets before and after this turn's documents are those of transaction markers. */
    private long documentsBefore(TopicPartition partition, OffsetAndMetadata commit) {
        long share = documents / lane.partitions + (partition.partition() < documents % lane.partitions ? 1L : 0L);
        return Math.max(0, Math.min(commit.offset() - starts.get(partition), share));
    }

    /** Throws unless as many documents came out as went in, and they grew by an id if they should. */
    void verifyAndClear() {
        LongSummaryStatistics sizes = new LongSummaryStatistics();
        Instant deadline = Instant.now().plus(PATIENCE);
        try (Consumer<byte[], byte[]> consumer = arena.reader(lane.output, lane.partitions)) {
            while (Instant.now().isBefore(deadline) && (sizes.getCount() < documents || !isAtEnd(consumer))) {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> sizes.accept(record.serializedValueSize()));
            }
        }
        long added = (sizes.getSum() - preload.bytes()) / documents;
        if (sizes.getCount() != documents || (added >= ObjectId.BYTES) == (lane.contender == Contender.COPY)) {
            throw new IllegalStateException("%s documents went in, and %s came out, each %s bytes longer."
                    .formatted(documents, sizes.getCount(), added));
        }
        Cluster.await(arena.cluster()
                .admin()
                .deleteRecords(Stream.of(lane.input, lane.output)
                        .flatMap(topic -> Arena.partitionsOf(topic, lane.partitions).stream())
                        .collect(toMap(partition -> partition, partition -> RecordsToDelete.beforeOffset(-1))))
                .all());
    }

    private static boolean isAtEnd(Consumer<byte[], byte[]> consumer) {
        return consumer.endOffsets(consumer.assignment()).entrySet().stream()
                .allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
    }
}
