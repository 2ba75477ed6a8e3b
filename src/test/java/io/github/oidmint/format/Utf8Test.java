package io.github.oidmint.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class Utf8Test {
    @Test
    void agreesWithTheJdkOnEveryPairOfBytesAndWhatMayFollow() {
        for (String rest : new String[] {"", "41", "80", "c0", "80bf", "bf41", "4180"}) {
            byte[] bytes = Splices.bytes("0000" + rest);
            for (int pair = 0; pair <= 0xffff; pair++) {
                bytes[0] = (byte) (pair >> 8);
                bytes[1] = (byte) pair;
                boolean survives = Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes);
                assertThat(Utf8.isValid(bytes, 0, bytes.length))
                        .as(() -> HexFormat.of().formatHex(bytes))
                        .isEqualTo(survives);
            }
        }
    }

    /** The check reads whole words, so what lies around the range must not count. */
    @Property(seed = "1")
    void agreesWithTheJdkOnAnyRangeOfMostlyValidText(@ForAll long seed) {
        Random random = new Random(seed);
        String[] pieces = {"a", "\0", "\1", "plain text", "é", "€", "😀"};
        byte[] bytes = random.ints(8, 0, pieces.length)
                .mapToObj(i -> pieces[i])
                .collect(joining())
                .getBytes(UTF_8);
        int from = random.nextInt(bytes.length + 1);
        int to = random.nextInt(from, bytes.length + 1);
        byte[] range = Arrays.copyOfRange(bytes, from, to);

        assertThat(Utf8.isValid(bytes, from, to))
                .isEqualTo(Arrays.equals(new String(range, UTF_8).getBytes(UTF_8), range));
        assertThat(Utf8.skipAscii(bytes, from, to))
                .isEqualTo(IntStream.range(from, to)
                        .filter(at -> bytes[at] <= 0)
                        .findFirst()
                        .orElse(to));
    }

    @Test
    void aCharacterMustEndWithinTheRange() {
        byte[] bytes = "12345678é".getBytes(UTF_8);
        assertThat(Utf8.isValid(bytes, 0, 10)).isTrue();
        assertThat(Utf8.isValid(bytes, 0, 9)).isFalse();
    }
}
