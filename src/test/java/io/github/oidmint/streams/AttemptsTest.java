package io.github.oidmint.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.OwnId;
import io.github.oidmint.format.Reason;
import io.github.oidmint.id.ObjectId;
import io.github.oidmint.streams.ids.HashIds;
import io.github.oidmint.streams.ids.IdPolicy;
import io.github.oidmint.streams.ids.Outcome;
import io.github.oidmint.streams.ids.RecordIds;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.Record;
import org.junit.jupiter.api.Test;

class AttemptsTest {
    private static final ObjectId FIRST = ObjectId.parse("4f0bc11da172ce0001000007");
    private static final ObjectId NEW = ObjectId.parse("4f0bc2ffa172ce0001000900");

    private final Attempts own = new Attempts("app", "posts");
    private final Attempts other = new Attempts("other", "posts");
    private final Header failed = own.headerFor(record("k", "{}"), () -> FIRST);

    /** A stored format. The checksums are from another implementation of CRC-32C. */
    @Test
    void theHeaderHasTheChecksumsOfTheRecordAndTheApplicationAndThenTheId() {
        assertThat(failed.key()).isEqualTo("oidmint.error.attempt");
        assertThat(failed.value()).asString(UTF_8).isEqualTo("5a81a603 94bd8a6d 4f0bc11da172ce0001000007");
        assertThat(own.headerFor(record("k", "{}"), null).value())
                .asString(UTF_8)
                .isEqualTo("5a81a603 94bd8a6d");
    }

    @Test
    void aResentRecordHasItsOriginalsIdAlsoAfterItHasFailedAgain() {
        assertThat(decide(own, record("k", "{}", failed)).id()).isEqualTo(FIRST);
        assertThat(own.headerFor(record("k", "{}", failed), () -> NEW)).isEqualTo(failed);
    }

    @Test
    void aCopyThatWasEditedOrSentToAnotherTopicIsANewRecord() {
        assertThat(List.of(
                        decide(own, record("k", "{ }", failed)),
                        decide(own, record("l", "{}", failed)),
                        decide(own, record("k{", "}", failed)),
                        decide(other, record("k", "{ }", failed)),
                        decide(new Attempts("app", "mended"), record("k", "{}", failed))))
                .map(IdPolicy.Decision::id)
                .containsOnly(NEW);
    }

    @Test
    void anotherApplicationTakesItOnlyIfItHasFailedThereTooOrNeedsNoNewId() {
        assertThatExceptionOfType(BadRecordException.class)
                .isThrownBy(() -> decide(other, record("k", "{}", failed)))
                .matches(fault -> fault.reason() == Reason.REPEATED);

        ObjectId there = FIRST.plus(1);
        Record<byte[], byte[]> forBoth = record("k", "{}", failed, other.headerFor(record("k", "{}"), () -> there));
        assertThat(decide(own, forBoth).id()).isEqualTo(FIRST);
        assertThat(decide(other, forBoth).id()).isEqualTo(there);
        assertThat(policy(other)
                        .decide(null, OwnId.OTHER, record("k", "{}", failed))
                        .outcome())
                .isEqualTo(Outcome.KEPT);
    }

    @Test
    void aMendedRecordKeepsItsLettersIdAndIsStillARepeatElsewhere() {
        Header mended = Attempts.forMended(failed, "posts", "l".getBytes(UTF_8), "{ }".getBytes(UTF_8));

        assertThat(mended).isEqualTo(own.headerFor(record("l", "{ }"), () -> FIRST));
        assertThat(decide(own, record("l", "{ }", mended)).id()).isEqualTo(FIRST);
        assertThatExceptionOfType(BadRecordException.class)
                .isThrownBy(() -> decide(other, record("l", "{ }", mended)))
                .matches(fault -> fault.reason() == Reason.REPEATED);
    }

    @Test
    void aTombstoneThatIsMendedIntoADocumentGetsANewIdOnlyWhereItFailed() {
        Header ofTombstone = own.headerFor(new Record<>("k".getBytes(UTF_8), null, 0), () -> FIRST);
        Header mended = Attempts.forMended(ofTombstone, "posts", "k".getBytes(UTF_8), "{}".getBytes(UTF_8));

        assertThat(decide(own, record("k", "{}", mended)).id()).isEqualTo(NEW);
        assertThatExceptionOfType(BadRecordException.class)
                .isThrownBy(() -> decide(other, record("k", "{}", mended)))
                .matches(fault -> fault.reason() == Reason.REPEATED);
    }

    @Test
    void anOvertakenRecordFailsOnlyIfItHasItsOwnIdOrIsATombstone() {
        Record<byte[], byte[]> late = record("k", "{}", failed, DeadLetters.text(DeadLetters.OVERTAKEN, ""));

        assertThat(decide(own, late).id()).isEqualTo(FIRST);
        for (OwnId id : new OwnId[] {OwnId.OTHER, null}) {
            assertThatExceptionOfType(BadRecordException.class)
                    .isThrownBy(() -> policy(own).decide(null, id, late))
                    .matches(fault -> fault.reason() == Reason.OVERTAKEN);
        }
    }

    @Test
    void whereKeysNameDocumentsAnotherRoutesResendPassesUnlessItIsOvertaken() {
        IdPolicy byKey = Attempts.aroundKeys(new HashIds("posts"));
        byte[] key = "k".getBytes(UTF_8);
        Record<byte[], byte[]> late = record("k", "{}", failed, DeadLetters.text(DeadLetters.OVERTAKEN, ""));

        assertThat(byKey.decide(key, OwnId.ABSENT, record("k", "{}", failed)).id())
                .isEqualTo(new HashIds("posts").of(key));
        assertThatExceptionOfType(BadRecordException.class)
                .isThrownBy(() -> byKey.decide(key, OwnId.ABSENT, late))
                .matches(fault -> fault.reason() == Reason.OVERTAKEN);
    }

    private static IdPolicy.Decision decide(Attempts attempts, Record<byte[], byte[]> record) {
        return policy(attempts).decide(null, OwnId.ABSENT, record);
    }

    private static IdPolicy policy(Attempts attempts) {
        return attempts.around(new RecordIds(timestamp -> NEW, false));
    }

    private static Record<byte[], byte[]> record(String key, String value, Header... headers) {
        return new Record<>(key.getBytes(UTF_8), value.getBytes(UTF_8), 0, new RecordHeaders(headers));
    }
}
