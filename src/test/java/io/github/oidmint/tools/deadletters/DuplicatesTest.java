package io.github.oidmint.tools.deadletters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.github.oidmint.streams.DeadLetters;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.junit.jupiter.api.Test;

class DuplicatesTest {
    private static final TopicPartition INPUT = new TopicPartition("posts", 0);

    private final Duplicates duplicates = new Duplicates(letter -> letter.isTruncated()
            ? null
            : resend(
                    letter.record().offset(),
                    letter.origin().offset(),
                    letter.record().value()));

    @Test
    void comparesContentWithinARoundAndWithTheLettersBeforeIt() {
        DeadLetter cannotGoBack = letter(2, 7, bytes("c"));
        cannotGoBack.record().headers().add(DeadLetters.TRUNCATED, bytes("value"));
        List<DeadLetter> earlier = List.of(letter(0, 5, bytes("a")), letter(1, 9, null), cannotGoBack);
        duplicates.remove(List.of(resend(0, 5, bytes("a")), resend(1, 9, null)), action -> fail(), unused -> fail());
        List<Long> removed = new ArrayList<>();

        List<ResendRecord> kept = duplicates.remove(
                List.of(
                        resend(3, 5, bytes("a")),
                        resend(4, 5, bytes("of a newer topic")),
                        resend(5, 7, bytes("c")),
                        resend(6, 9, bytes("")),
                        resend(7, 9, null),
                        resend(8, 10, bytes("d")),
                        resend(9, 10, bytes("d"))),
                earlier::forEach,
                duplicate -> removed.add(duplicate.letterOffset()));

        assertThat(kept).map(ResendRecord::letterOffset).containsExactly(4L, 5L, 6L, 8L);
        assertThat(removed).containsExactly(3L, 7L, 9L);
    }

    @Test
    void oneRecordCarriesTheAttemptsOfAllApplicationsThatFailedOnIt() {
        List<Long> removed = new ArrayList<>();

        List<ResendRecord> kept = duplicates.remove(
                List.of(attempt(0, "of a"), attempt(1, "of b"), attempt(2, "of a")),
                action -> {},
                duplicate -> removed.add(duplicate.letterOffset()));

        assertThat(kept).hasSize(1);
        assertThat(kept.get(0).record().headers()).map(Header::value).containsExactly(bytes("of a"), bytes("of b"));
        assertThat(removed).containsExactly(1L, 2L);
    }

    @Test
    void anotherApplicationsLetterInAnEarlierRoundMakesNoDuplicate() {
        duplicates.remove(List.of(resend(0, 5, bytes("a"))), action -> fail(), unused -> fail());

        assertThat(duplicates.remove(
                        List.of(attempt(1, "of b")),
                        action -> action.accept(letter(0, 5, bytes("a"))),
                        unused -> fail()))
                .hasSize(1);
    }

    private static ResendRecord attempt(long offset, String attempt) {
        ResendRecord resend = resend(offset, 5, bytes("a"));
        resend.record().headers().add(DeadLetters.ATTEMPT, bytes(attempt));
        return resend;
    }

    /** The tests' heap could not hold an entry for each. */
    @Test
    void findsAMillionDuplicatesInASmallHeap() {
        int records = 1_000_000;
        int round = 5_000;
        byte[] value = bytes("x");
        LongSummaryStatistics removed = new LongSummaryStatistics();

        for (long first = 0; first < 2L * records; first += round) {
            // Of the earlier letters, only those that can match, which keeps the test short.
            LongStream earlier = LongStream.range(first - records, first - records + round);
            duplicates.remove(
                    LongStream.range(first, first + round)
                            .mapToObj(offset -> resend(offset, offset % records, value))
                            .toList(),
                    action -> earlier.forEach(offset -> action.accept(letter(offset, offset, value))),
                    duplicate -> removed.accept(duplicate.letterOffset()));
        }

        assertThat(removed.getCount()).isEqualTo(records);
        assertThat(removed.getMin()).isEqualTo(records);
    }

    private static ResendRecord resend(long offset, long origin, byte[] value) {
        return new ResendRecord(
                offset,
                new DeadLetter.Origin(INPUT, origin),
                new ProducerRecord<>(INPUT.topic(), value),
                0,
                null,
                false,
                true,
                false);
    }

    private static DeadLetter letter(long offset, long origin, byte[] value) {
        ConsumerRecord<byte[], byte[]> record = new ConsumerRecord<>("posts-dlq", 0, offset, null, value);
        record.headers()
                .add(DeadLetters.TOPIC, bytes(INPUT.topic()))
                .add(DeadLetters.PARTITION, bytes("0"))
                .add(DeadLetters.OFFSET, bytes(String.valueOf(origin)));
        return new DeadLetter(record);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
