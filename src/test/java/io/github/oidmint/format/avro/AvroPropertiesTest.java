package io.github.oidmint.format.avro;

import static io.github.oidmint.format.Splices.damage;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.format.Corpora;
import java.io.IOException;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AvroPropertiesTest {
    @Property(seed = "4", tries = 500)
    void theDecodersReadEachOutputAsTheInputPlusAnId(@ForAll Random random) {
        RandomAvro avro = new RandomAvro(random);
        Schema schema = avro.root();
        AvroOracle oracle = new AvroOracle(schema);
        for (int i = 0; i < 3; i++) {
            assertThat(oracle.compare(Avro.encode(schema, avro.datum(schema, 4))))
                    .as(schema::toString)
                    .isTrue();
        }
    }

    @Property(seed = "5", tries = 300)
    void theWalkAgreesWithTheDecoderOnDamagedInput(@ForAll Random random) {
        RandomAvro avro = new RandomAvro(random);
        Schema schema = avro.root();
        AvroOracle oracle = new AvroOracle(schema);
        for (int i = 0; i < 30; i++) {
            oracle.compare(damage(Avro.encode(schema, avro.datum(schema, 4)), random));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"weather", "weather-deflate", "weather-snappy", "weather-zstd", "weather-sorted", "syncInMeta"})
    void everyRecordOfTheCorpusPasses(String name) throws IOException {
        try (DataFileReader<Object> file =
                new DataFileReader<>(Corpora.resolve("avro/" + name + ".avro").toFile(), new GenericDatumReader<>())) {
            AvroOracle oracle = new AvroOracle(file.getSchema());
            assertThat(file.hasNext()).isTrue();
            for (Object record : file) {
                assertThat(oracle.compare(Avro.encode(file.getSchema(), record)))
                        .isTrue();
            }
        }
    }

    @Test
    void dataForTheInteropSchemaOfTheCorpusPasses() throws IOException {
        Schema schema =
                new Schema.Parser().parse(Corpora.resolve("avro/interop.avsc").toFile());
        AvroOracle oracle = new AvroOracle(schema);
        RandomAvro avro = new RandomAvro(new Random(6));
        for (int i = 0; i < 100; i++) {
            assertThat(oracle.compare(Avro.encode(schema, avro.datum(schema, 6))))
                    .isTrue();
        }
    }
}
