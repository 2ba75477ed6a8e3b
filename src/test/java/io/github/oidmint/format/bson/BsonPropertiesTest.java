package io.github.oidmint.format.bson;

import static io.github.oidmint.format.Splices.damage;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BsonPropertiesTest {
    private static final List<String> NAMES = List.of("_id", "a", "b", "", "_idx", "clé", "a longer name");
    private static final List<String> SCALARS = """
            null
            true
            7
            1.5
            ''
            'more than eight bytes, é語😀 and a \\u0000'
            {$numberLong: '9007199254740993'}
            {$numberDecimal: '1.10'}
            {$oid: '4f0cf96bbc8c53013bb90682'}
            {$date: '2012-01-10T04:39:57Z'}
            {$timestamp: {'t': 1, 'i': 2}}
            {$binary: {'base64': 'AQID', 'subType': '00'}}
            {$binary: {'base64': 'AQID', 'subType': '02'}}
            {$regularExpression: {'pattern': 'é+', 'options': 'i'}}
            {$dbPointer: {'$ref': 'c', '$id': {'$oid': '4f0cf96bbc8c53013bb90682'}}}
            {$code: 'f()'}
            {$code: 'f()', '$scope': {_id: 1}}
            {$symbol: 's'}
            {$undefined: true}
            {$minKey: 1}
            {$maxKey: 1}
            """.lines().toList();

    @Property(seed = "3", tries = 1000)
    void theSpliceAgreesWithTheDriverOnSoundAndDamagedInput(@ForAll Random random) {
        byte[] input = BsonFormatTest.bson(document(random, 3));
        BsonFuzzer.compare(input);
        for (int i = 0; i < 20; i++) {
            BsonFuzzer.compare(damage(input, random));
        }
    }

    private static String document(Random random, int depth) {
        return Stream.generate(() -> "'" + NAMES.get(random.nextInt(NAMES.size())) + "': " + value(random, depth))
                .limit(random.nextInt(5))
                .collect(Collectors.joining(", ", "{", "}"));
    }

    private static String value(Random random, int depth) {
        return switch (depth == 0 ? -1 : random.nextInt(8)) {
            case 0 -> document(random, depth - 1);
            case 1 ->
                Stream.generate(() -> value(random, depth - 1))
                        .limit(random.nextInt(4))
                        .collect(Collectors.joining(", ", "[", "]"));
            default -> SCALARS.get(random.nextInt(SCALARS.size()));
        };
    }
}
