package io.github.oidmint.streams.setup;

import static io.github.oidmint.format.Splices.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.oidmint.SetupException;
import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.confluent.Framing;
import io.github.oidmint.format.debezium.DebeziumFormat;
import io.github.oidmint.format.debezium.Events;
import io.github.oidmint.format.json.JsonFormat;
import io.github.oidmint.format.key.ImportedKeys;
import io.github.oidmint.format.key.KeyFormat;
import io.github.oidmint.format.key.KeyReader;
import io.github.oidmint.registry.InMemorySchemaRegistry;
import io.github.oidmint.registry.RegistrySchema;
import io.github.oidmint.streams.Oidmint;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The first key fixes the keys' shape. Route records store the shapes here, so an expected one never changes. */
class KeyShapesTest {
    private static final byte[] FRAMED = bytes("00 00000001 0e");

    private final InMemorySchemaRegistry registry = new InMemorySchemaRegistry();
    private final AtomicReference<RouteRecord> stored = new AtomicReference<>();
    private KeyReader keys;

    private static Oidmint route() {
        return Oidmint.of(JsonFormat.extended())
                .inputTopic("in")
                .outputTopic("out")
                .hashIds();
    }

    private Oidmint table() {
        return Oidmint.of(DebeziumFormat.of(registry))
                .inputTopic("in")
                .outputTopic("out")
                .hashIds();
    }

    private KeyReader start(Oidmint builder) {
        RouteConfig route = builder.routeConfig();
        stored.set(RouteRecord.of(route, Optional.ofNullable(stored.get())));
        keys = new KeyFormatDecision(route, stored.get(), true, stored::updateAndGet);
        return keys;
    }

    private void startWithRegistry() {
        start(route().keyFormat(KeyFormat.registry(registry)));
    }

    /** Asserts that all pass, and are so many documents. */
    private void assertDocuments(int count, byte[]... all) {
        assertThat(Stream.of(all)
                        .map(key -> HexFormat.of().formatHex(keys.valueOf(key, new RecordHeaders())))
                        .distinct())
                .hasSize(count);
    }

    private void assertConflict(byte[] key, String cause) {
        assertThatThrownBy(() -> keys.valueOf(key, new RecordHeaders()))
                .hasMessageContainingAll(cause, "Produce keys as before", "--accept-mixed-keys", "other documents")
                .isInstanceOfSatisfying(
                        BadRecordException.class, e -> assertThat(e.reason()).isEqualTo(Reason.WRONG_FORMAT));
    }

    private void assertShape(String shape) {
        assertThat(stored.get().keyShape()).isEqualTo(shape);
    }

    @Test
    void aFramedKeyAfterTextIsADeadLetterAlsoAfterARestart() {
        start(route());
        assertDocuments(1, json("post-7"));
        assertShape("bare text");
        assertConflict(FRAMED, "registry's framing");

        start(route());
        assertConflict(bytes("00 000186a1 0e"), "registry's framing");
        var header = new RecordHeaders().add("__key_schema_id", bytes("01" + "ab".repeat(16)));
        assertThatThrownBy(() -> keys.valueOf(bytes("0e"), header)).hasMessageContaining("registry's framing");
        assertThat(keys.valueOf(json("{'a': 1}"), header)).isEqualTo(json("{'a':1}"));
    }

    @Test
    void keysWithoutASchemaAllPassAndStayDistinct() {
        start(route());
        assertDocuments(
                9,
                json("{'a':1}"),
                json("{'a':1,'b':2}"),
                json("{'schema':null,'payload':{'c':1}}"),
                json("{'schema':'a','payload':7}"),
                json("7"),
                json("07"),
                bytes("007e3a52 6c1d 4f0e 9a44 2d5c8e1f7a01"),
                bytes("00000000 011d 4f0e 9a44 2d5c8e1f7a01"),
                bytes("00000000 00000007"));
        assertShape("text");
    }

