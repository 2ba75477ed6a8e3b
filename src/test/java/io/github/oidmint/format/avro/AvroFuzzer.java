package io.github.oidmint.format.avro;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** The first byte picks one of 256 random schemas, and the others are a payload for it. */
public final class AvroFuzzer {
    private static final Random SEEDED = new Random(1);
    private static final List<AvroOracle> ORACLES = Stream.generate(() -> new RandomAvro(SEEDED).root())
            .limit(256)
            .map(AvroOracle::new)
            .toList();

    private AvroFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length > 0) {
            ORACLES.get(input[0] & 0xff).compare(Arrays.copyOfRange(input, 1, input.length));
        }
    }
}
