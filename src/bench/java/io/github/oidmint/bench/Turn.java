package io.github.oidmint.bench;

import static java.util.stream.Collectors.toMap;

import io.github.oidmint.id.ObjectId;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.GroupAdmin;
import io.github.oidmint.streams.setup.InnerTopic;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;

/** One workload through one lane: loaded when it is made, then {@link #run}, then {@link #verifyAndClear}. */
final class Turn {
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final Duration MOST_IDLE = Duration.ofSeconds(30);
    private static final Duration GLANCE = Duration.ofMillis(50);

    private final Arena arena;
    private final Lane lane;
    private final int documents;
    private final Map<TopicPartition, Long> starts;
    private final Preload preload;
    private long firstOffsets;
    private long written;
    private Duration idle = Duration.ZERO;

    Turn(Arena arena, Lane lane, Workload workload) {
        this.arena = arena;
        this.lane = lane;
        this.documents = workload.documents();
        this.starts = arena.ends(lane.input, lane.partitions);
        this.preload = new Preload(arena.cluster(), lane.input, lane.partitions, workload);
    }

    Lane lane() {
        return lane;
    }

    /** Returns the seconds until the last commit. */
    double run() {
        preload.release();
        return secondsToLastCommit(System.nanoTime());
    }

    /** In place of {@link #run}: this, then {@link #lap} again and again, then {@link #finish}. */
    void releaseStopped() {
        lane.jvm().signal("STOP");
        firstOffsets = outputOffsets();
        preload.release();
    }

    Lap lap(double millis) {
        long before = written;
        CpuTime cpu = lane.jvm().cpuByThread();
        lane.jvm().signal("CONT");
        long start = System.nanoTime();
        Utils.sleep(Math.round(millis));
        lane.jvm().signal("STOP");
        Duration time = Duration.ofNanos(System.nanoTime() - start);
        written = outputOffsets() - firstOffsets;
        idle = written > before ? Duration.ZERO : idle.plus(time);
        requirePatience(idle, MOST_IDLE, written);
        return new Lap(written - before, time, lane.jvm().cpuByThread().minus(cpu));
    }

    /** Near the end, some partitions have run dry. */
    boolean isFarFromEnd() {
        return written < 0.97 * documents;
    }

    void finish() {
        lane.jvm().signal("CONT");
    }

    /** The few transaction markers count as documents. */
    private long outputOffsets() {
        return arena
                .cluster()
                .offsets(
                        Arena.partitionsOf(lane.output, lane.partitions),
                        OffsetSpec.latest(),
                        IsolationLevel.READ_UNCOMMITTED)
                .values()
                .stream()
                .reduce(0L, Long::sum);
    }

    /** In place of {@link #run}: starts the lane, and counts that too. */
    double runFromCold() throws IOException {
        preload.release();
        lane.start();
        return secondsToLastCommit(System.nanoTime());
    }

    /** In place of {@link #run} for each: the seconds from the first one's release until all are committed. */
    static double runTogether(List<Turn> turns) {
        long start = System.nanoTime();
        turns.forEach(turn -> turn.preload.release());
        double seconds = 0;
        for (Turn turn : turns) {
            seconds = turn.secondsToLastCommit(start);
        }
        return seconds;
    }

    private double secondsToLastCommit(long startNanos) {
        for (long done = committed(); done < documents || waitsInInnerTopic(); done = committed()) {
            lane.jvm().requireAlive();
            requirePatience(Duration.ofNanos(System.nanoTime() - startNanos), PATIENCE, done);
            Utils.sleep(GLANCE.toMillis());
        }
        return (System.nanoTime() - startNanos) / 1e9;
    }

    private void requirePatience(Duration waited, Duration patience, long done) {
        if (waited.compareTo(patience) > 0) {
            throw new IllegalStateException("%s is stuck after %s documents.".formatted(lane.program.title(), done));
        }
    }

    private long committed() {
        return new GroupAdmin(arena.cluster())
                .committed(lane.output).entrySet().stream()
                        .filter(commit -> commit.getKey().topic().equals(lane.input))
                        .mapToLong(commit -> documentsBefore(commit.getKey(), commit.getValue()))
                        .sum();
    }

    /** Whether it has an open transaction, or more than a marker after a committed offset. */
    private boolean waitsInInnerTopic() {
        if (!lane.repartitions()) {
            return false;
        }
        ClusterClient cluster = arena.cluster();
        List<TopicPartition> inner = Arena.partitionsOf(InnerTopic.name(lane.output), lane.partitions);
        Map<TopicPartition, Long> stable = cluster.offsets(inner, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
        Map<TopicPartition, Long> committed = new GroupAdmin(cluster).committed(lane.output);
        return !stable.equals(cluster.offsets(inner, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED))
                || inner.stream()
                        .anyMatch(partition -> committed.getOrDefault(partition, 0L) + 1 < stable.get(partition));
    }

    /** The offsets before and after this turn's documents are those of transaction markers. */
    private long documentsBefore(TopicPartition partition, long offset) {
        long share = documents / lane.partitions + (partition.partition() < documents % lane.partitions ? 1L : 0L);
        return Math.max(0, Math.min(offset - starts.get(partition), share));
    }

    /**
     * Throws unless as many documents came out as went in, they grew by an id if they should, and no key changed its id.
     * Returns how many came out each second.
     */
    double verifyAndClear() {
        LongStream.Builder arrivals = LongStream.builder();
        LongSummaryStatistics sizes = new LongSummaryStatistics();
        Instant deadline = Instant.now().plus(PATIENCE);
        try (Consumer<byte[], byte[]> consumer = arena.reader(lane.output, lane.partitions)) {
            while (Instant.now().isBefore(deadline) && (sizes.getCount() < documents || !isAtEnd(consumer))) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                    sizes.accept(record.serializedValueSize());
                    arrivals.add(record.timestamp());
                    if (lane.firstOutputs != null) {
                        lane.firstOutputs.requireSame(record);
                    }
                }
            }
        }
        long added = (sizes.getSum() - preload.bytes()) / documents;
        if (sizes.getCount() != documents
                || (lane.splices() && (added >= ObjectId.BYTES) == (lane.program == Contender.COPY))) {
            throw new IllegalStateException("%s documents went in, and %s came out, each %s bytes longer."
                    .formatted(documents, sizes.getCount(), added));
        }
        ClusterClient.await(arena.cluster()
                .admin()
                .deleteRecords(Stream.of(lane.input, lane.output)
                        .flatMap(topic -> Arena.partitionsOf(topic, lane.partitions).stream())
                        .collect(toMap(partition -> partition, partition -> RecordsToDelete.beforeOffset(-1))))
                .all());
        lane.documents += documents;
        return rate(arrivals.build().sorted().toArray());
    }

    /** By the broker's clock. The start waits for a fetch, and the end for batches that never fill, so both are left out. */
    private static double rate(long[] arrivalsMs) {
        int first = (int) (0.15 * arrivalsMs.length);
        int last = (int) (0.95 * arrivalsMs.length);
        return (last - first) * 1e3 / (arrivalsMs[last] - arrivalsMs[first]);
    }

    private static boolean isAtEnd(Consumer<byte[], byte[]> consumer) {
        return consumer.endOffsets(consumer.assignment()).entrySet().stream()
                .allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
    }
}
