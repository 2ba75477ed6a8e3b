package io.github.oidmint.tools.deadletters;

import static java.util.Objects.requireNonNull;

import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.PartitionReader;
import io.github.oidmint.streams.DeadLetters;
import io.github.oidmint.tools.deadletters.KeyMatcher.DocumentKey;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an old update from overwriting a newer one. An update may go back only while its original is the last record
 * of its key: by offset in its own partition, and by timestamp against the others. The original must still be there: once
 * it is gone, so may a later tombstone be.
 */
final class LatestByKey {
    /**
     * A key's last record in one partition.
     *
     * @param valueHash tells the original from a record that has its offset in a topic that was made again
     */
    private record Last(long offset, long timestamp, int valueHash) {}

    /** Where a key's latest record is. */
    private record Home(int partition, long timestamp) {}

    private final ClusterClient cluster;
    private final Set<DocumentKey> mendedKeys = new HashSet<>();
    private final Map<DocumentKey, Home> homes = new HashMap<>();
    private final Map<DocumentKey, Map<Integer, Last>> latest = new HashMap<>();
    private final Set<KeyMatcher> matchers = new HashSet<>();
    private boolean hasOwnIds;

    /** Up to where the committed records of each partition have been read. */
    private final Map<TopicPartition, Long> positions = new HashMap<>();

    /** Where the reading of each partition began. An original before that has been deleted. */
    private final Map<TopicPartition, Long> starts;

    /** @param rekeyed the whole backlog's records with a mended key or own id, which count as if their originals had had that */
    LatestByKey(ClusterClient cluster, List<ResendRecord> resends, List<ResendRecord> rekeyed, PartitionReader input) {
        this.cluster = cluster;
        Map<String, Long> oldest = new HashMap<>();
        for (ResendRecord resend : resends) {
            DocumentKey key = resend.key();
            if (key != null) {
                latest.put(key, new HashMap<>(2));
                matchers.add(key.matcher());
                hasOwnIds |= key.isOwnId();
                positions.merge(resend.origin().partition(), resend.origin().offset(), Math::min);
                if (resend.isRekeyed()) {
                    mendedKeys.add(key);
                }
                if (key.spansPartitions()) {
                    // A record of any age shows where a mended key belongs.
                    oldest.merge(key.matcher().topic(), resend.isRekeyed() ? 0 : resend.timestamp(), Math::min);
                }
            }
        }
        for (ResendRecord resend : rekeyed) {
            note(
                    resend.key(),
                    resend.origin().partition().partition(),
                    resend.origin().offset(),
                    resend.timestamp(),
                    resend.record().value());
        }
        oldest.forEach(this::searchAllPartitions);
        positions.replaceAll(input::leftFrom);
        starts = Map.copyOf(positions);
    }

    private void note(@Nullable DocumentKey key, int partition, long offset, long timestamp, byte @Nullable [] value) {
        Map<Integer, Last> known = latest.get(key);
        if (known != null) {
            known.merge(
                    partition,
                    new Last(offset, timestamp, Arrays.hashCode(value)),
                    (one, other) -> one.offset() > other.offset() ? one : other);
        }
    }

    private void searchAllPartitions(String topic, long since) {
        List<TopicPartition> partitions = cluster.require(topic).topicPartitions();
        // The ends first, so that a record which arrives between the two questions is not skipped.
        offsets(partitions, OffsetSpec.latest())
                .forEach((partition, end) -> positions.merge(partition, end, Math::min));
        offsets(partitions, since > 0 ? OffsetSpec.forTimestamp(since) : OffsetSpec.earliest())
                .forEach((partition, offset) -> {
                    // Negative if no record is that late.
                    if (offset >= 0) {
                        positions.merge(partition, offset, Math::min);
                    }
                });
    }

