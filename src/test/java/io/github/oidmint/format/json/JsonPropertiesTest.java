package io.github.oidmint.format.json;

import static io.github.oidmint.format.Splices.HEX;
import static io.github.oidmint.format.Splices.TARGET;
import static io.github.oidmint.format.Splices.damage;
import static io.github.oidmint.format.Splices.splice;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class JsonPropertiesTest {
    private static final ObjectMapper JACKSON = new ObjectMapper();

    @Property(seed = "1", tries = 500)
    void jacksonReadsTheOutputAsTheInputPlusAnId(@ForAll Random random) throws IOException {
        byte[] input = object(random, 4, false).getBytes(UTF_8);
        ObjectNode expected = (ObjectNode) JACKSON.readTree(input);
        expected.putObject("_id").put("$oid", HEX);

        assertThat(JACKSON.readTree(splice(JsonFormat.extended().splicer(TARGET), input)))
                .isEqualTo(expected);
    }

    @Property(seed = "2", tries = 1000)
    void theScannerAgreesWithJacksonOnSoundAndDamagedInput(@ForAll Random random) {
        byte[] input = object(random, 3, true).getBytes(UTF_8);
        JsonFuzzer.fuzzerTestOneInput(input);
        for (int i = 0; i < 20; i++) {
            JsonFuzzer.fuzzerTestOneInput(damage(input, random));
        }
    }

    private static String object(Random random, int depth, boolean mayHaveId) {
        Supplier<String> member = () -> {
            String name =
                    mayHaveId && random.nextInt(4) == 0 ? oneOf(random, "\"_id\"", "\"_\\u0069d\"") : string(random);
            return space(random) + name + space(random) + ":" + value(random, depth);
        };
        return "{" + some(random, 5, ",", member) + space(random) + "}";
    }

    private static String value(Random random, int depth) {
        String value = switch (random.nextInt(depth == 0 ? 3 : 5)) {
            case 0 -> string(random);
            case 1 -> oneOf(random, "null", "true", "false");
            case 2 -> oneOf(random, "0", "-0.0", "12", "9007199254740993", "1.10", "1e400", "-2.5E-3", "3e+2");
            case 3 -> "[" + some(random, 4, ",", () -> value(random, depth - 1)) + space(random) + "]";
            default -> object(random, depth - 1, true);
        };
        return space(random) + value + space(random);
    }

    private static String string(Random random) {
        String[] pieces = {"a", "_i", "long enough ", "é", "語", "😀", "\177", "\\\"", "\\\\", "\\n", "\\/", "\\u00e9"};
        return '"' + some(random, 8, "", () -> oneOf(random, pieces)) + '"';
    }

    private static String space(Random random) {
        return oneOf(random, "", "", "", " ", "\r\n\t");
    }

    private static String some(Random random, int bound, String separator, Supplier<String> part) {
        return Stream.generate(part).limit(random.nextInt(bound)).collect(Collectors.joining(separator));
    }

    private static String oneOf(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
