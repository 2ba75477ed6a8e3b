package io.github.oidmint.format.avro;

import static io.github.oidmint.format.Splices.concat;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.registry.RegistrySchema;
import io.github.oidmint.registry.SchemaRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** Avro's own encoder and decoder, used as a producer and a consumer would. JSON is written with ' for ". */
final class Avro {
    private Avro() {}

    static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }

    static String record(String name, String... fields) {
        return json("{'type':'record','name':'" + name + "','fields':[" + String.join(",", fields) + "]}");
    }

    static String field(String name, String type) {
        return json("{'name':'" + name + "','type':" + type + "}");
    }

    static byte[] frame(int schemaId, byte[] payload) {
        return concat(ByteBuffer.allocate(5).put((byte) 0).putInt(schemaId).array(), payload);
    }

    /** Registers the schema for the input topic, and frames the payload with its id. */
    static byte[] produce(SchemaRegistry registry, String schema, byte[] payload) {
        return frame(registry.register("in-value", RegistrySchema.avro(json(schema))), payload);
    }

    /** The same for a datum in Avro's JSON encoding. */
    static byte[] produce(SchemaRegistry registry, String schema, String datum) {
        Schema parsed = LenientParser.parse(json(schema));
        try {
            Object value = new GenericDatumReader<>(parsed)
                    .read(null, DecoderFactory.get().jsonDecoder(parsed, json(datum)));
            return produce(registry, schema, encode(parsed, value));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] encode(Schema schema, Object datum) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
        try {
            new GenericDatumWriter<>(schema).write(datum, encoder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static RegistrySchema schemaOf(SchemaRegistry registry, byte[] value) {
        assertThat(value[0]).isZero();
        return registry.findById(ByteBuffer.wrap(value).getInt(1), null).orElseThrow();
    }

    /** Always the same kind of reader, so that equal maps print in the same order. */
    static GenericDatumReader<GenericRecord> reader(Schema schema) {
        return new GenericDatumReader<>(schema, schema, new GenericData().setFastReaderEnabled(false));
    }

    static GenericRecord consume(SchemaRegistry registry, byte[] value) {
        Schema schema = LenientParser.parse(schemaOf(registry, value).text());
        BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(value, 5, value.length - 5, null);
        try {
            GenericRecord record = reader(schema).read(null, decoder);
            assertThat(decoder.isEnd()).as("no bytes are left").isTrue();
            return record;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