    @Test
    void aTopicOfBinaryKeysMayHaveAnyThatLookFramed() {
        start(route());
        assertDocuments(3, bytes("ff00 0000 0000"), FRAMED, json("text"));
        assertShape("binary");
    }

    @Test
    void aPlainKeyAfterFramedOnesIsADeadLetter() {
        startWithRegistry();
        assertDocuments(1, avro("0e", "a:'int'"));
        assertThatThrownBy(() -> keys.valueOf(json("{'a':7}"), new RecordHeaders()))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining("does not name its schema");
    }

    @Test
    void anEnvelopeKeepsItsFieldsEvenIfPlainKeysCameFirst() {
        start(route());
        assertDocuments(1, json("{'a':7,'b':7}"), envelope("int32", "a", "b"), envelope("int64", "b", "a"));
        assertShape("fields a,b");
        assertConflict(envelope("int32", "a", "b", "c"), "'fields a,b,c'");
        assertConflict(envelope("int32", "a"), "'fields a,b'");
        assertConflict(json("{'schema':{'type':'int32'},'payload':7}"), "'no fields'");
        assertConflict(FRAMED, "registry's framing");
        assertDocuments(1, json("{'c':7}"));
    }

    @Test
    void avroAndJsonSchemaKeysKeepTheirFields() {
        startWithRegistry();
        assertDocuments(
                1,
                avro("0e 02", "a:'int'", "b:'int'"),
                avro("02 02 0e", "b:'long','default':0", "a:['null','long']"),
                framed(
                        "JSON",
                        "{'$ref':'#/$defs/K','$defs':{'K':{'properties':{'b':{},'a':{}}}}}",
                        json("{'b':1,'a':7}")));
        assertShape("fields a,b");
        String wider = "{'properties':{'a':{},'b':{},'c':{}}}";
        assertDocuments(1, framed("JSON", wider, json("{'a':7,'b':1}")));
        assertConflict(framed("JSON", wider, json("{'a':7,'b':1,'c':null}")), "'fields a,b,c'");
        assertConflict(avro("0e 02 00", "a:'int'", "b:'int'", "c:['null','int']"), "'fields a,b,c'");
        assertConflict(avro("0e", "a:'int'"), "'fields a'");
        assertConflict(framed("JSON", "{'properties':{'a':{}}}", json("{'a':7}")), "'fields a'");
        assertConflict(protobuf("int32 a = 1; int32 b = 2;", "0807 1001"), "'field numbers 1,2'");
    }

    @Test
    void nestedFieldsCount() {
        String inner = "a:['null',{'type':'record','name':'In','fields':[{'name':'%s','type':'int'}]}]";
        startWithRegistry();
        assertDocuments(1, avro("02 0e", inner.formatted("x")));
        assertShape("fields a,a.x");
        assertConflict(avro("02 0e", inner.formatted("y")), "'fields a,a.y'");
    }

    @Test
    void aRecursiveSchemaHasAShortShape() {
        startWithRegistry();
        assertDocuments(1, avro("02 00 00 00", "l:['null','K']", "r:['null','K']"));
        assertThat(stored.get().keyShape())
                .startsWith("fields with the digest ")
                .hasSizeLessThan(100);
    }

    @Test
    void aUnionMayGainTypes() {
        String type = "{'type':'record','name':'%1$s','fields':[{'name':'%1$s','type':'int'}]}";
        String two = type.formatted("a") + "," + type.formatted("b");
        startWithRegistry();
        assertDocuments(
                2,
                framed("AVRO", "[" + two + "]", bytes("00 0e")),
                framed("AVRO", "[" + two + "," + type.formatted("c") + "]", bytes("04 0e")));
    }

