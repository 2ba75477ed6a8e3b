package io.github.oidmint.streams;

import static io.github.oidmint.format.Splices.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.oidmint.SetupException;
import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Debezium;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.json.JsonFormat;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.kafka.streams.processor.api.Record;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values that are valid in their format and yet no documents, each beside its nearest neighbours, which pass. */
class ShapesTest extends AnyFormat {
    private static final String P = Debezium.UNAVAILABLE;
    private static final List<String> SCHEMALESS = List.of("json", "json-schema", "connect-json", "bson");

    /** What becomes of a value, and the words in its dead letter. */
    enum Verdict {
        PASSES,
        CONNECT("--format connect-json", "--accept-envelopes"),
        EVENT("--format debezium", "ExtractNewRecordState", "--accept-envelopes"),
        DELETED("delete-to-tombstone", "--accept-envelopes"),
        UNAVAILABLE("REPLICA IDENTITY FULL");

        @SuppressWarnings("ImmutableEnumChecker")
        private final String[] words;

        Verdict(String... words) {
            this.words = words;
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            CONNECT | {'schema':{'type':'struct','fields':[]},'payload':{'n':1}}
            CONNECT | { 'payload' : {'n':1} , 'schema' : null }
            CONNECT | {'schema':{'optional':true,'type':'int64'},'payload':null}
            PASSES  | {'schema':'public','payload':{'n':1}}
            PASSES  | {'schema':{'type':'object'},'payload':{'n':1}}
            PASSES  | {'schema':{'type':'struct'},'payload':{'n':1},'at':1}
            PASSES  | {'schema':{'type':'struct'}}
            PASSES  | {'body':{'schema':null,'payload':{}}}
            """)
    void connectsEnvelopeIsNoPlainJson(Verdict verdict, String value) {
        assertVerdict("json", json(value), verdict);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            EVENT       | {'before':null,'after':{'n':1},'source':{'table':'t'},'op':'c','ts_ms':1,'transaction':null}
            EVENT       | {'before':{'n':1},'source':{'table':'t'},'op':'d'}
            EVENT       | {'op':'u','after':'{}','updateDescription':{},'source':{'version':'3','connector':'mongodb'}}
            EVENT       | {'op':'t','source':{'version':'3','connector':'postgresql'}}
            EVENT       | {'op':'u','after':{'text':'P'},'source':{'version':'3','connector':'postgresql'}}
            PASSES      | {'before':1,'after':2,'source':'editor','op':'u'}
            PASSES      | {'before':{},'after':{},'source':{'version':1,'connector':'usb'},'op':'update'}
            PASSES      | {'before':{},'after':{},'source':{'ip':'::1'},'op':'u','user':'admin'}
            PASSES      | {'change':{'after':{},'source':{'version':'3','connector':'postgresql'},'op':'c'}}
            DELETED     | {'n':1,'__deleted':'true'}
            DELETED     | {'n':1,'__deleted':true}
            PASSES      | {'n':1,'__deleted':'false','deleted':'true'}
            PASSES      | {'n':1,'__deleted':false,'child':{'__deleted':true}}
            UNAVAILABLE | {'text':'P'}
            UNAVAILABLE | {'bytea':'X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ=='}
            UNAVAILABLE | {'texts':[ 'P' ]}
            UNAVAILABLE | {'uuids':['b68a35a7-17ad-35b3-af2a-ae46edb4545a']}
            UNAVAILABLE | {'ints':[NUMBERS]}
            UNAVAILABLE | {'hstore':{'P':'P'}}
            UNAVAILABLE | {'hstore':'{\\'P\\':\\'P\\'}'}
            PASSES      | {'text':'What is P?','texts':['P','and more'],'ints':[NUMBERS,1],'none':[],'empty':['']}
            """)
    void debeziumsEventsAndMarkersAreFoundInEachDocument(Verdict verdict, String document) {
        String numbers = P.chars().mapToObj(Integer::toString).collect(Collectors.joining(","));
        for (String format : SCHEMALESS) {
            assertVerdict(format, wrapped(format, document.replace("P", P).replace("NUMBERS", numbers)), verdict);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            EVENT       | 00 0263    | {'name':'after','type':['null',{'type':'record','name':'V','fields':[]}]},{'name':'source','type':'V'},{'name':'op','type':'string'}
            EVENT       | 00 0263 00 | {'name':'source','type':{'type':'record','name':'S','fields':[{'name':'version','type':'null'},{'name':'connector','type':'string'}]}},{'name':'op','type':'string'},{'name':'patch','type':'string'}
            PASSES      | 02 00 0263 | {'name':'after','type':'int'},{'name':'source','type':'string'},{'name':'op','type':'string'}
            DELETED     | 02 0874727565   | {'name':'__deleted','type':['null','string']}
            DELETED     | 01              | {'name':'__deleted','type':'boolean'}
            PASSES      | 02 0a66616c7365 | {'name':'__deleted','type':['null','string']}
            PASSES      | 00              | {'name':'__deleted','type':'boolean'}
            PASSES      | 01              | {'name':'child','type':{'type':'record','name':'C','fields':[{'name':'__deleted','type':'boolean'}]}}
            UNAVAILABLE | 38 P            | {'name':'text','type':'string'}
            UNAVAILABLE | 02 02 38 P 00   | {'name':'texts','type':{'type':'array','items':['null','bytes']}}
            UNAVAILABLE | 38 NUMBERS 00   | {'name':'ints','type':{'type':'array','items':['null','int']}}
            PASSES      | 3a NUMBERS 00 00 | {'name':'ints','type':{'type':'array','items':['null','int']}}
            PASSES      | 3a P 3f         | {'name':'text','type':'string'}
            """)
    void andInAvro(Verdict verdict, String datum, String fields) {
        String numbers = P.chars()
                .mapToObj(each -> "02%02x%02x".formatted(each * 2 % 128 + 128, each * 2 / 128))
                .collect(Collectors.joining());
        for (String format : List.of("avro", "avro to bson")) {
            assertVerdict(format, row(fields, datum.replace("NUMBERS", numbers)), verdict);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            EVENT       | 1a0163          | V after = 1; V source = 2; string op = 3; message V {}
            EVENT       | 1a0163          | string patch = 1; .M.S source = 2; string op = 3; message S { string version = 1; string connector = 2; }
            PASSES      | 1a0163          | int32 after = 1; string source = 2; string op = 3;
            DELETED     | 0a0474727565    | string __deleted = 1;
            DELETED     | 0801            | bool __deleted = 1;
            PASSES      | 0a0566616c7365  | string __deleted = 1;
            PASSES      | 1001            | bool __deleted = 1; bool other = 2;
            UNAVAILABLE | 0a1c P          | string text = 1;
            UNAVAILABLE | 0a3c 0a1c P 121c P | map<string, string> hstore = 1;
            PASSES      | 0a1d P 3f       | string text = 1;
            """)
    void andInProtobuf(Verdict verdict, String message, String fields) {
        assertVerdict("protobuf", protobuf("proto3", fields, message), verdict);
    }

    @Test
    void aProtobufSchemaThatConsumersWouldRefuseStopsTheRouteBeforeItIsRegistered() {
        byte[] clashing = protobuf("proto3", "optional int32 id = 1;", "");

        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> enrich(route("protobuf"), clashing))
                .withMessageContainingAll("oneof named _id", "--id-field");
        assertThat(registry.findByVersion("out-value", 1)).isEmpty();

        assertPasses(route("protobuf").idField("oid"), clashing);
        assertPasses(route("protobuf"), protobuf("proto3", "int32 id = 1; optional int32 n = 2;", ""));
        assertPasses(route("protobuf"), protobuf("proto2", "optional int32 id = 1;", ""));
    }

