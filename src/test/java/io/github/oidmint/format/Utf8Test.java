package io.github.oidmint.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HexFormat;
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

    @Test
    void aCharacterMustEndWithinTheRange() {
        byte[] bytes = "12345678é".getBytes(UTF_8);
        assertThat(Utf8.isValid(bytes, 0, 10)).isTrue();
        assertThat(Utf8.isValid(bytes, 0, 9)).isFalse();
    }
}
