package io.github.oidmint.tools.deadletters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.oidmint.streams.DeadLetters;
import io.github.oidmint.tools.files.RecordPrinter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.Test;

class MendsTest {
    private static final int LIMIT = 2000;

    private final DeadLetter first = letter(0, 5, "bad");
    private final DeadLetter twin = letter(1, 5, "bad");
    private final DeadLetter other = letter(2, 6, "bad");
    private final DeadLetter truncated = letter(3, 7, "");

    @Test
    void aLineMendsEveryLetterOfItsRecordAndNoOther() throws IOException {
        Mends mends = match(line(twin).replace("bad", "good"));

        assertThat(mends.of(first).value()).asString(UTF_8).isEqualTo("good");
        assertThat(mends.of(other)).isNull();
        assertThat(List.of(first, twin, other)).filteredOn(mends::names).containsExactly(twin);
    }

    @Test
    void twoLinesForOneRecordMustBeOfTwoLettersAndAgree() throws IOException {
        assertRefused(line(first) + line(first), "line 2: it is for the same letter as line 1");
        assertRefused(line(first) + line(twin).replace("bad", "good"), "line 2: it differs from line 1");
        assertThat(match(line(first) + line(twin)).names(twin)).isTrue();
    }

    @Test
    void refusesALineThatStandsForNoWaitingLetter() {
        assertRefused(line(first) + line(letter(9, 5, "bad")), "line 2: no letter waits");
        assertRefused(line(first).replace("posts", "users"), "Check --topic");
        assertRefused(line(first).replace("\"timestamp\":-1", "\"timestamp\":7"), "another timestamp");
        assertRefused("{\"value\":\"x\",\"partition\":0}", "line 1: the line needs a partition and an offset");
        assertRefused("\n", "has no lines");
        assertRefused(line(first) + "{\"value\":{}}", "line 2: the value must be a string");
    }

    @Test
    void aTruncatedLetterIsMendedOnlyWithAValue() throws IOException {
        assertThat(match(line(truncated)).of(truncated)).isNull();
        assertRefused(line(truncated).replace("\"key\":null", "\"key\":\"k\""), "fill in the whole record");
        assertThat(match(line(truncated).replace("\"value\":\"\"", "\"value\":\"x\""))
                        .of(truncated)
                        .value())
                .asString(UTF_8)
                .isEqualTo("x");
    }

    @Test
    void takesAFileUpToTheLimit() throws IOException {
        String full = line(first) + " ".repeat(LIMIT - line(first).length());

        assertThat(match(full).names(first)).isTrue();
        assertRefused(full + " ", "over the limit");
    }

    private void assertRefused(String file, String words) {
        assertThatThrownBy(() -> match(file))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(words);
    }

    private Mends match(String file) throws IOException {
        Mends mends = new Mends();
        mends.match(
                MendedFile.read("letters.jsonl", new ByteArrayInputStream(file.getBytes(UTF_8)), LIMIT),
                List.of(first, twin, other, truncated)::forEach);
        return mends;
    }

    private static String line(DeadLetter letter) {
        return RecordPrinter.exactLine(letter.record()) + "\n";
    }

    private static DeadLetter letter(long offset, long origin, String value) {
        var record = new ConsumerRecord<byte[], byte[]>("dlq", 0, offset, null, value.getBytes(UTF_8));
        record.headers()
                .add(DeadLetters.TOPIC, "posts".getBytes(UTF_8))
                .add(DeadLetters.PARTITION, "0".getBytes(UTF_8))
                .add(DeadLetters.OFFSET, String.valueOf(origin).getBytes(UTF_8));
        if (value.isEmpty()) {
            record.headers().add(DeadLetters.TRUNCATED, "value".getBytes(UTF_8));
        }
        return new DeadLetter(record);
    }
}