    private Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, OffsetSpec which) {
        return cluster.offsets(partitions, which, IsolationLevel.READ_UNCOMMITTED);
    }

    /** Reads to the input's very end, and so waits for the transactions that are open there. */
    void catchUp(PartitionReader committed, AtomicLong recordsRead) {
        offsets(positions.keySet(), OffsetSpec.latest()).forEach((partition, end) -> {
            committed.over(partition, requireNonNull(positions.put(partition, end)), end);
            for (var record = committed.next(); record != null; record = committed.next()) {
                for (DocumentKey key : keysOf(record)) {
                    note(key, record.partition(), record.offset(), record.timestamp(), record.value());
                    if (mendedKeys.contains(key)) {
                        homes.merge(
                                key,
                                new Home(record.partition(), record.timestamp()),
                                (known, next) ->
                                        next.partition() == known.partition() || next.timestamp() > known.timestamp()
                                                ? next
                                                : known);
                    }
                }
                recordsRead.incrementAndGet();
            }
        });
    }

    /**
     * Several if the letters come from routes that read this input's keys differently. A record that is marked as overtaken
     * replaces nothing, since no route lets it update a document.
     */
    private List<DocumentKey> keysOf(ConsumerRecord<byte[], byte[]> record) {
        return matchers.stream()
                .filter(matcher -> matcher.topic().equals(record.topic()))
                .filter(matcher -> record.headers().lastHeader(DeadLetters.OVERTAKEN) == null)
                .flatMap(matcher -> Stream.of(
                        record.key() == null ? null : matcher.keyOf(record.partition(), record.key(), record.headers()),
                        hasOwnIds ? matcher.ownIdOf(record.value()) : null))
                .filter(Objects::nonNull)
                .toList();
    }

    /** Its letter's, or for a mended key that of the key's latest record. Null if the input has no record with that key. */
    @Nullable
    Integer partitionFor(ResendRecord resend) {
        Home home = resend.isRekeyed() ? homes.get(resend.key()) : null;
        return home == null ? resend.record().partition() : Integer.valueOf(home.partition());
    }

    private boolean hasRead(DeadLetter.Origin origin) {
        return origin.offset() >= requireNonNull(starts.get(origin.partition()))
                && origin.offset() < requireNonNull(positions.get(origin.partition()));
    }

    Outcome outcomeOf(ResendRecord resend) {
        if (resend.key() == null) {
            return Outcome.RESENT;
        }
        Map<Integer, Last> others = new HashMap<>(latest.getOrDefault(resend.key(), Map.of()));
        Last own = others.remove(resend.origin().partition().partition());
        if (own != null && own.offset() > resend.origin().offset()) {
            return Outcome.SUPERSEDED;
        }
        // A mended key is noted at its origin without being read there, which proves nothing about what came after.
        if (own != null && (own.offset() < resend.origin().offset() || !hasRead(resend.origin()))) {
            own = null;
        }
        if (resend.needsProof()
                && (own == null
                        || own.valueHash() != Arrays.hashCode(resend.record().value()))) {
            return Outcome.UNVERIFIABLE;
        }
        long timestamp = own == null ? resend.timestamp() : own.timestamp();
        if (timestamp >= 0 && others.values().stream().anyMatch(other -> other.timestamp() > timestamp)) {
            return Outcome.SUPERSEDED;
        }
        if (own != null
                && others.values().stream()
                        .allMatch(other -> other.timestamp() >= 0 && other.timestamp() < timestamp)) {
            return Outcome.RESENT;
        }
        return resend.needsProof() ? Outcome.UNORDERED : Outcome.UNPROVEN;
    }

    /**
     * Whether a producer has written one of these keys between the last catch-up and the resent record. The order in the log is
     * settled by now, and the transaction can still be aborted; a record that comes after one rightly wins. In another
     * partition there is no such order, so any new record counts, and the next catch-up judges it.
     *
     * @param sent the records of the open transaction, by where each has landed
     */
    boolean wasOvertaken(Map<DeadLetter.Origin, ResendRecord> sent, PartitionReader uncommitted) {
        Map<DocumentKey, DeadLetter.Origin> landed = new HashMap<>();
        sent.forEach((written, resend) -> {
            if (resend.key() != null && (resend.keyNamesDocument() || !resend.isMarkedOvertaken())) {
                landed.put(resend.key(), written);
            }
        });
        if (landed.isEmpty()) {
            return false;
        }
        for (var end : offsets(positions.keySet(), OffsetSpec.latest()).entrySet()) {
            TopicPartition partition = end.getKey();
            uncommitted.over(partition, requireNonNull(positions.get(partition)), end.getValue());
            for (var record = uncommitted.next(); record != null; record = uncommitted.next()) {
                if (sent.containsKey(new DeadLetter.Origin(partition, record.offset()))) {
                    continue;
                }
                for (DocumentKey key : keysOf(record)) {
                    DeadLetter.Origin resent = landed.get(key);
                    if (resent != null
                            && (!resent.partition().equals(partition) || record.offset() < resent.offset())) {
                        return true;
                    }
                }
            }
        }
        return false;
    }
}
