package io.github.oidmint.tools.deadletters;

import io.github.oidmint.SetupException;
import io.github.oidmint.format.key.KeyFormat;
import io.github.oidmint.format.key.KeyOptions;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.PartitionReader;
import io.github.oidmint.kafka.Topic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/**
 * Sends a backlog back to where it came from. It takes as many letters as memory allows, since the input is searched
 * once for all their keys, and sends those in transactions that are small enough for a slow cluster.
 */
public final class Resend implements AutoCloseable {
    private static final long ROUND_BYTES = Runtime.getRuntime().maxMemory() / 8;
    private static final long TRANSACTION_BYTES = 1 << 20;

    /** Roughly what the objects around a letter's bytes take. */
    private static final long OBJECT_BYTES = 500;

    private final ClusterClient cluster;
    private final Backlog backlog;
    private final @Nullable OffsetCommitter committer;
    private final Consumer<String> report;
    private final PartitionReader letters;
    private final PartitionReader earlierLetters;
    private final PartitionReader committed;
    private final PartitionReader uncommitted;
    private final Map<String, Optional<Topic>> inputs = new HashMap<>();
    private final KeyOptions keyOptions;
    private final Map<List<String>, KeyMatcher> matchers = new HashMap<>();
    private final Mends mends = new Mends();
    private final List<ResendRecord> rekeyed = new ArrayList<>();
    private final Duplicates duplicates = new Duplicates(letter -> prepare(letter, unused -> {}));
    private final AtomicLong resent = new AtomicLong();
    private final AtomicLong passedOver = new AtomicLong();
    private final AtomicLong failed = new AtomicLong();
    private final AtomicLong searched = new AtomicLong();

    /**
     * Sends nothing yet.
     *
     * @param committer null for a dry run
     * @param keyOptions the registry for the keys that need one
     * @param report hears of each letter that is not resent, or only on the word of a file, before an offset past it is committed
     */
    public Resend(
            ClusterClient cluster,
            Backlog backlog,
            @Nullable OffsetCommitter committer,
            KeyOptions keyOptions,
            Consumer<String> report) {
        this.keyOptions = keyOptions;
        this.cluster = cluster;
        this.backlog = backlog;
        this.committer = committer;
        this.report = report;
        this.letters = new PartitionReader(cluster, IsolationLevel.READ_COMMITTED);
        this.earlierLetters = new PartitionReader(cluster, IsolationLevel.READ_COMMITTED);
        this.committed = new PartitionReader(cluster, IsolationLevel.READ_COMMITTED);
        this.uncommitted = new PartitionReader(cluster, IsolationLevel.READ_UNCOMMITTED);
    }

    /** Has the file's lines sent in place of their letters. Call it before {@link #run}. */
    public void mend(MendedFile file) {
        mends.match(
                file,
                action -> backlog.forEach(letter -> {
                    searched.incrementAndGet();
                    action.accept(letter);
                }));
        for (DeadLetter letter : mends.rekeyed()) {
            ResendRecord resend = prepare(letter, unused -> {});
            if (resend != null) {
                rekeyed.add(resend);
            }
        }
    }

    /** Returns whether every letter has gone back or had no need to. */
    public boolean run() {
        backlog.expiredOffsetsWarning().ifPresent(warning -> {
            throw new SetupException(warning);
        });
        backlog.retentionWarning().ifPresent(report);
        backlog.startNotice().ifPresent(report);
        try {
            for (TopicPartition partition : backlog.partitions()) {
                backlog.read(partition, letters);
                for (List<ResendRecord> round = nextRound(partition); !round.isEmpty(); round = nextRound(partition)) {
                    sendRound(partition, withoutDuplicates(partition, round));
                }
            }
        } catch (KafkaException | IllegalStateException e) {
            throw OffsetCommitter.explain(e);
        }
        if (committer != null) {
            committer.commitEndOffsets();
        }
        return failed.get() == 0 && backlog.retentionWarning().isEmpty();
    }

    private List<ResendRecord> nextRound(TopicPartition partition) {
        List<ResendRecord> round = new ArrayList<>();
        long bytes = 0;
        ConsumerRecord<byte[], byte[]> record;
        while (bytes < ROUND_BYTES && (record = letters.next()) != null) {
            long offset = record.offset();
            ResendRecord resend = prepare(new DeadLetter(record), outcome -> reportOn(partition, offset, outcome));
            if (resend != null) {
                round.add(resend);
                bytes += resend.size() + OBJECT_BYTES;
            }
        }
        return round;
    }

    private List<ResendRecord> withoutDuplicates(TopicPartition partition, List<ResendRecord> round) {
        long first = round.get(0).letterOffset();
        return duplicates.remove(
                round,
                action -> backlog.forEachBefore(partition, first, earlierLetters, letter -> {
                    searched.incrementAndGet();
                    action.accept(letter);
                }),
                duplicate -> reportOn(partition, duplicate.letterOffset(), Outcome.DUPLICATE));
    }