    @Test
    void aSchemaIdInAHeaderIsNoPlainJson() {
        headers.add("__value_schema_id", framed("JSON", "{}", new byte[0]));

        assertThat(deadLetter(route("json"), json("{}"), Reason.WRONG_FORMAT)).contains("--format json-schema");
        assertThat(deadLetter(route("json"), bytes("0261"), Reason.WRONG_FORMAT))
                .contains("--format avro");
        assertPasses(route("json-schema"), json("{}"));
        assertPasses(route("json").acceptEnvelopes(), json("{}"));

        headers.add("__value_schema_id", null).add("__key_schema_id", bytes("00 00000001"));
        assertPasses(route("json"), json("{}"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"application/cloudevents+json", "Application/CloudEvents+JSON; charset=UTF-8"})
    void aCloudEventTakesOnlyAnIdThatIsALegalAttribute(String contentType) {
        byte[] event = json("{'specversion':'1.0','id':'7','source':'/shop','type':'sold'}");
        headers.add("content-type", contentType.getBytes(UTF_8));

        for (Oidmint route : List.of(
                route("json"),
                route("json").idField("Oid"),
                route("json").idField("time"),
                Oidmint.of(JsonFormat.extended()).idField("oid"))) {
            assertThat(deadLetter(route, event, Reason.WRONG_FORMAT)).contains("--id-field", "--json-id hex");
        }
        assertPasses(route("json").idField("oid"), event);
        assertPasses(route("json").acceptEnvelopes(), event);

        headers.add("content-type", "application/json".getBytes(UTF_8)).add("ce_specversion", "1.0".getBytes(UTF_8));
        assertPasses(route("json"), event);
    }

    @Test
    void aDocumentInAStringNamesTheConverter() {
        String text = "'{\\'_id\\': 1}'";
        for (String format : List.of("json", "json-schema", "connect-json")) {
            assertThat(deadLetter(route(format), wrapped(format, text), Reason.NOT_A_DOCUMENT))
                    .contains("value.converter=", "StringConverter");
            assertThat(deadLetter(route(format), wrapped(format, "'text'"), Reason.NOT_A_DOCUMENT))
                    .doesNotContain("converter");
        }
        assertThat(deadLetter(
                        route("json"),
                        json("{'schema':{'type':'string'},'payload':" + text + "}"),
                        Reason.WRONG_FORMAT))
                .contains("StringConverter");
        assertThat(deadLetter(route("avro"), framed("AVRO", "'string'", bytes("047b7d")), Reason.NOT_A_DOCUMENT))
                .contains("output.format.value=schema");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'n':1,'$schema':'post'}                 | starts with $
            {'\\u0024schema':'post'}                 | starts with $
            {'$id':'1'}                              | starts with $
            {'$ref':'posts'}                         | starts with $
            {'n':1,'$id':1,'$ref':'posts'}           | starts with $
            {'a':[{'b\\u0000':1}]}                   | NUL
            {'n':1,'$ref':'posts','$id':1,'$db':'d'} |
            {'a':{'$schema':1},'a$':'$','a.b':1}     |
            {'a':'\\u0000','b\\\\u0000':1}           |
            """)
    void aNameThatMongodbRefusesIsADeadLetterOnlyUnderItsKey(String document, String words) {
        for (String format : SCHEMALESS) {
            if (format.equals("bson") && "NUL".equals(words)) {
                continue;
            }
            byte[] value = wrapped(format, document);
            assertPasses(route(format).outputKey(OutputKey.ID), value);
            if (words == null) {
                assertPasses(route(format).outputKey(OutputKey.MONGODB), value);
            } else {
                assertThat(deadLetter(route(format).outputKey(OutputKey.MONGODB), value, Reason.MALFORMED))
                        .contains(words);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'name':'$schema','type':'null'}                  |               | starts with $
            {'name':'m','type':{'type':'map','values':'int'}} | 02 0200 02 00 | NUL
            """)
    void orWhereAvroBecomesBson(String fields, String datum, String words) {
        byte[] value = row(fields, datum == null ? "" : datum);

        assertPasses(route("avro"), value);
        assertThat(deadLetter(route("avro to bson"), value, Reason.MALFORMED)).contains(words);
        assertThat(deadLetter(route("avro").outputKey(OutputKey.MONGODB), value, Reason.MALFORMED))
                .contains(words);
    }

