package io.github.oidmint.format.key;

import static io.github.oidmint.format.Splices.bytes;
import static io.github.oidmint.format.Splices.concat;
import static io.github.oidmint.format.key.Keys.assertRefused;
import static io.github.oidmint.format.key.Keys.bytesOf;
import static io.github.oidmint.format.key.Keys.none;
import static io.github.oidmint.format.key.Keys.schemaHeader;
import static io.github.oidmint.format.key.Keys.textOf;
import static io.github.oidmint.format.key.Keys.utf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.Splices;
import io.github.oidmint.format.confluent.Framing;
import io.github.oidmint.registry.InMemorySchemaRegistry;
import io.github.oidmint.registry.RegistrySchema;
import io.github.oidmint.registry.RegistryUnavailableException;
import io.github.oidmint.testing.GuidOnlyRegistry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Key maps and hash ids depend on the values here, so an expected value never changes. */
class RegistryKeysTest {
    private static final String PROTO = """
            syntax = "proto3"; package shop; message A { int32 id = 1; } message B { message C { int64 id = 1; } }""";

    private final InMemorySchemaRegistry registry = new InMemorySchemaRegistry();
    private final KeyReader reader = KeyFormat.registry(registry).reader("in");
    private final KeyReader withNames =
            KeyFormat.registryWithTypeNames(registry).reader("in");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "int"                                                 | 0d                     | -7
            "long"                                                | ffffffffffffffffff01   | -9223372036854775808
            "boolean"                                             | 01                     | true
            "string"                                              | 0a c3a9 22 0a 01       | "é\\"\\n\\u0001"
            "bytes"                                               | fbff                   | "+/8="
            "float"                                               | 0000c03f               | 1.5
            "float"                                               | cdcccc3d               | 0.10000000149011612
            ["null","bytes"]                                      | 02 04 fbff             | "+/8="
            ["null","int"]                                        | 02 0e                  | 7
            {"type":"fixed","name":"F","size":1}                  | 00                     | "AA=="
            {"type":"enum","name":"E","symbols":["A","B"]}        | 02                     | "B"
            {"type":"int","logicalType":"date"}                   | 0e                     | 7
            {"type":"array","items":["null","int"]}               | 02 00 01 04 020e 00    | [null,7]
            {"type":"array","items":"int"}                        | 00                     | []
            {"type":"map","values":"int"}                         | 04 0262 04 0261 02 00  | {"a":1,"b":2}
            """)
    void anAvroDatumsValueIsCanonicalJson(String schema, String datum, String value) {
        assertThat(textOf(reader, avro(schema, datum))).isEqualTo(value);
    }

    @Test
    void aUnionOfRecordsThatLookAlikeNeedsTypeNames() {
        String union =
                "[{'type':'record','name':'User','fields':[{'name':'id','type':'int'}]},{'type':'record','name':'Order','fields':[{'name':'%s','type':'int'}]}]"
                        .replace('\'', '"');
        byte[] alike = avro(union.formatted("id"), "02 0e");

        assertThatThrownBy(() -> textOf(reader, alike)).hasMessageContaining("RecordNameStrategy");
        assertThat(textOf(withNames, alike)).isEqualTo("Order\0{\"id\":7}");
        assertThat(textOf(reader, avro(union.formatted("no"), "02 0e"))).isEqualTo("{\"no\":7}");
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0",
        "-0.0, 0",
        "100, 100",
        "-0.1, -0.1",
        "1e20, 100000000000000000000",
        "1e21, 1e+21",
        "1e-6, 0.000001",
        "1.5e-7, 1.5e-7",
        "2e23, 2e+23",
        "1e23, 1e+23",
        "4.9e-324, 5e-324",
        "9.9e-324, 1e-323",
        "1.5e-323, 1.5e-323",
        "1.7976931348623157e308, 1.7976931348623157e+308",
        "0.30000000000000004, 0.30000000000000004"
    })
    void aDoubleIsSpelledAsInEcmaScript(double number, String value) {
        byte[] datum = ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putDouble(number)
                .array();

        assertThat(textOf(reader, framed("AVRO", "\"double\"", datum))).isEqualTo(value);
    }

    @Test
    void aRowHasOneValueInEverySchemaAndTheSameAsInJson() {
        List<byte[]> keys = List.of(
                avro(record("Key", "\"int\",\"default\":0"), "0e"),
                avro(record("Key", "\"int\""), "0e"),
                avro(record("Renamed", "\"long\""), "0e"),
                avro(record("Key", "[\"null\",\"long\"]"), "02 0e"),
                framed("JSON", "{}", utf8("{ \"id\": 7 }")));

        assertThat(keys).doesNotHaveDuplicates();
        assertThat(keys).extracting(key -> textOf(reader, key)).containsOnly("{\"id\":7}");
        assertThat(keys).extracting(reader::valueOfGiven).containsOnly(utf8("{\"id\":7}"));
        assertThat(reader.valueOfGiven(utf8("{ \"id\": 7 }"))).isEqualTo(utf8("{\"id\":7}"));
    }

    @Test
    void aRecordsFieldsAreSortedAndItsReferencesFollowed() {
        registry.register("part", RegistrySchema.avro(record("Part", "\"int\"")));
        int id = registry.register(
                "in-key", RegistrySchema.avro("""
                {"type":"record","name":"Key","fields":[{"name":"b","type":"shop.Part"},{"name":"a","type":"null"}]}""", new RegistrySchema.Reference("shop.Part", "part", 1)));

        assertThat(textOf(reader, Framing.frame(id, bytes("0e")))).isEqualTo("{\"a\":null,\"b\":{\"id\":7}}");
    }

    @Test
    void aJsonSchemaDatumOfAnyTypeIsMadeCanonicalAndIsNeverAnEnvelope() {
        assertThat(textOf(reader, framed("JSON", "{}", utf8(" \"\\u0061\"\n")))).isEqualTo("\"a\"");
        assertThat(textOf(reader, framed("JSON", "{}", utf8("7")))).isEqualTo("7");
        assertThat(textOf(reader, framed("JSON", "{}", utf8("{\"schema\":null,\"payload\":7}"))))
                .isEqualTo("{\"payload\":7,\"schema\":null}");
    }

    @Test
    void aProtobufKeysValueIsItsMessageWithoutTheIndexes() {
        assertThat(bytesOf(reader, protobuf("00 0807"))).isEqualTo(bytes("0807"));
        assertThat(bytesOf(reader, protobuf("04 02 00 0807"))).isEqualTo(bytes("0807"));
        assertThat(bytesOf(reader, protobuf("00")))
                .as("the id 0, which proto3 leaves out")
                .isEmpty();
    }

    @Test
    void underARecordNameStrategyTheTypesNameComesFirst() {
        assertThat(textOf(withNames, avro(record("Order", "\"int\""), "0e"))).isEqualTo("shop.Order\0{\"id\":7}");
        assertThat(textOf(withNames, avro("[\"null\"," + record("User", "\"long\"") + "]", "02 0e")))
                .isEqualTo("shop.User\0{\"id\":7}");
        assertThat(textOf(withNames, avro("\"int\"", "0e"))).isEqualTo("7");
        assertThat(textOf(withNames, framed("JSON", "{\"title\":\"shop.Order\"}", utf8("{\"id\": 7}"))))
                .isEqualTo("shop.Order\0{\"id\":7}");
        assertThat(bytesOf(withNames, protobuf("00 0807"))).isEqualTo(concat(utf8("shop.A\0"), bytes("0807")));
        assertThat(bytesOf(withNames, protobuf("04 02 00 0807"))).isEqualTo(concat(utf8("shop.B.C\0"), bytes("0807")));
        assertRefused(withNames, protobuf("02 04 0807"), Reason.MALFORMED);
    }

    @Test
    void theSchemasIdMayBeInAHeader() {
        assertThat(reader.valueOf(bytes("0e"), schemaHeader(avro(record("Key", "\"int\""), ""))))
                .isEqualTo(utf8("{\"id\":7}"));
        assertThat(reader.valueOf(utf8("{\"id\": 7}"), schemaHeader(framed("JSON", "{}", new byte[0]))))
                .isEqualTo(utf8("{\"id\":7}"));
        assertThat(withNames.valueOf(bytes("0807"), schemaHeader(protobuf("04 02 00"))))
                .isEqualTo(concat(utf8("shop.B.C\0"), bytes("0807")));
        assertThat(reader.valueOf(avro("\"int\"", "0e"), schemaHeader(null))).isEqualTo(utf8("7"));
    }

    @Test
    void aSchemaMayBeNamedByItsGuidAndAnOutageIsNoDeadLetter() {
        byte[] prefix = bytes("01" + "ab".repeat(16));
        GuidRegistry guids = new GuidRegistry();
        KeyReader byGuid = KeyFormat.registry(guids).reader("in");

        assertThatThrownBy(() -> byGuid.valueOf(concat(prefix, bytes("0e")), none()))
                .isInstanceOf(RegistryUnavailableException.class);
        assertThat(textOf(byGuid, concat(prefix, bytes("0e")))).isEqualTo("7");
        assertThat(byGuid.valueOf(bytes("0e"), schemaHeader(prefix))).isEqualTo(utf8("7"));
        assertThat(guids.hints)
                .as("one request for each try, and none once it is cached")
                .containsExactly("in-key", "in-key");
    }

    @Test
    void aMissingKeyAndANullDatumAreNoKey() {
        assertRefused(reader, null, Reason.NO_KEY);
        assertRefused(reader, new byte[0], Reason.NO_KEY);
        assertRefused(reader, avro("\"null\"", ""), Reason.NO_KEY);
        assertRefused(reader, avro("[\"int\",\"null\"]", "02"), Reason.NO_KEY);
        assertRefused(reader, framed("JSON", "{}", utf8(" null")), Reason.NO_KEY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            AVRO     | "int"                          | 80
            AVRO     | "int"                          | 0e 00
            AVRO     | "boolean"                      | 02
            AVRO     | "string"                       | 02 e9
            AVRO     | "string"                       | feffffff0f
            AVRO     | "float"                        | 0000c07f
            AVRO     | ["null","int"]                 | 04
            AVRO     | {"type":"map","values":"int"}  | 04 0261 02 0261 04 00
            JSON     | {}                             | 7b
            JSON     | {}                             | ``
            PROTOBUF | message A {}                   | 00 0a05 61
            PROTOBUF | message A {}                   | 01
            PROTOBUF | message A {}                   | ``
            """)
    void aDatumThatHasNoValueIsMalformed(String type, String schema, String datum) {
        assertRefused(reader, framed(type, schema, bytes(datum)), Reason.MALFORMED);
    }

    @Test
    void aKeyNeedsASchemaThatCanBeUsed() {
        assertRefused(reader, utf8("post-7"), Reason.MALFORMED).contains("__key_schema_id");
        assertRefused(reader, bytes("00 00000063 0e"), Reason.UNKNOWN_SCHEMA).contains("id 99");
        assertRefused(reader, avro("{\"type\":\"nothing\"}", "0e"), Reason.UNSUPPORTED_SCHEMA);
        assertRefused(reader, framed("XML", "<a/>", bytes("0e")), Reason.UNSUPPORTED_SCHEMA);
        assertRefused(withNames, framed("JSON", "{\"title\":\"a\\u0000\"}", utf8("7")), Reason.UNSUPPORTED_SCHEMA);
    }

    @Test
    void theLimitOfSizeAlsoHoldsForWhatAShortDatumExpandsTo() {
        String nulls = "{\"type\":\"array\",\"items\":\"null\"}";

        assertThat(bytesOf(reader, avro(nulls, "e6cc01 00"))).as("13,107 nulls").hasSize(65_536);
        assertRefused(reader, avro(nulls, "e8cc01 00"), Reason.TOO_LARGE);
        assertRefused(reader, framed("AVRO", "\"bytes\"", new byte[65_536]), Reason.TOO_LARGE);
    }

    @Test
    void aKeyMayBeAsDeepAsADocument() {
        String list = record("Link", "[\"null\",\"Link\"]");

        assertThat(textOf(reader, avro(list, "02".repeat(999) + "00")))
                .isEqualTo("{\"id\":".repeat(1000) + "null" + "}".repeat(1000));
        assertRefused(reader, avro(list, "02".repeat(1000) + "00"), Reason.TOO_DEEP);
        assertRefused(reader, framed("JSON", "{}", utf8("[".repeat(1001) + "]".repeat(1001))), Reason.TOO_DEEP);
        assertRefused(reader, protobuf("00" + "0b".repeat(1001) + "0c".repeat(1001)), Reason.TOO_DEEP);
    }

    @Test
    void damageMakesADeadLetterOrAnotherKeyAndNeverStopsTheRoute() {
        List<byte[]> keys = List.of(
                avro(record("Key", """
                        {"type":"map","values":{"type":"array","items":["null","string","double","bytes","Key"]}}"""), "02 0261 0a 00 020262 04000000000000f83f 0602ff 0800 00 00"),
                framed("JSON", "{\"title\":\"T\"}", utf8("{\"b\":[1,\"\\u00e9\"],\"a\":{}}")),
                protobuf("04 02 00 0807 120161 1b1c"));
        Random random = new Random(22);
        for (byte[] key : keys) {
            assertThat(bytesOf(withNames, key)).isNotEmpty();
            int refused = 0;
            for (int round = 0; round < 5000; round++) {
                try {
                    withNames.valueOf(Splices.damage(key, random), none());
                } catch (BadRecordException e) {
                    assertThat(e).hasMessageContaining("key");
                    refused++;
                }
            }
            assertThat(refused).isBetween(1000, 4999);
        }
    }

    private static String record(String name, String idType) {
        return "{\"type\":\"record\",\"name\":\"shop.%s\",\"fields\":[{\"name\":\"id\",\"type\":%s}]}"
                .formatted(name, idType);
    }

    private byte[] avro(String schema, String datum) {
        return framed("AVRO", schema, bytes(datum));
    }

    private byte[] protobuf(String indexesAndMessage) {
        return framed("PROTOBUF", PROTO, bytes(indexesAndMessage));
    }

    private byte[] framed(String type, String schema, byte[] datum) {
        return Framing.frame(registry.register("in-key", RegistrySchema.of(type, schema)), datum);
    }

    /** Is down for the first request, and then has {@code "int"} under every GUID. */
    private static final class GuidRegistry extends GuidOnlyRegistry {
        final List<String> hints = new ArrayList<>();

        @Override
        public Optional<RegistrySchema> findByGuid(UUID guid, String subjectHint) {
            hints.add(subjectHint);
            if (hints.size() == 1) {
                throw new RegistryUnavailableException("The registry is down.", new IOException());
            }
            return Optional.of(RegistrySchema.avro("\"int\""));
        }

        @Override
        public int register(String subject, RegistrySchema schema) {
            throw new AssertionError("Reading a key registers nothing.");
        }
    }
}