    @Test
    void aProtobufKeyConflictsOnlyIfItsBytesCanDiffer() {
        startWithRegistry();
        assertDocuments(
                1,
                protobuf("int32 a = 1; int32 b = 2;", "0807"),
                protobuf("int64 renamed = 1; oneof o { int32 b = 2; }", "0807"),
                protobuf("int32 a = 1; int32 b = 2; int32 unset = 3;", "0807"));
        assertDocuments(1, protobuf("int32 a = 1; int32 b = 2;", "0807 1001"));
        assertShape("field numbers 1,2");
        assertConflict(protobuf("int32 a = 1; int32 b = 2; int32 c = 3;", "0807 1801"), "'field numbers 1,2,3'");
        assertConflict(protobuf("int32 a = 1;", "0807"), "'field numbers 1'");
        assertConflict(protobuf("string a = 1; int32 b = 2;", "0a0137"), "'field numbers 1:text,2'");
    }

    @Test
    void typeNamesAndBytesHaveNoShape() {
        for (KeyFormat format : List.of(KeyFormat.registryWithTypeNames(registry), KeyFormat.bytes())) {
            start(route().keyFormat(format));
            assertDocuments(2, avro("0e", "a:'int'"), avro("0e", "b:'int'"));
            assertShape("");
        }
    }

    @Test
    void aTablesKeyMayRenameAndWidenItsColumns() {
        start(table());
        assertDocuments(
                1, envelope("int32", "id"), envelope("int64", "renamed"), json("{'id':7}"), avro("0e", "id:'int'"));
        assertShape("columns id");
        assertConflict(envelope("int32", "id", "tenant"), "'columns id,tenant'");
        assertConflict(json("{'id':7,'tenant':7}"), "'columns id,tenant'");
        assertConflict(json("{'id':'7'}"), "'columns id:text'");
    }

    @Test
    void aTablesKeyMayNotReorderItsColumns() {
        start(table());
        assertDocuments(1, envelope("int32", "order", "line"), envelope("int32", "order", "number"));
        assertConflict(envelope("int32", "line", "order"), "'columns line,order'");
        assertConflict(envelope("int32", "line", "part"), "'columns line,part'");
    }

    @Test
    void aRouteStopsIfAnotherColumnBecomesTheKeyButNotIfItIsRenamed() {
        String bare = "{'op':'u','after':{%s}}";
        String typed =
                "{'schema':{'type':'struct','fields':[{'field':'after','type':'struct','fields':[{'field':'id','type':'int32'},{'field':'number','type':'int32'}]}]},'payload':{'op':'d','after':null}}";
        start(table());
        keys.valueOf(json("{'id':7}"), json(bare.formatted("'id':7,'number':1")), new RecordHeaders());

        for (String event : List.of(
                bare.formatted("'id':1,'number':7"), "{'op':'d','before':{'id':1,'number':7},'after':null}", typed)) {
            assertThatThrownBy(() -> keys.valueOf(json("{'number':7}"), json(event), new RecordHeaders()))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContainingAll("had the columns id", "has the columns number", "--accept-mixed-keys");
        }
        for (String event : List.of("no JSON", bare.formatted("'renamed':7,'number':1"))) {
            assertThat(keys.valueOf(json("{'renamed':7}"), json(event), new RecordHeaders()))
                    .isEqualTo(json("[7]"));
        }
        keys.valueOf(json("{'id':7}"), json(bare.formatted("'id':7,'number':1")), new RecordHeaders());
        assertShape("columns renamed");
        assertThatThrownBy(() ->
                        keys.valueOf(json("{'id':7}"), json(bare.formatted("'id':7,'renamed':1")), new RecordHeaders()))
                .hasMessageContaining("has the columns id");

        start(table());
        assertThatThrownBy(() -> keys.valueOf(
                        json("{'number':7}"), json(bare.formatted("'renamed':1,'number':7")), new RecordHeaders()))
                .hasMessageContaining("had the columns renamed");
    }

    @Test
    void aColumnMayBeRenamedInTheKeyAlone() {
        start(table());
        for (String key : List.of("{'id':7}", "{'order':7}", "{'id':7}", "{'order':7}")) {
            assertThat(keys.valueOf(json(key), json("{'op':'c','after':{'id':7}}"), new RecordHeaders()))
                    .isEqualTo(json("[7]"));
        }
    }

