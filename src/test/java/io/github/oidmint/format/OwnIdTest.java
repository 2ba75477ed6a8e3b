package io.github.oidmint.format;

import static io.github.oidmint.format.Splices.HEX;
import static io.github.oidmint.format.Splices.ID;
import static io.github.oidmint.format.Splices.TARGET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.oidmint.format.avro.AvroFormat;
import io.github.oidmint.format.bson.BsonFormat;
import io.github.oidmint.format.confluent.Framing;
import io.github.oidmint.format.connect.ConnectJsonFormat;
import io.github.oidmint.format.json.JsonFormat;
import io.github.oidmint.format.jsonschema.JsonSchemaFormat;
import io.github.oidmint.format.protobuf.ProtobufFormat;
import io.github.oidmint.id.ObjectId;
import io.github.oidmint.registry.InMemorySchemaRegistry;
import io.github.oidmint.registry.RegistrySchema;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.bson.RawBsonDocument;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each format tells an own id's kind in every spelling, and can write another in its place. */
class OwnIdTest {
    private static final String OTHER_HEX = "5F0BC11D5A5904BAE2B767FF";
    private static final String ZEROS = "000000000000000000000000";

    private static final String NIL = "00000000-0000-0000-0000-000000000000";

    private static Document check(DocumentFormat format, byte[] value, OwnId.Kind kind) {
        Document document = format.splicer(TARGET).check(value, new RecordHeaders());
        assertThat(document.ownId())
                .isEqualTo(new OwnId(kind, kind == OwnId.Kind.OBJECT_ID ? ObjectId.parse(OTHER_HEX) : null));
        return document;
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "null | ABSENT",
                "\"\" | ABSENT",
                "\"" + ZEROS + "\" | ABSENT",
                "{\"$oid\":\"" + ZEROS + "\"} | ABSENT",
                "\"" + OTHER_HEX + "\" | OBJECT_ID",
                "{ \"$oid\" : \"" + OTHER_HEX + "\" } | OBJECT_ID",
                "{\"$oid\":\"" + OTHER_HEX + "\",\"more\":1} | OTHER",
                "{\"oid\":\"" + OTHER_HEX + "\"} | OTHER",
                "\"" + OTHER_HEX + "0\" | OTHER",
                "\"twenty-four letters, yes\" | OTHER",
                "{\"$oid\":7} | OTHER",
                "{} | ABSENT",
                "{ } | ABSENT",
                "[ ] | ABSENT",
                "\"" + NIL + "\" | ABSENT",
                "\"{" + NIL + "}\" | ABSENT",
                "\"00000000" + ZEROS + "\" | ABSENT",
                "{\"$oid\":\"\"} | ABSENT",
                "{\"$oid\":null} | ABSENT",
                "{\"$uuid\":\"" + NIL + "\"} | ABSENT",
                "{\"$binary\":{\"base64\":\"AAAAAAAAAAAAAAAAAAAAAA==\",\"subType\":\"04\"}} | ABSENT",
                "{\"$binary\":{\"base64\":\"AAAAAAAAAAAAAAAAAAAAAQ==\",\"subType\":\"04\"}} | OTHER",
                "{\"$binary\":{\"base64\":\"null\",\"subType\":\"00\"}} | OTHER",
                "{\"$binary\":{\"base64\":\"NULL\",\"subType\":\"00\"}} | OTHER",
                "{\"$binary\":\"None\",\"$type\":\"00\"} | OTHER",
                "{\"$binary\":{\"base64\":\"" + ZEROS + "\",\"subType\":\"00\"}} | OTHER",
                "{\"$binary\":{\"base64\":\"AAAAAAAAAAAAAAAA\",\"subType\":\"00\"}} | ABSENT",
                "{\"$binary\":{\"base64\":\"\",\"subType\":\"00\"}} | ABSENT",
                "{\"$binary\":{\"base64\":\"undefined\",\"subType\":\"00\"}} | ABSENT",
                "{\"$uuid\":\"null\"} | ABSENT",
                "{\"$uuid\":\"" + OTHER_HEX + "\"} | OTHER",
                "\"00000000-0000-0000-0000-000000000001\" | OTHER",
                "{\"$undefined\":true} | ABSENT",
                "{\"$undefined\":true,\"more\":1} | OTHER",
                "\"0\" | OTHER",
                "\"000\" | OTHER",
                "[0] | OTHER",
                "{\"a\":{}} | OTHER",
                "{\"timestamp\":1,\"date\":1000,\"sensor\":7} | OTHER",
                "{\"timestamp\":1,\"sensor\":7} | OTHER",
                "0 | OTHER"
            })
    void json(String id, OwnId.Kind kind) {
        Document document = check(JsonFormat.hex(), ("{\"a\":1,\"_id\": " + id + " }").getBytes(UTF_8), kind);

        if (kind != OwnId.Kind.OTHER) {
            assertThat(document.withId(ID)).asString().isEqualTo("{\"a\":1,\"_id\": \"" + HEX + "\" }");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "null | ABSENT",
                "\"\" | ABSENT",
                "ObjectId(\"" + ZEROS + "\") | ABSENT",
                "HexData(0, \"\") | ABSENT",
                "HexData(0, \"" + ZEROS + "\") | ABSENT",
                "ObjectId(\"" + OTHER_HEX + "\") | OBJECT_ID",
                "\"" + OTHER_HEX + "\" | OBJECT_ID",
                "HexData(0, \"" + OTHER_HEX + "\") | OBJECT_ID",
                "HexData(5, \"" + OTHER_HEX + "\") | OTHER",
                "{} | ABSENT",
                "[] | ABSENT",
                "undefined | ABSENT",
                "\"" + NIL + "\" | ABSENT",
                "UUID(\"" + NIL + "\") | ABSENT",
                "HexData(3, \"00000000" + ZEROS + "\") | ABSENT",
                "UUID(\"00000000-0000-0000-0000-000000000001\") | OTHER",
                "HexData(4, \"" + OTHER_HEX + "\") | OTHER",
                "{timestamp: 1, date: 1000, sensor: 7} | OTHER",
                "0 | OTHER"
            })
    void bson(String id, OwnId.Kind kind) {
        Document document = check(BsonFormat.of(), bson(id), kind);

        if (kind != OwnId.Kind.OTHER) {
            assertThat(document.withId(ID)).isEqualTo(bson("ObjectId(\"" + HEX + "\")"));
        }
    }

    private static byte[] bson(String id) {
        var buffer = RawBsonDocument.parse("{a: 1, _id: " + id + ", z: 2}").getByteBuffer();
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        return bytes;
    }

    /** The id's type, and its bytes before and after. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "\"string\" | 00 | ABSENT | 30 text",
                "\"string\" | 30 other-text | OBJECT_ID | 30 text",
                "\"bytes\" | 18 " + OTHER_HEX + " | OBJECT_ID | 18 " + HEX,
                "{\"type\":\"fixed\",\"name\":\"Id\",\"size\":12} | " + ZEROS + " | ABSENT | " + HEX,
                "[\"bytes\",\"null\",\"string\"] | 00 18 " + OTHER_HEX + " | OBJECT_ID | 04 30 text",
                "[\"bytes\",\"null\",\"string\"] | 02 | ABSENT | 04 30 text",
                "[\"long\",\"string\"] | 00 0e | OTHER |",
                "\"string\" | 48 nil | ABSENT | 30 text",
                "[{\"type\":\"map\",\"values\":\"int\"},\"string\"] | 00 00 | ABSENT | 02 30 text",
                "[{\"type\":\"map\",\"values\":\"int\"},\"string\"] | 00 02 0261 02 00 | OTHER |",
                "[{\"type\":\"fixed\",\"name\":\"Id\",\"size\":16},\"string\"] | 00 00000000" + ZEROS
                        + " | ABSENT | 02 30 text",
                "{\"type\":\"bytes\",\"logicalType\":\"decimal\",\"precision\":30} | 18 " + ZEROS + " | OTHER |",
                "{\"type\":\"bytes\",\"logicalType\":\"decimal\",\"precision\":30} | 18 " + OTHER_HEX + " | OTHER |"
            })
    void avroAndAvroToBson(String type, String before, OwnId.Kind kind, String after) {
        InMemorySchemaRegistry registry = avroWithId(type);
        byte[] value = avro("00 00000001", before);

        Document asAvro = check(AvroFormat.of(registry), value, kind);
        Document asBson = check(AvroFormat.of(registry).toBson(), value, kind);

        if (kind != OwnId.Kind.OTHER) {
            assertThat(asAvro.withId(ID)).endsWith(avro("", after)).hasSize(5 + avro("", after).length);
            assertThat(asBson.withId(ID)).isEqualTo(bson("ObjectId(\"" + HEX + "\")"));
        }
    }

    @Test
    void aPlaceholderInAnAvroUuidBecomesAnObjectIdInBsonAndOtherwiseADeadLetter() {
        InMemorySchemaRegistry registry = avroWithId("{\"type\":\"string\",\"logicalType\":\"uuid\"}");
        byte[] value = avro("00 00000001", "48 nil");

        assertThat(Splices.splice(AvroFormat.of(registry).toBson().splicer(TARGET), value))
                .isEqualTo(bson("ObjectId(\"" + HEX + "\")"));
        Splices.assertRefused(AvroFormat.of(registry).splicer(TARGET), value, Reason.BAD_ID)
                .contains("placeholder", "string branch");
    }

    @Test
    void aProtobufPlaceholderOfAnotherLengthIsReplacedWithItsLength() {
        InMemorySchemaRegistry registry = new InMemorySchemaRegistry();
        registry.register(
                "in-value",
                RegistrySchema.of("PROTOBUF", "syntax = \"proto3\"; message M { string _id = 1; int32 n = 2; }"));
        byte[] value = Splices.bytes("00 00000001 00 0a24" + HexFormat.of().formatHex(NIL.getBytes(UTF_8)) + "1001");

        assertThat(Splices.splice(ProtobufFormat.of(registry).splicer(TARGET), value))
                .endsWith(Splices.bytes("00 0a18" + HexFormat.of().formatHex(HEX.getBytes(UTF_8)) + "1001"))
                .hasSize(34);
    }

    @Test
    void anEmptyStructInConnectsEnvelopeBecomesAStringInPayloadAndSchema() {
        String envelope = "{\"schema\":{\"type\":\"struct\",\"fields\":[%s]},\"payload\":{\"_id\":%s}}";
        byte[] value = envelope.formatted("{\"type\":\"struct\",\"fields\":[],\"field\":\"_id\"}", "{}")
                .getBytes(UTF_8);

        assertThat(Splices.splice(ConnectJsonFormat.of().splicer(TARGET), value))
                .asString()
                .isEqualTo(envelope.formatted(
                        "{\"type\":\"string\",\"optional\":false,\"field\":\"_id\"}", '"' + HEX + '"'));
    }

    @Test
    void whatJacksonLeavesOfAnObjectIdIsADeadLetterInEveryFormat() throws JsonProcessingException {
        String jacksons = new ObjectMapper().writeValueAsString(new org.bson.types.ObjectId(OTHER_HEX));
        InMemorySchemaRegistry registry = avroWithId("""
                {"type":"record","name":"Id","fields":[{"name":"date","type":"long"},{"name":"timestamp","type":"int"}]}""");
        registry.register(
                "in-value",
                RegistrySchema.of(
                        "PROTOBUF",
                        "syntax = \"proto3\"; message M { Id _id = 1; } message Id { int32 timestamp = 1; int64 date = 2; }"));

        for (String id : List.of(jacksons, "{\"Timestamp\":1,\"CreationTime\":\"1970-01-01T00:00:01Z\"}")) {
            assertOnlyATime(JsonFormat.extended(), ("{\"_id\":" + id + "}").getBytes(UTF_8));
            assertOnlyATime(
                    ConnectJsonFormat.of(), ("{\"schema\":null,\"payload\":{\"_id\":" + id + "}}").getBytes(UTF_8));
            assertOnlyATime(BsonFormat.of(), bson(id));
        }
        assertOnlyATime(AvroFormat.of(registry), avro("00 00000001", "02 02"));
        assertOnlyATime(AvroFormat.of(registry).toBson(), avro("00 00000001", "02 02"));
        assertOnlyATime(ProtobufFormat.of(registry), Splices.bytes("00 00000002 00 0a02 0801"));
    }

    @ParameterizedTest
    @CsvSource({
        "undefined, ABSENT",
        "null, ABSENT",
        "NULL, ABSENT",
        "(null), ABSENT",
        "<nil>, ABSENT",
        "None, ABSENT",
        "<NA>, ABSENT",
        "NaN, ABSENT",
        "[object Object],",
        "[object Promise],",
        "System.Byte[],",
        "System.Object,",
        "nullable, OTHER",
        "none, OTHER",
        "nan, OTHER",
        "[object 7], OTHER",
        "System.String, OTHER"
    })
    void whatAProgramPrintsByAccidentIsAPlaceholderOrADeadLetterInEveryFormat(String text, OwnId.Kind kind) {
        InMemorySchemaRegistry registry = avroWithId("\"string\"");
        registry.register(
                "in-value", RegistrySchema.of("PROTOBUF", "syntax = \"proto3\"; message M { string _id = 1; }"));
        registry.register("in-value", RegistrySchema.of("JSON", "{\"type\":\"object\"}"));
        String hex = HexFormat.of().formatHex(text.getBytes(UTF_8));
        String json = "{\"_id\":\"" + text + "\"}";
        byte[] avro = avro("00 00000001", "%02x".formatted(2 * text.length()) + hex);

        Map.of(
                        JsonFormat.extended(), json.getBytes(UTF_8),
                        ConnectJsonFormat.of(), ("{\"schema\":null,\"payload\":" + json + "}").getBytes(UTF_8),
                        BsonFormat.of(), bson('"' + text + '"'),
                        AvroFormat.of(registry), avro,
                        AvroFormat.of(registry).toBson(), avro,
                        ProtobufFormat.of(registry),
                                Splices.bytes("00 00000002 00 0a%02x".formatted(text.length()) + hex),
                        JsonSchemaFormat.of(registry), Framing.frame(3, json.getBytes(UTF_8)))
                .forEach((format, value) -> {
                    if (kind == null) {
                        Splices.assertRefused(format.splicer(TARGET), value, Reason.BAD_ID)
                                .contains("name of a type");
                    } else {
                        check(format, value, kind);
                    }
                });
    }

    private static void assertOnlyATime(DocumentFormat format, byte[] value) {
        Splices.assertRefused(format.splicer(TARGET), value, Reason.BAD_ID).contains("Jackson", "ToStringSerializer");
    }

    private static InMemorySchemaRegistry avroWithId(String type) {
        InMemorySchemaRegistry registry = new InMemorySchemaRegistry();
        registry.register("in-value", RegistrySchema.avro("""
                {"type":"record","name":"R","fields":[{"name":"a","type":"int"},{"name":"_id","type":%s},{"name":"z","type":"int"}]}""".formatted(type)));
        return registry;
    }

    private static byte[] avro(String prefix, String id) {
        String digits = id.replace("nil", HexFormat.of().formatHex(NIL.getBytes(UTF_8)))
                .replace("other-text", HexFormat.of().formatHex(OTHER_HEX.getBytes(UTF_8)))
                .replace("text", HexFormat.of().formatHex(HEX.getBytes(UTF_8)));
        return Splices.bytes(prefix + "02" + digits + "04");
    }
}