    /** Null if the letter cannot or must not go back, and then {@code failure} is told why. */
    private @Nullable ResendRecord prepare(DeadLetter letter, Consumer<Outcome> failure) {
        Outcome heldBack = letter.heldBack();
        if (heldBack != null && !mends.names(letter)) {
            failure.accept(heldBack);
            return null;
        }
        DeadLetter.Origin origin = letter.origin();
        if (origin == null) {
            failure.accept(Outcome.NO_ORIGIN);
            return null;
        }
        Topic input = inputs.computeIfAbsent(origin.partition().topic(), cluster::describe)
                .orElse(null);
        if (input == null || origin.partition().partition() >= input.partitions()) {
            failure.accept(Outcome.NO_PARTITION);
            return null;
        }
        String keyFormat = letter.keyFormat();
        ProducerRecord<byte[], byte[]> content = mends.of(letter);
        boolean isMended = content != null;
        if (content == null) {
            var whole = letter.isTruncated() ? original(letter, origin) : letter.record();
            if (whole == null) {
                failure.accept(Outcome.TRUNCATED);
                return null;
            }
            content = new ProducerRecord<>(input.name(), null, whole.key(), whole.value(), whole.headers());
        } else if (keyFormat.isEmpty()
                && !Arrays.equals(content.key(), letter.record().key())) {
            // The records of a mended key may be in any partition.
            keyFormat = KeyFormat.bytes().label();
        }
        return ResendRecord.of(
                letter, origin, content, input, matcher(input.name(), keyFormat), isMended, mends.names(letter));
    }

    private KeyMatcher matcher(String topic, String keyFormat) {
        return matchers.computeIfAbsent(
                List.of(topic, keyFormat),
                unused -> new KeyMatcher(
                        topic,
                        keyFormat.isEmpty() ? null : keyOptions.named(keyFormat).reader(topic)));
    }

    private @Nullable ConsumerRecord<byte[], byte[]> original(DeadLetter letter, DeadLetter.Origin origin) {
        long end = cluster.offsets(List.of(origin.partition()), OffsetSpec.latest(), IsolationLevel.READ_COMMITTED)
                .getOrDefault(origin.partition(), 0L);
        long from = committed.leftFrom(origin.partition(), origin.offset());
        var found = committed
                .over(origin.partition(), from, Math.min(origin.offset() + 1, end))
                .next();
        return found != null && letter.couldBeCutFrom(found) ? found : null;
    }

    private void sendRound(TopicPartition partition, List<ResendRecord> round) {
        LatestByKey keys = new LatestByKey(cluster, round, rekeyed, committed);
        int first = 0;
        long bytes = 0;
        for (int next = 1; next <= round.size(); next++) {
            bytes += round.get(next - 1).size();
            if (bytes >= TRANSACTION_BYTES || next == round.size()) {
                sendBatch(partition, round.subList(first, next), keys);
                first = next;
                bytes = 0;
            }
        }
    }

    private void sendBatch(TopicPartition partition, List<ResendRecord> batch, LatestByKey keys) {
        Set<Long> refused = new HashSet<>();
        Function<ResendRecord, Outcome> outcome = resend -> refused.contains(resend.letterOffset())
                ? Outcome.REFUSED
                : resend.keyNamesDocument() ? keys.outcomeOf(resend) : Outcome.RESENT;
        List<ResendRecord> sendable;
        do {
            keys.catchUp(committed, searched);
            batch.stream()
                    .filter(resend -> !resend.keyNamesDocument() && keys.outcomeOf(resend) != Outcome.RESENT)
                    .forEach(ResendRecord::markOvertaken);
            sendable = batch.stream()
                    .filter(resend -> outcome.apply(resend).isSent())
                    .toList();
        } while (committer != null && !attempt(committer.producer(), sendable, keys, refused));
        batch.stream()
                .filter(resend -> outcome.apply(resend) != Outcome.RESENT)
                .forEach(resend -> reportOn(partition, resend.letterOffset(), outcome.apply(resend)));
        if (committer != null) {
            committer.commit(Map.of(partition, batch.get(batch.size() - 1).letterOffset() + 1));
        }
        resent.addAndGet(sendable.size());
    }

    /** Leaves the transaction open if it may be committed. If not, the next attempt knows more. */
    private boolean attempt(
            Producer<byte[], byte[]> producer, List<ResendRecord> resends, LatestByKey keys, Set<Long> refused) {
        producer.beginTransaction();
        List<Future<RecordMetadata>> answers = new ArrayList<>();
        for (ResendRecord resend : resends) {
            ProducerRecord<byte[], byte[]> record = resend.copyFor(keys.partitionFor(resend));
            if (!resend.mayBeRefused()) {
                answers.add(producer.send(record));
                continue;
            }
            // It goes alone, since a refusal fails all records that are under way with the same exception.
            producer.flush();
            answers.forEach(ClusterClient::await);
            try {
                answers.add(CompletableFuture.completedFuture(ClusterClient.await(producer.send(record))));
            } catch (RecordTooLargeException | RecordBatchTooLargeException | InvalidRecordException e) {
                refused.add(resend.letterOffset());
                producer.abortTransaction();
                return false;
            }
        }
        Map<DeadLetter.Origin, ResendRecord> sent = new HashMap<>();
        for (int i = 0; i < resends.size(); i++) {
            RecordMetadata written = ClusterClient.await(answers.get(i));
            sent.put(
                    new DeadLetter.Origin(new TopicPartition(written.topic(), written.partition()), written.offset()),
                    resends.get(i));
        }
        if (keys.wasOvertaken(sent, uncommitted)) {
            producer.abortTransaction();
            return false;
        }
        return true;
    }

    private void reportOn(TopicPartition partition, long offset, Outcome outcome) {
        if (!outcome.isSent()) {
            (outcome.isPassedOver() ? passedOver : failed).incrementAndGet();
        }
        report.accept("The letter in partition %s at offset %s %s.".formatted(partition.partition(), offset, outcome));
    }

    /** The counts so far. Any thread may ask. */
    public String summary() {
        return "%s %s letter(s); %s passed over, %s cannot go back."
                .formatted(committer == null ? "Would resend" : "Resent", resent, passedOver, failed);
    }

    public String progress() {
        return summary() + (searched.get() == 0 ? "" : " Searched " + searched + " records.");
    }

    @Override
    public void close() {
        List.of(letters, earlierLetters, committed, uncommitted).forEach(PartitionReader::close);
    }
}
