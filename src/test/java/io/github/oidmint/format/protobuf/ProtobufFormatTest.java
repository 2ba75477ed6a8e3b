package io.github.oidmint.format.protobuf;

import static io.github.oidmint.format.Splices.HEX;
import static io.github.oidmint.format.Splices.ID;
import static io.github.oidmint.format.Splices.TARGET;
import static io.github.oidmint.format.Splices.assertRefused;
import static io.github.oidmint.format.Splices.bytes;
import static io.github.oidmint.format.Splices.splice;
import static io.github.oidmint.format.Splices.target;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import io.github.oidmint.SetupException;
import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Document;
import io.github.oidmint.format.OwnId;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.Splicer;
import io.github.oidmint.registry.InMemorySchemaRegistry;
import io.github.oidmint.registry.RegistrySchema;
import io.github.oidmint.registry.RegistrySchema.Reference;
import io.github.oidmint.registry.SchemaRegistry;
import io.github.oidmint.testing.GuidOnlyRegistry;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProtobufFormatTest {
    private static final String PROTO3 = "syntax = \"proto3\";\n";
    private static final String THREE =
            PROTO3 + "message A {\n}\nenum E { Z = 0; }\nmessage B {\n  message C {\n  }\n}\n";
    private static final String FIELD = "string _id = 2047 [json_name = \"_id\"];";
    private static final String DIGITS = ascii(HEX);
    private static final String NEW_ID = " fa7f 18" + DIGITS;

    /** The prefixes of the input's schema and of the first derived one. */
    private static final String IN = "00 00000001 ";

    private static final String OUT = "00 00000002 ";

    private final InMemorySchemaRegistry registry = new InMemorySchemaRegistry();

    private Splicer splicer(String schema) {
        registry.register("in-value", RegistrySchema.of("PROTOBUF", schema));
        return ProtobufFormat.of(registry).splicer(TARGET);
    }

    private List<String> derived() {
        return registry.versions("out-value").stream().map(RegistrySchema::text).toList();
    }

    private static String ascii(String text) {
        return HexFormat.of().formatHex(text.getBytes(US_ASCII));
    }

    private static String base64(FileDescriptorProto.Builder file) {
        return Base64.getEncoder().encodeToString(file.build().toByteArray());
    }

    private static Headers header(String hex) {
        return new RecordHeaders().add("__value_schema_id", bytes(hex));
    }

    @ParameterizedTest
    @CsvSource({"00, message A {, 2", "02 00, message A {, 2", "02 02, message B {, 2", "04 02 00, message C {, 4"})
    void theMessageThatTheIndexesNameGainsTheField(String indexes, String opening, int indent) {
        Splicer splicer = splicer(THREE);
        byte[] expected = bytes(OUT + indexes + "0801" + NEW_ID);

        assertThat(splice(splicer, bytes(IN + indexes + "0801"))).isEqualTo(expected);
        assertThat(splice(splicer, bytes("0801"), header(IN + indexes))).isEqualTo(expected);
        assertThat(derived()).containsExactly(THREE.replace(opening, opening + "\n" + " ".repeat(indent) + FIELD));
        assertThat(splicer.outdates("__value_schema_id")).isTrue();
    }

    @Test
    void readsIndexesBehindAGuidAndNamesTheSubjectAfterTheMessage() {
        List<String> subjects = new ArrayList<>();
        Splicer splicer = ProtobufFormat.of(new GuidOnlyRegistry() {
                    @Override
                    public Optional<RegistrySchema> findByGuid(UUID guid, String hint) {
                        return Optional.of(RegistrySchema.of("PROTOBUF", THREE + "package a.b;"));
                    }

                    @Override
                    public int register(String subject, RegistrySchema schema) {
                        subjects.add(subject);
                        return 2;
                    }

                    @Override
                    public String subjectFor(String topic, String recordName) {
                        return topic + "-" + recordName;
                    }
                })
                .splicer(TARGET);
        String prefix = "01" + "ab".repeat(16) + "04 02 00";

        assertThat(splice(splicer, bytes(prefix)))
                .isEqualTo(splice(splicer, new byte[0], header(prefix)))
                .isEqualTo(bytes(OUT + "04 02 00" + NEW_ID));
        assertThat(subjects).containsExactly("out-a.b.B.C");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            an empty message,          ''
            unknown fields,            a806 ffffffffffffffffff01 b106 0102030405060708 bd06 01020304 f8ffffff0f 00
            a group in a group,        0b 1001 1b 1c 0c
            the id's number in a group, 0b fa7f 01 61 0c
            a map and a oneof,         1a 05 0a0161 1001 1a 00 2001 2a00
            """)
    void keepsTheBytesAndAddsTheIdBehindThem(String name, String payload) {
        Splicer splicer = splicer("""
                message M {
                  option map_entry = false;
                  optional group G = 1 { optional int32 n = 2; }
                  map<string, int32> counts = 3;
                  oneof either { int32 a = 4; string b = 5; }
                }""");

        assertThat(splice(splicer, bytes(IN + "00" + payload))).isEqualTo(bytes(OUT + "00" + payload + NEW_ID));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            '',                            is cut short, 5
            04 02,                         is cut short, 7
            00 08,                         is cut short, 7
            00 0a 02 61,                   is cut short, 7
            00 09 01020304050607,          is cut short, 7
            00 0d 010203,                  is cut short, 7
            00 0b 0801,                    is cut short, 9
            00 0a ffffffff07 61,           is cut short, 7
            00 0a 8080808010,              is cut short, 7
            00 0a ffffffffffffffffff01,    is cut short, 7
            00 0001,                       field number, 6
            00 8880808010 01,              field number, 6
            00 08 ffffffffffffffffffff01,  ten bytes,    7
            00 0c,                         not open,     6
            00 0b 14,                      not open,     7
            00 0e,                         wire type,    6
            02 04,                         no message,   5
            02 01,                         no message,   5
            01,                            no message,   5
            04 00 00,                      no message,   5
            feffffff0f 02 00 00,           no message,   5
            """)
    void damagedBytesAreMalformedAndRegisterNothing(String rest, String fault, int position) {
        assertRefused(splicer(THREE), bytes(IN + rest), Reason.MALFORMED)
                .contains(fault, "at byte " + position + ".", "Protobuf serializer");
        assertThat(derived()).isEmpty();
    }

    @Test
    void aValueWithoutAPrefixIsSentToTheRightSerializer() {
        assertRefused(splicer(THREE), bytes("0801"), Reason.MALFORMED)
                .endsWith("prefix. Produce it with a Schema Registry Protobuf serializer.");
    }

    @Test
    void aHeaderWithoutIndexesIsMalformed() {
        assertThatExceptionOfType(BadRecordException.class)
                .isThrownBy(() -> splicer(THREE).check(bytes("00"), header(IN)))
                .withMessageContaining("cut short");
    }

    @Test
    void groupsNestAThousandLevelsDeep() {
        Splicer splicer = splicer(THREE);

        assertThat(splice(splicer, bytes(IN + "00" + "0b".repeat(999) + "0c".repeat(999))))
                .endsWith(bytes(NEW_ID));
        assertRefused(splicer, bytes(IN + "00" + "0b".repeat(1000) + "0c".repeat(1000)), Reason.TOO_DEEP);
    }

    @Test
    void registersOnlyForADocumentThatIsWritten() {
        Document document = splicer(THREE).check(bytes(IN + "00"), new RecordHeaders());
        assertThat(derived()).isEmpty();

        document.withId(ID);
        assertThat(derived()).hasSize(1);
    }

    /** In a payload, ID is a new id in digits, BIG the same in upper case, RAW its bytes and ZERO 24 zeros. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            optional string _id = 1;                    |                     | ABSENT      | 0a18 ID
            required string _id = 1;                    | 1001                | ABSENT      | 1001 0a18 ID
            optional string _id = 1;                    | 0a00                | ABSENT      | 0a00 0a18 ID
            optional string _id = 1;                    | 0a0161 0a00         | ABSENT      | 0a0161 0a00 0a18 ID
            optional string _id = 1;                    | 0801                | ABSENT      | 0801 0a18 ID
            optional string _id = 1;                    | 0a00 0a0161         | OTHER       |
            optional string _id = 1;                    | 0a18 ID 0a0161      | OTHER       |
            optional string _id = 1;                    | 0a18 ZERO 1001      | ABSENT | 0a18 ID 1001
            optional string _id = 1;                    | 0a0161 0a18 BIG 1001 | OBJECT_ID  | 0a0161 0a18 ID 1001
            optional bytes _id = 536870911;             |                     | ABSENT      | faffffff0f 0c RAW
            optional bytes _id = 1;                     | 0a0c RAW            | OBJECT_ID   | 0a0c RAW
            optional bytes _id = 1;                     | 0a0161              | OTHER       |
            optional int64 _id = 1;                     | 0807                | OTHER       |
            repeated string _id = 1;                    | 0a18 ID             | OTHER       |
            oneof k { string _id = 1; int32 n = 2; }    | 1801                | ABSENT      | 1801 0a18 ID
            oneof k { string _id = 1; int32 n = 2; }    | 1001 0a18 BIG       | OBJECT_ID   | 1001 0a18 ID
            optional string _id = 1; reserved 2 to max; |                     | ABSENT      | 0a18 ID
            """)
    void aDeclaredIdKeepsItsSchemaAndItsLastOccurrenceCounts(
            String fields, String payload, OwnId.Kind kind, String withId) {
        String schema = "message M { " + fields + " }";
        Document document = splicer(schema).check(value(payload), header(IN + "00"));

        assertThat(document.ownId()).isEqualTo(new OwnId(kind, kind == OwnId.Kind.OBJECT_ID ? ID : null));
        assertThat(document.withOwnId()).isEqualTo(value(IN + "00" + (payload == null ? "" : payload)));
        if (kind != OwnId.Kind.OTHER) {
            assertThat(document.withId(ID)).isEqualTo(value(IN + "00" + withId));
        }
        assertThat(derived()).containsExactly(schema);
    }

    private static byte[] value(String payload) {
        return bytes((payload == null ? "" : payload)
                .replace("ID", DIGITS)
                .replace("BIG", ascii(HEX.toUpperCase(Locale.ROOT)))
                .replace("RAW", HEX)
                .replace("ZERO", "30".repeat(24)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int64 _id = 1;                           | 1001                   | Make it one string
            repeated string _id = 1;                 | 1001                   | Make it one string
            oneof k { string _id = 1; int32 n = 2; } | 1001                   | out of the oneof
            oneof k { string _id = 1; int32 n = 2; } | 0a18 ID 1001           | out of the oneof
            int32 n = 1;                             | f87f 01                | --id-number
            int32 n = 1;                             | fa7f 01 ff fa7f 18 ID  | --id-number
            """)
    void anIdThatWouldNotFitOrWouldHideAFieldIsABadId(String fields, String payload, String cure) {
        Splicer splicer = splicer(PROTO3 + "message M { " + fields + " }");

        assertRefused(splicer, value(IN + "00" + payload), Reason.BAD_ID).contains(cure);
        assertRefused(splicer, value(IN + "00" + payload + "08"), Reason.MALFORMED);
        assertThat(derived()).isEmpty();
    }

    @Test
    void anIdThatAnOldReaderPassedOnAsAnUnknownFieldIsTheDocumentsOwn() {
        Document document = splicer(THREE).check(bytes(IN + "00" + NEW_ID + "0801"), new RecordHeaders());

        assertThat(document.ownId().id()).isEqualTo(ID);
        assertThat(document.withOwnId()).isEqualTo(bytes(OUT + "00" + NEW_ID + "0801"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "optional int32 n = 2047;",
                "oneof k { int32 n = 0x7ff; }",
                "optional group G = 2047 {}",
                "reserved 1, 2047;",
                "reserved 2047 to 2050;",
                "reserved 2000 to 2047;",
                "extensions 100 to max;"
            })
    void aTakenNumberStopsTheApplicationUnlessAnotherIsChosen(String fields) {
        Splicer splicer = splicer("package p; message M { " + fields + " } message Free { reserved 2046, 2048; }");

        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> splice(splicer, bytes(IN + "00")))
                .withMessageContainingAll("p.M", "2047", "--id-number");
        assertRefused(splicer, bytes(IN + "00 08"), Reason.MALFORMED);
        assertThat(splice(splicer, bytes(IN + "02 02"))).isEqualTo(bytes(OUT + "02 02" + NEW_ID));
        assertThat(splice(ProtobufFormat.of(registry).withIdNumber(15).splicer(target("oid")), bytes(IN + "00")))
                .isEqualTo(bytes("00 00000003 00 7a 18" + DIGITS));
        assertThat(derived().get(1)).contains("M {\n  optional string oid = 15 [json_name = \"oid\"];\n");
    }

    @Test
    void aDescriptorsRangesEndBeforeTheirEnd() {
        var file = FileDescriptorProto.newBuilder();
        file.addMessageTypeBuilder()
                .setName("A")
                .addReservedRangeBuilder()
                .setStart(1)
                .setEnd(2047);
        file.addMessageTypeBuilder()
                .setName("B")
                .addReservedRangeBuilder()
                .setStart(1)
                .setEnd(2048);
        file.addMessageTypeBuilder()
                .setName("C")
                .addExtensionRangeBuilder()
                .setStart(2047)
                .setEnd(2048);
        Splicer splicer = splicer(base64(file));

        assertThat(splice(splicer, bytes(IN + "00"))).endsWith(bytes(NEW_ID));
        for (String indexes : List.of("02 02", "02 04")) {
            assertThatExceptionOfType(SetupException.class).isThrownBy(() -> splice(splicer, bytes(IN + indexes)));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "reserved '_id';",
                "message _id {}",
                "enum E { _id = 0; }",
                "oneof _id { int32 n = 1; }",
                "string id = 1 [json_name = '_id'];",
                "int32 Id = 1;"
            })
    void aNameThatProtocWouldRefuseIsUnsupported(String fields) {
        assertRefused(splicer(PROTO3 + "message M { " + fields + " }"), bytes(IN + "00"), Reason.UNSUPPORTED_SCHEMA)
                .contains("message M", "--id-field");
    }

    /** Registries hold these texts, and another spelling would add a version to every output subject. */
    @Test
    void theDerivedTextNeverChanges() {
        String schema = """
                \uFEFF// message M { is below, é😀
                import "other.proto";
                option java_package = "message M {\\n\\"}";
                /* message M { */ message /* { */ M // {
                {%s /* } */ optional Other other = 1; /* ' */ optional string id = 2 [default = '//'];\r
                }""";
        List<Reference> references = List.of(new Reference("other.proto", "other", 1));
        registry.register(
                "in-value",
                RegistrySchema.of("PROTOBUF", schema.formatted(""))
                        .withReferences(references)
                        .withMetadata("{\"properties\":{\"owner\":\"blog\"}}"));
        registry.register("other", RegistrySchema.of("PROTOBUF", "message Other {}"));

        splice(ProtobufFormat.of(registry).splicer(TARGET), bytes(IN + "00"));

        assertThat(registry.versions("out-value"))
                .containsExactly(RegistrySchema.of(
                                "PROTOBUF", schema.formatted("\n  optional string _id = 2047 [json_name = \"_id\"];\n"))
                        .withReferences(references)
                        .withMetadata("{\"properties\":{\"owner\":\"blog\"}}"));
    }

    /** Of {@code message M { optional string id = 1; }} in proto3, whose oneof protoc calls {@code _id}. */
    @Test
    void theDerivedDescriptorNeverChanges() {
        String id = "1213 0a026964 1801 2001 2809 4800 52026964 880101";
        String input = "0a016d 221f 0a014d" + id + "4205 0a035f6964 620670726f746f33";
        String added = "1211 0a035f6964 18ff0f 2001 2809 52035f6964";
        String expected = "0a016d 2233 0a014d" + id + added + "4206 0a04585f6964 620670726f746f33";

        splice(splicer(Base64.getEncoder().encodeToString(bytes(input))), bytes(IN + "00"));

        assertThat(derived()).containsExactly(Base64.getEncoder().encodeToString(bytes(expected)));
    }

    @Test
    void aMissingReferenceIsAnUnknownSchema() {
        registry.register(
                "in-value",
                RegistrySchema.of("PROTOBUF", THREE).withReferences(List.of(new Reference("a.proto", "gone", 1))));

        assertRefused(ProtobufFormat.of(registry).splicer(TARGET), bytes(IN + "00"), Reason.UNKNOWN_SCHEMA)
                .contains("gone");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            import public "other.proto";                       | defines no message
            message M {                                        | cannot be read
            message M { /* }                                   | cannot be read
            edition = "2023"; message M {}                     | proto2 or proto3
            message M { optional double d = 1 [default = 1e+10]; } | Base64 descriptor
            option (o) = { a: message M {} }; message M {}     | looks like a message
            message M { option map_entry = true; }             | map's entry
            AAAA                                               | no file descriptor
            A                                                  | no file descriptor
            """)
    void aSchemaThatCannotBeUsedSaysWhy(String schema, String cause) {
        assertRefused(splicer(schema), bytes(IN + "00"), Reason.UNSUPPORTED_SCHEMA)
                .contains(cause);
    }

    @Test
    void schemasAtTheLimitsPassAndThosePastThemAreRefused() {
        assertPasses("message M {".repeat(100) + "}".repeat(100));
        assertPasses(messages(10_000));
        assertPasses("//\n".repeat(349_520) + "message M {}    ");
        assertPasses("option o = '" + "\\'".repeat(500_000) + "'; message M {}");
        assertPasses(nestedDescriptor(100));

        assertPast("message M {".repeat(101) + "}".repeat(101), "100 levels");
        assertPast("option o = " + "[".repeat(500_000), "100 levels");
        assertPast("message M { " + "map<".repeat(200_000), "100 levels");
        assertPast("message M { optional int32 n = 1 [(default)" + ".a".repeat(100_000) + " = 1]; }", "too deeply");
        assertPast(messages(10_001), "10000 blocks");
        assertPast("//\n".repeat(349_520) + "message M {}     ", "1048576 characters");
        assertPast(nestedDescriptor(101), "100 levels");
    }

    private static String messages(int count) {
        return IntStream.range(0, count).mapToObj("message M%s {}"::formatted).collect(Collectors.joining());
    }

    private static String nestedDescriptor(int levels) {
        DescriptorProto message = DescriptorProto.newBuilder().setName("M").build();
        for (int level = 1; level < levels; level++) {
            message = DescriptorProto.newBuilder()
                    .setName("M")
                    .addNestedType(message)
                    .build();
        }
        return base64(FileDescriptorProto.newBuilder().addMessageType(message));
    }

    private static void assertPasses(String schema) {
        assertThat(splice(new ProtobufFormatTest().splicer(schema), bytes(IN + "00")))
                .endsWith(bytes(NEW_ID));
    }

    private static void assertPast(String schema, String limit) {
        assertRefused(new ProtobufFormatTest().splicer(schema), bytes(IN + "00"), Reason.UNSUPPORTED_SCHEMA)
                .contains(limit);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 19_000, 19_999, 1 << 29})
    void refusesANumberThatProtobufForbids(int number) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ProtobufFormat.of(registry).withIdNumber(number))
                .withMessageEndingWith("but was " + number + ".");
    }

    @Test
    void refusesANameThatProtobufForbids() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ProtobufFormat.of(registry).splicer(target("a = 1; string b")))
                .withMessageContaining("A-Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"protobuf-java", "wire-schema-jvm"})
    void namesTheDependencyThatALibraryUserLacks(String artifact) throws Exception {
        List<URL> others = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!new File(entry).getName().startsWith(artifact)) {
                others.add(new File(entry).toURI().toURL());
            }
        }
        try (var loader = new URLClassLoader(others.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            var of = loader.loadClass(ProtobufFormat.class.getName())
                    .getMethod("of", loader.loadClass(SchemaRegistry.class.getName()));
            Object ownRegistry = loader.loadClass(InMemorySchemaRegistry.class.getName())
                    .getConstructor()
                    .newInstance();

            assertThatExceptionOfType(ReflectiveOperationException.class)
                    .isThrownBy(() -> of.invoke(null, ownRegistry))
                    .havingCause()
                    .withMessageContainingAll(":" + artifact, "Add it to your dependencies");
        }
    }
}