    @Test
    void aNullInATablesKeyFixesNoShapeAndFitsAnyType() {
        start(table());
        byte[] row = json("{'op':'c','after':{'a':1,'b':null}}");
        for (String key : List.of("{'a':1,'b':null}", "{'a':1,'b':'x'}", "{'a':1,'b':null}")) {
            keys.valueOf(json(key), row, new RecordHeaders());
        }
        assertShape("columns a,b:text");
        assertConflict(json("{'a':1,'b':'x','c':null}"), "'columns a,b:text,c:null'");
    }

    @Test
    void aFieldMayNotChangeBetweenANumberAndText() {
        startWithRegistry();
        assertDocuments(
                1,
                avro("02 37", "a:'string'"),
                avro("02 02 37", "a:['null','string']"),
                framed("JSON", "{'properties':{'a':{'type':['null','string']}}}", json("{'a':'7'}")));
        assertShape("fields a:text");
        assertConflict(avro("0e", "a:'int'"), "'fields a'");

        stored.set(null);
        start(route());
        assertDocuments(1, envelope("int32", "a"));
        assertConflict(
                json("{'schema':{'type':'struct','fields':[{'type':'string','field':'a'}]},'payload':{'a':'7'}}"),
                "'fields a:text'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type':'long','logicalType':'timestamp-millis'}          | millis | {'type':'long','connect.name':'io.debezium.time.Timestamp'} | {'type':'long','logicalType':'timestamp-micros'}
            {'type':'int','logicalType':'date'}                       | days   | {'type':'int','connect.name':'io.debezium.time.Date'}       | {'type':'long','connect.name':'io.debezium.time.Timestamp'}
            {'type':'bytes','logicalType':'decimal','precision':9}    | scale0 | {'type':'bytes','logicalType':'decimal','precision':12,'scale':0} | {'type':'bytes','logicalType':'decimal','precision':9,'scale':2}
            'string'                                                  | text   | {'type':'string','logicalType':'uuid'}                      | 'bytes'
            'bytes'                                                   | bytes  | {'type':'bytes','connect.name':'io.debezium.data.Bits'}     | 'string'
            """)
    void anAvroFieldKeepsItsUnit(String first, String mark, String same, String other) {
        startWithRegistry();
        assertDocuments(1, avro("00", "a:" + first), avro("00", "a:" + same));
        assertShape("fields a:" + mark);
        assertConflict(avro("00", "a:" + other), "'fields a:" + mark + "'");
        assertConflict(avro("00 00", "a:" + first, "b:" + other), "'fields a:" + mark + "'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            int64:Timestamp | 7      | millis | int64:time.Timestamp | int64:time.MicroTimestamp
            decimal:0       | 'Bw==' | scale0 | decimal:0            | decimal:2
            string          | 'Bw==' | text   | string:data.Uuid     | bytes
            """)
    void anEnvelopesFieldKeepsItsUnit(String first, String value, String mark, String same, String other) {
        start(route());
        assertDocuments(1, Events.key("a " + first, "'a':" + value), Events.key("a " + same, "'a':" + value));
        assertShape("fields a:" + mark);
        assertConflict(Events.key("a " + other, "'a':" + value), "'fields a:" + mark + "'");
    }

    @Test
    void aKeyThatIsOneValueKeepsItsUnitToo() {
        String key = "{'schema':{'type':'%s','name':'%s','parameters':{'scale':'0'}},'payload':%s}";
        start(route());
        assertDocuments(1, json("7"));
        assertConflict(
                json(key.formatted("bytes", "org.apache.kafka.connect.data.Decimal", "'Bw=='")), "'no fields:scale0'");
        assertDocuments(1, json("7"), json(key.formatted("int64", "io.debezium.time.Timestamp", "7")));
        assertConflict(json(key.formatted("int64", "io.debezium.time.MicroTimestamp", "7000")), "'no fields:millis'");
    }

    @Test
    void aFixedDecimalKeepsItsSize() {
        String decimal = "a:{'type':'fixed','name':'D','size':%s,'logicalType':'decimal','precision':2}";
        startWithRegistry();
        assertDocuments(1, avro("07", decimal.formatted(1)));
        assertConflict(avro("0007", decimal.formatted(2)), "'fields a:scale0/1'");
    }

    @Test
    void aConnectorMayNotMoveBetweenBareTextAndEnvelopes() {
        byte[] string = json("{'schema':{'type':'string'},'payload':'a'}");
        start(route());
        assertDocuments(3, json("a"), json("7"), json("{'id':7}"), envelope("int32", "id"));
        assertConflict(string, "'a string'");
        assertConflict(json("'a'"), "'text in quotes'");

        stored.set(null);
        start(route());
        assertDocuments(1, json("Struct{id=7}"));
        assertConflict(envelope("int32", "id"), "'a printed struct'");
        assertConflict(json("{'id':7}"), "'a printed struct'");

        for (byte[] first : List.of(json("{'id':7}"), envelope("int32", "id"))) {
            stored.set(null);
            start(route());
            assertDocuments(2, first, json("Structure"));
            assertConflict(json("Struct{id=7}"), "'a printed struct'");
        }

        stored.set(null);
        start(route());
        assertDocuments(1, string, json("'a'"));
        assertConflict(json("a"), "'bare text'");

        stored.set(null);
        start(route());
        assertDocuments(2, json("'a'"), json("'b'"));
        assertConflict(json("a"), "'bare text'");
        assertDocuments(1, json("'a'"), string);

        stored.set(null);
        start(route());
        assertDocuments(1, json("7"));
        assertConflict(json("{'schema':{'type':'string'},'payload':'7'}"), "'a number'");
        assertDocuments(1, json("7"), json("{'schema':{'type':'int32'},'payload':7}"));
    }

    @Test
    void theFirstKeyAfterAnImportMustLookLikeTheImportedOnes() {
        imported("first", "7");
        start(route());
        assertConflict(json("{'slug':'first'}"), "is an object of slug:text, but each imported key is a bare value");
        assertConflict(json("{'schema':{'type':'string'},'payload':'a'}"), "is text in quotes");
        assertConflict(json("Struct{id=7}"), "is a printed struct");
        assertConflict(FRAMED, "registry's framing");
        assertDocuments(2, json("new"), json("{'slug':'first'}"));
        assertShape("bare text");

        imported("first");
        startWithRegistry();
        assertConflict(framed("AVRO", "'string'", bytes("02 61")), "import the key map");

        imported("7");
        start(route().keyFormat(KeyFormat.bytes()));
        assertConflict(bytes("00000000 00000007"), "is binary, but each imported key is a bare value");
        assertDocuments(2, json("8"), bytes("00000000 00000007"));

        imported("{'id':'7'}");
        start(route());
        assertConflict(envelope("int32", "id"), "is an object of id, but each imported key is an object of id:text");

        imported("{'id':1}", "{'id':2}");
        start(route());
        assertDocuments(2, json("{'id':1,'b':null}"), envelope("int32", "id"));
        assertShape("fields id");

        imported("[7,'a']");
        start(table());
        assertConflict(json("{'name':'a','id':7}"), "is an array of text,other");
        assertDocuments(1, json("{'id':7,'name':'a'}"));
    }

    @Test
    void anImportOfUnlikeKeysOrOfNoneAsksNothingOfTheNext() {
        for (String[] file : new String[][] {{}, {"a", "{'id':7}", "b"}, {"{'id':1,'b':null}"}, {"\0"}}) {
            imported(file);
            start(route());
            assertDocuments(1, json("[1]"));
        }
    }

    private void imported(String... values) {
        ImportedKeys file = new ImportedKeys();
        Stream.of(values).forEach(value -> file.add(json(value)));
        stored.set(RouteRecord.of(route().routeConfig(), Optional.empty()).withKeyShape(file.shape()));
    }

    @Test
    void whatAProgramWritesByAccidentIsNoKey() {
        start(route());
        assertNoKeys(Stream.of(
                        "undefined",
                        "[object Object]",
                        "System.Byte[]",
                        "<nil>",
                        "Struct{}",
                        "{'id': null}",
                        "{'schema':null,'payload':{'a':null,'b':null}}")
                .map(key -> json(key)));
        assertDocuments(
                4, json("undefined-behaviour"), json("None"), json("{'a':7,'b':null}"), json("{'a':null}x:null}"));

        stored.set(null);
        startWithRegistry();
        assertNoKeys(Stream.of(avro("00", "id:['null','int']")));

        stored.set(null);
        start(table());
        assertNoKeys(Stream.of(json("{'a':null,'b':null}")));
        start(table().acceptMixedKeys());
        assertDocuments(1, json("{'a':null,'b':null}"));
    }

    private void assertNoKeys(Stream<byte[]> all) {
        all.forEach(key -> assertThatThrownBy(() -> keys.valueOf(key, new RecordHeaders()))
                .isInstanceOfSatisfying(
                        BadRecordException.class, e -> assertThat(e.reason()).isEqualTo(Reason.NO_KEY)));
    }

    @Test
    void aTablesDateKeyMayWidenButNotGainItsSchema() {
        byte[] date = Events.key("day int32:time.Date", "'day':1");
        start(table());
        assertDocuments(1, json("{'day':1}"));
        assertConflict(date, "'columns day:nanos'");

        stored.set(null);
        start(table());
        assertDocuments(1, date, Events.key("day int64:time.MicroTimestamp", "'day':86400000000"));
    }

    @Test
    void ofTwoInstancesTheFirstToRecordItsShapeHolds() {
        KeyReader slower = start(route());
        start(route());
        assertDocuments(1, envelope("int32", "a"));

        keys = slower;
        assertConflict(envelope("int32", "b"), "'fields b'");
    }

    @Test
    void acceptingMixedKeysLetsAllPassAndTheNextKeyAfterwardsFixesTheShape() {
        start(route());
        assertDocuments(1, envelope("int32", "a"));

        start(route().acceptMixedKeys());
        assertDocuments(3, envelope("int32", "a"), envelope("int32", "b"), FRAMED);

        start(route());
        assertDocuments(1, envelope("int32", "b"));
        assertConflict(envelope("int32", "a"), "'fields a'");
    }

    @Test
    void anImportTakesKeysOfAnyShapeAndLeavesTheShapeToTheNextKey() {
        start(route());
        assertDocuments(1, envelope("int32", "a"));

        keys = KeyFormatDecision.ofAnyShape(route().routeConfig(), Optional.of(stored.get()));
        assertDocuments(2, envelope("int32", "a"), envelope("int32", "b"));
        assertThat(stored.get().withKeyFormat("json").keyShape()).isEmpty();
    }

    private static byte[] json(String text) {
        return text.replace('\'', '"').getBytes(UTF_8);
    }

    private static byte[] envelope(String type, String... names) {
        return json("{'schema':{'type':'struct','fields':[%s]},'payload':{%s}}"
                .formatted(
                        Stream.of(names)
                                .map(name -> "{'type':'%s','field':'%s'}".formatted(type, name))
                                .collect(joining(",")),
                        Stream.of(names).map(name -> "'" + name + "':7").collect(joining(","))));
    }

    /** Each field is a name, a colon and a type. */
    private byte[] avro(String datum, String... fields) {
        String declared = Stream.of(fields)
                .map(field -> "{'name':'" + field.replaceFirst(":", "','type':") + "}")
                .collect(joining(","));
        return framed("AVRO", "{'type':'record','name':'K','fields':[" + declared + "]}", bytes(datum));
    }

    private byte[] protobuf(String fields, String message) {
        return framed("PROTOBUF", "syntax = 'proto3'; message K { " + fields + " }", bytes("00" + message));
    }

    private byte[] framed(String type, String schema, byte[] datum) {
        return Framing.frame(registry.register("in-key", RegistrySchema.of(type, schema.replace('\'', '"'))), datum);
    }
}