    @ParameterizedTest
    @ValueSource(strings = {"''", "'000000000000000000000000'", "{}", "'00000000-0000-0000-0000-000000000000'"})
    void eachPlaceholderGetsAnIdOfItsOwnSpelledAsNewOnesAre(String placeholder) {
        Oidmint route = Oidmint.of(JsonFormat.extended()).outputKey(OutputKey.MONGODB);
        Record<byte[], byte[]> first = enrich(route, json("{'_id':" + placeholder + "}"));
        Record<byte[], byte[]> second = enrich(route, json("{'_id':" + placeholder + "}"));

        assertThat(first.value()).isEqualTo(first.key()).isNotEqualTo(second.value());
    }

    /** Also holds that accepting envelopes passes all but an unavailable value. */
    private void assertVerdict(String format, byte[] value, Verdict verdict) {
        if (verdict == Verdict.PASSES) {
            assertPasses(route(format), value);
        } else {
            assertThat(deadLetter(route(format), value, Reason.WRONG_FORMAT))
                    .as(format)
                    .contains(verdict.words);
        }
        if (verdict == Verdict.UNAVAILABLE) {
            assertThat(deadLetter(route(format).acceptEnvelopes(), value, Reason.WRONG_FORMAT))
                    .contains(verdict.words);
        } else {
            assertPasses(route(format).acceptEnvelopes(), value);
        }
    }

    private void assertPasses(Oidmint route, byte[] value) {
        assertThat(enrich(route, value).value()).hasSizeGreaterThan(12).isNotEqualTo(value);
    }

    private String deadLetter(Oidmint route, byte[] value, Reason reason) {
        BadRecordException fault = catchThrowableOfType(BadRecordException.class, () -> enrich(route, value));
        assertThat(fault).as(new String(value, UTF_8)).isNotNull();
        assertThat(fault.reason()).as(fault.getMessage()).isEqualTo(reason);
        return fault.getMessage();
    }

    private byte[] row(String fields, String datum) {
        return framed("AVRO", "{'type':'record','name':'Row','fields':[" + fields + "]}", withPlaceholder(datum));
    }

    private byte[] protobuf(String syntax, String fields, String message) {
        return framed(
                "PROTOBUF",
                "syntax = '%s'; message M { %s }".formatted(syntax, fields),
                withPlaceholder("00" + message));
    }

    private static byte[] withPlaceholder(String hex) {
        return bytes(hex.replace("P", HexFormat.of().formatHex(P.getBytes(UTF_8))));
    }
}
