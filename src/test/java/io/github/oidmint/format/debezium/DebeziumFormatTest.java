package io.github.oidmint.format.debezium;

import static io.github.oidmint.format.debezium.Events.assertDeadLetter;
import static io.github.oidmint.format.debezium.Events.convert;
import static io.github.oidmint.format.debezium.Events.event;
import static io.github.oidmint.format.debezium.Events.insert;
import static io.github.oidmint.format.debezium.Events.json;
import static io.github.oidmint.format.debezium.Events.splicer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.oidmint.format.Document;
import io.github.oidmint.format.OwnId;
import io.github.oidmint.format.SchemaCache;
import io.github.oidmint.format.Splicer;
import io.github.oidmint.format.Splices;
import io.github.oidmint.format.avro.AvroFormat;
import io.github.oidmint.format.confluent.Framing;
import io.github.oidmint.id.ObjectId;
import io.github.oidmint.registry.InMemorySchemaRegistry;
import io.github.oidmint.registry.RegistrySchema;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DebeziumFormatTest {
    private static final String P = "__debezium_unavailable_value";

    private final InMemorySchemaRegistry registry = new InMemorySchemaRegistry();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            int8                        | -128                  | -128
            int32:time.Year             | 2024                  | 2024
            int64                       | 7                     | {$numberLong:'7'}
            int64                       | -9223372036854775808  | {$numberLong:'-9223372036854775808'}
            float                       | 0.1                   | 0.10000000149011612
            double                      | 'NaN'                 | {$numberDouble:'NaN'}
            float                       | '-Infinity'           | {$numberDouble:'-Infinity'}
            string:data.Enum            | 'é\\n\\ud83d\\ude00'  | 'é\\n😀'
            bytes:data.Bits             | 'AP8Q'                | {$binary:{base64:'AP8Q',subType:'00'}}
            decimal:2                   | '+w=='                | {$numberDecimal:'-0.05'}
            decimal:2                   | 12.30                 | {$numberDecimal:'12.30'}
            decimal:10                  | 1.00E-8               | {$numberDecimal:'1.00E-8'}
            numeric                     | {'scale':1,'value':'Dw=='} | {$numberDecimal:'1.5'}
            int32:time.Date             | -1                    | {$date:-86400000}
            int32:Date                  | 2146033979            | {$date:'9999-12-31T23:59:59.999Z'}
            int32:time.Date             | -2147472692           | {$date:253402300799999}
            int32:time.Date             | -2147472691           | {$date:-62135596800000}
            int64:Timestamp             | 9223372036825200000   | {$date:'9999-12-31T23:59:59.999Z'}
            int64:time.Timestamp        | -9223372036832400000  | {$date:-62135596800000}
            int64:time.MicroTimestamp   | -1                    | {$date:-1}
            int64:time.MicroTimestamp   | 9223372036854775807   | {$date:'9999-12-31T23:59:59.999Z'}
            int64:time.NanoTimestamp    | 1999999               | {$date:1}
            int64:time.NanoTimestamp    | -9223372036854775808  | {$date:-62135596800000}
            string:time.ZonedTimestamp  | '1969-12-31T23:59:59.999999Z'       | {$date:-1}
            string:time.ZonedTimestamp  | '2024-03-01T12:34:56.7890123+02:00' | {$date:'2024-03-01T10:34:56.789Z'}
            string:time.ZonedTimestamp  | '-0043-03-15T00:00:00.000000Z'      | {$date:-63517824000000}
            string:time.ZonedTimestamp  | '+10000-01-01T00:00:00Z'            | {$date:253402300800000}
            string:time.ZonedTimestamp  | '-infinity'           | {$date:-62135596800000}
            string:time.IsoTimestamp    | '+292278994-08-16T23:00:00Z'        | {$date:'9999-12-31T23:59:59.999Z'}
            string:time.IsoDate         | '2024-03-01Z'         | {$date:'2024-03-01T00:00:00Z'}
            int32:Time                  | 0                     | '00:00:00'
            int64:time.MicroTime        | 34200123450           | '09:30:00.12345'
            int64:time.MicroTime        | 86400000000           | '24:00:00'
            int64:time.MicroTime        | -3020399000000        | '-838:59:59'
            int64:time.NanoTime         | 1                     | '00:00:00.000000001'
            string:time.IsoTime         | '09:30:00.5Z'         | '09:30:00.5'
            string:time.ZonedTime       | '07:30:00.5Z'         | '07:30:00.5Z'
            int64:time.MicroDuration    | 93603500000           | 'PT26H3.5S'
            string:time.Interval        | 'P0Y1M2DT0H0M3.5S'    | 'P0Y1M2DT0H0M3.5S'
            StructuredDate              | {'year':1969,'month':12,'day':31} | {$date:-86400000}
            StructuredTimestamp         | {'specialValue':'POSITIVE_INFINITY'} | {$date:'9999-12-31T23:59:59.999Z'}
            StructuredZonedTimestamp    | {'year':1970,'month':1,'day':1,'hour':1,'nanos':1999999,'offsetSeconds':3600} | {$date:1}
            StructuredTime              | {'hour':24}           | '24:00:00'
            StructuredZonedTime         | {'hour':9,'nanos':500000000,'offsetSeconds':7200} | '09:00:00.5+02:00'
            StructuredDuration          | {'months':1,'days':2,'seconds':3,'nanos':500000000} | 'P0Y1M2DT0H0M3.5S'
            string:data.Uuid            | '0B7E3A52-6c1d-4f0e-9a44-2d5c8e1f7a01' | {$binary:{base64:'C346UmwdTw6aRC1cjh96AQ==',subType:'04'}}
            string:data.Json            | ' [1, 2.50, 3000000000, null, 0.30000000000000004]' | [1,2.5,{$numberLong:'3000000000'},null,0.30000000000000004]
            string:data.Json            | '[9223372036854775807, 9223372036854775808]' | [{$numberLong:'9223372036854775807'},{$numberDecimal:'9223372036854775808'}]
            string:data.Json            | '[0.10000000000000000001, 1e400, 0.0]' | [{$numberDecimal:'0.10000000000000000001'},{$numberDecimal:'1E+400'},0.0]
            string:data.Json            | '{\\'a\\':1,\\'b\\':{},\\'a\\':[2],\\'a\\':3}' | {b:{},a:3}
            string:data.Json            | '\\'text\\''          | 'text'
            string:data.Json            | '7'                   | 7
            int32:time.Date[]           | [0,null]              | [{$date:0},null]
            string:time.Date            | 'a name on another type' | 'a name on another type'
            'type':'map','keys':{'type':'string'},'values':{'type':'int64'} | {'a':1,'b':null} | {a:{$numberLong:'1'},b:null}
            'type':'map','keys':{'type':'int16'},'values':{'type':'double'} | [[2,1.5],[4,1]]  | {'2':1.5,'4':1.0}
            'type':'struct','fields':[{'type':'double','field':'x'},{'type':'int32','field':'srid'}] | {'x':1} | {x:1.0,srid:null}
            'type':'string','default':'NZ' | null               | null
            """)
    void eachTypeGetsItsBsonType(String type, String value, String bson) {
        assertThat(convert(insert("v " + type, "'v':" + value))).isEqualTo(BsonDocument.parse("{v:" + bson + "}"));
    }

    @Test
    void jsonIsNeverReadAsExtendedJson() {
        BsonDocument row = convert(insert("v string:data.Json", "'v':'{\\'$date\\':7}'"));

        assertThat(row.getDocument("v").getInt32("$date").getValue()).isEqualTo(7);
    }

    @Test
    void aNegativeScaleOfPostgresqlKeepsItsValue() {
        byte[] unscaled =
                BigInteger.valueOf(12_300).multiply(BigInteger.TEN.pow(2046)).toByteArray();

        BsonDocument row =
                convert(insert("v decimal:2046", "'v':'" + Base64.getEncoder().encodeToString(unscaled) + "'"));

        assertThat(row.getDecimal128("v").getValue().bigDecimalValue()).isEqualByComparingTo("12300");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            int8                       | 128                   | malformed | 8 bits
            int64                      | 9223372036854775808   | malformed | 64 bits
            int32                      | 1.5                   | malformed | 32 bits
            int32                      | 'secret'              | malformed | a number
            double                     | 'secret'              | malformed | a number
            string                     | '\\ud800secret'       | malformed | surrogate
            bytes                      | 'secret!'             | malformed | Base64
            decimal:0                  | ''                    | malformed | no bytes
            decimal:0                  | 12345678901234567890123456789012345 | too-large | Decimal128
            decimal:0                  | 10000000000000000000000000000000000e6111 | too-large | Decimal128
            decimal:0                  | 1e99999999999         | too-large | Decimal128
            string:data.Uuid           | 'secret'              | malformed | uuid
            string:time.ZonedTimestamp | '2024-02-30T00:00:00Z' | malformed | ISO 8601
            string:data.Json           | 'secret'              | malformed | JSON
            string:data.Json           | '{\\'secret\\\\u0000\\':1}' | malformed | NUL
            StructuredDate             | {'year':0,'month':0,'day':0} | malformed | no date
            string[]                   | {}                    | malformed | an array
            """)
    void aValueThatCannotBeWrittenFaithfullyNamesItsColumn(String type, String value, String reason, String words) {
        byte[] event = insert("id int32; price " + type, "'id':7,'price':" + value);

        assertDeadLetter(() -> convert(event), reason, "The column price ", words);
        assertThatThrownBy(() -> convert(event)).hasMessageNotContaining("secret");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            string           | 'P'
            string:data.Json | 'P'
            bytes            | 'X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ=='
            string[]         | [ 'P' ]
            bytes[]          | ['X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ==']
            int32:time.Date[] | [95,95,100,101,98,101,122,105,117,109,95,117,110,97,118,97,105,108,97,98,108,101,95,118,97,108,117,101]
            string:data.Uuid[] | ['b68a35a7-17ad-35b3-af2a-ae46edb4545a']
            string:data.Json | '{\\'P\\':\\'P\\'}'
            'type':'map','keys':{'type':'string'},'values':{'type':'string'} | {'P':'P'}
            """)
    void eachFormOfThePlaceholderIsADeadLetter(String type, String value) {
        String after = "{'notes':" + value.replace("P", P) + "}";
        for (byte[] event : List.of(
                event("notes " + type, "u", "null", after),
                event("notes " + type, "c", "null", after),
                json("{'before':null,'after':" + after + ",'op':'u'}"))) {
            assertDeadLetter(() -> convert(event), "wrong-format", "The column notes ", "REPLICA IDENTITY FULL");
        }
    }

    @Test
    void textThatOnlyMentionsThePlaceholderPassesAndSoDoesASnapshot() {
        assertThat(convert(event("v string", "u", "null", "{'v':' " + P + "'}")))
                .containsKey("v");
        assertThat(convert(event("v string[]", "u", "null", "{'v':['" + P + "','b']}")))
                .containsKey("v");
        assertThat(convert(event("v string", "r", "null", "{'v':'" + P + "'}"))).containsKey("v");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "int16[]",
                "double[]",
                "boolean[]",
                "decimal:2[]",
                "int64:time.MicroTimestamp[]",
                "string:data.Enum[]",
                "'type':'struct','name':'io.debezium.data.geometry.Geometry','fields':[]",
                "'type':'struct','name':'io.debezium.data.SparseDoubleVector','fields':[]"
            })
    void aNullThatMayMeanUnchangedIsADeadLetterUnlessTheOldRowIsThere(String type) {
        assertDeadLetter(
                () -> convert(event("v " + type, "u", "null", "{'v':null}")),
                "wrong-format",
                "The column v is null",
                "REPLICA IDENTITY FULL");
        assertThat(convert(event("v " + type, "u", "{'v':null}", "{'v':null}")).isNull("v"))
                .isTrue();
        assertThat(convert(insert("v " + type, "'v':null")).isNull("v")).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "string[]",
                "int32[]",
                "int64[]",
                "bytes[]",
                "string:data.Uuid[]",
                "int32:time.Date[]",
                "decimal:2"
            })
    void aNullOfAnotherTypeIsARealOne(String type) {
        assertThat(convert(event("v " + type, "u", "null", "{'v':null}")).isNull("v"))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'before':null,'after':{'n':7,'big':3000000000,'x':1.5,'s':'AP8Q'},'source':{},'op':'c'}",
                " { 'op' : 'c' , 'after' : { 'n' : 7 , 'big' : 3000000000 , 'x' : 1.5 , '\\u0073' : 'AP8Q' } } ",
                "{'payload':{'after':{'n':7,'big':3000000000,'x':1.5,'s':'AP8Q'},'op':'r'},'schema':null}"
            })
    void withoutSchemasValuesKeepTheTypesOfJson(String event) {
        assertThat(convert(json(event)))
                .isEqualTo(BsonDocument.parse("{n:7,big:{$numberLong:'3000000000'},x:1.5,s:'AP8Q'}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'before':null,'after':null,'op':'t'}          | not-a-document | truncate
            {'op':'m','message':{}}                        | not-a-document | message
            {'ts_ms':1}                                    | wrong-format   | not the change event
            {'id':7,'op':'d'}                              | wrong-format   | ExtractNewRecordState
            {'after':'{}','op':'c'}                        | wrong-format   | not the change event
            null                                           | wrong-format   | not the change event
            {'after':{'a':1},'op':'c'} x                   | malformed      | at byte 27
            ``                                             | malformed      | JsonConverter
            {'after':{'$schema':1},'op':'c'}               | unsupported-schema | $schema
            {'after':{'a\\u0000':1},'op':'c'}              | unsupported-schema | NUL
            {'after':{'a':1,'a':2},'op':'c'}               | unsupported-schema | two fields named a
            {'schema':{'type':'object'},'payload':{'after':{},'op':'c'}} | unsupported-schema | not one of Kafka Connect
            """)
    void whatIsNoRowIsADeadLetter(String value, String reason, String words) {
        assertDeadLetter(() -> convert(json(value)), reason, words);
    }

    @Test
    void aDeleteIsATombstoneWhateverItsOldRowHolds() {
        assertThat(convert(event("v string:data.Uuid", "d", "{'v':''}", "null")))
                .isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"u", "d"})
    void idsThatDoNotFollowKeysTakeOnlyNewRows(String op) {
        Splicer splicer = splicer(DebeziumFormat.of());

        assertDeadLetter(
                () -> splicer.check(event("v int32", op, "{'v':1}", "{'v':2}"), new RecordHeaders()),
                "no-id",
                "--ids hash");
        assertThat(splicer.check(insert("v int32", "'v':1"), new RecordHeaders()))
                .isNotNull();
    }

    @Test
    void aColumnWithTheIdsNameIsTheRowsOwnIdAndComesFirst() {
        Splicer splicer = splicer(DebeziumFormat.of());
        Document hex =
                splicer.check(insert("n int32; _id string", "'n':1,'_id':'" + Splices.HEX + "'"), new RecordHeaders());
        Document other = splicer.check(insert("n int32; _id int32", "'n':1,'_id':5"), new RecordHeaders());

        assertThat(hex.ownId().id()).isEqualTo(ObjectId.parse(Splices.HEX));
        assertThat(other.ownId()).isEqualTo(OwnId.OTHER);
        assertThat(splicer.check(insert("_id string:data.Uuid", "'_id':'" + new UUID(0, 0) + "'"), new RecordHeaders())
                        .ownId())
                .isEqualTo(OwnId.ABSENT);
        assertThat(new RawBsonDocument(other.withOwnId()).toJson()).isEqualTo("{\"_id\": 5, \"n\": 1}");
        assertThat(convert(insert("n int32; _id string", "'n':1,'_id':null"))).isEqualTo(BsonDocument.parse("{n:1}"));
    }

    @Test
    void theLimitsHold() {
        assertThat(convert(nested(99))).containsKey("v");
        assertDeadLetter(() -> convert(nested(100)), "too-deep", "The column v ", "100 levels");
        assertDeadLetter(() -> convert(nested(100_000)), "too-deep", "The column v ");
        assertDeadLetter(() -> convert(insert("v int32" + "[]".repeat(101), "'v':null")), "too-deep", "schema");
        assertDeadLetter(
                () -> convert(insert("v string", "'v':'" + "x".repeat(16 << 20) + "'")),
                "too-large",
                "MongoDB's limit");
        assertDeadLetter(() -> convert(insert("v".repeat(1 << 20) + " string", "")), "too-large", "schema");
        assertDeadLetter(
                () -> convert(insert("v decimal:0", "'v':" + "1".repeat(1 << 20))), "too-large", "The column v ");
    }

    private static byte[] nested(int levels) {
        return insert("v string:data.Json", "'v':'" + "[".repeat(levels) + "]".repeat(levels) + "'");
    }

    @Test
    void aSchemaIsParsedOnceUntilTheCacheIsFull() {
        AtomicInteger parsed = new AtomicInteger();
        EmbeddedSchemas<Integer> schemas =
                new EmbeddedSchemas<>(type -> parsed.incrementAndGet(), new SchemaCache.Limit(20_000));
        for (int i = 0; i < 30; i++) {
            schemas.at(json(" ".repeat(i) + "{" + Events.struct("c" + i % 3 + " int32") + "}," + i), i);
        }
        assertThat(parsed).hasValue(3);

        for (int i = 0; i < 200; i++) {
            schemas.at(json("{" + Events.struct("d" + i % 100 + " int32") + "}"), 0);
        }
        assertThat(parsed).hasValueGreaterThan(180);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type':'int','connect.type':'int16'}                            | -7       | -7
            ['string','null']                                                | {'string':'é\\n\\u0001'} | 'é\\n\\u0001'
            'float'                                                          | 0.1      | 0.10000000149011612
            ['null',{'type':'int','connect.name':'io.debezium.time.Date'}]   | {'int':2146033979} | {$date:'9999-12-31T23:59:59.999Z'}
            {'type':'long','connect.name':'io.debezium.time.MicroTimestamp'} | -1       | {$date:-1}
            {'type':'int','connect.name':'org.apache.kafka.connect.data.Time','logicalType':'time-millis'} | 1500 | '00:00:01.5'
            {'type':'string','connect.name':'io.debezium.time.ZonedTimestamp'} | '1970-01-01T01:00:00+01:00' | {$date:0}
            {'type':'string','connect.name':'io.debezium.data.Json'}         | '[{}]'   | [{}]
            {'type':'string','connect.name':'io.debezium.data.Uuid'}         | '0b7e3a52-6c1d-4f0e-9a44-2d5c8e1f7a01' | {$binary:{base64:'C346UmwdTw6aRC1cjh96AQ==',subType:'04'}}
            {'type':'bytes','logicalType':'decimal','scale':2,'precision':10,'connect.name':'org.apache.kafka.connect.data.Decimal','connect.parameters':{'scale':'2'}} | '\\u00fb' | {$numberDecimal:'-0.05'}
            {'type':'bytes','logicalType':'decimal','scale':5,'precision':3,'connect.name':'org.apache.kafka.connect.data.Decimal','connect.parameters':{'scale':'5'}} | '\\u0007' | {$numberDecimal:'0.00007'}
            {'type':'record','name':'io.debezium.data.VariableScaleDecimal','fields':[{'name':'scale','type':'int'},{'name':'value','type':'bytes'}]} | {'scale':2,'value':'\\u0007'} | {$numberDecimal:'0.07'}
            {'type':'array','items':['null','long']}                         | [{'long':1},null] | [{$numberLong:'1'},null]
            {'type':'record','name':'io.debezium.time.StructuredTime','fields':[{'name':'hour','type':['null','int']}]} | {'hour':{'int':9}} | '09:00:00'
            {'type':'map','values':'bytes'}                                  | {'a':''} | {a:{$binary:{base64:'',subType:'00'}}}
            {'type':'array','items':{'type':'record','name':'io.confluent.connect.avro.MapEntry','fields':[{'name':'key','type':'int'},{'name':'value','type':'double'}]}} | [{'key':2,'value':1.5}] | {'2':1.5}
            """)
    void avroGetsTheSameTypesInAnEventAndInAFlattenedRow(String type, String datum, String bson) {
        String fields = "{'name':'v','type':" + type + "}";
        String row = "{'v':" + datum + "}";
        byte[] event = Events.avro(
                registry,
                Events.avroEnvelope(fields),
                "{'before':{'Value':%s},'after':{'Value':%s},'source':{'db':'shop'},'op':'u'}".formatted(row, row));
        byte[] flattened = Events.avro(registry, "{'type':'record','name':'Value','fields':[" + fields + "]}", row);
        BsonDocument expected = BsonDocument.parse("{v:" + bson + "}");

        assertThat(convert(splicer(DebeziumFormat.of(registry)), Events.KEY, event))
                .isEqualTo(expected);
        assertThat(new RawBsonDocument(
                                Splices.splice(AvroFormat.of(registry).toBson().splicer(Splices.TARGET), flattened))
                        .get("v"))
                .isEqualTo(expected.get("v"));
    }

    @Test
    void aFalseBlockSizeInTheOldRowMisleadsNoReader() {
        int id = registry.register(
                "in",
                RegistrySchema.avro(Events.avroEnvelope("{'name':'v','type':{'type':'array','items':'int'}}")
                        .replace('\'', '"')));
        // The old row's one block has one item, and declares 3 bytes.
        byte[] datum = {2, 1, 6, 14, 0, 2, 2, 16, 0, 0, 2, 'u'};

        assertThat(convert(splicer(DebeziumFormat.of(registry)), Events.KEY, Framing.frame(id, datum)))
                .isEqualTo(BsonDocument.parse("{v:[8]}"));
    }

    @Test
    void avroIsHeldToTheSameRules() {
        String schema = Events.avroEnvelope("{'name':'v','type':'string'}");
        Splicer splicer = splicer(DebeziumFormat.of(registry));
        byte[] delete =
                Events.avro(registry, schema, "{'before':{'Value':{'v':''}},'after':null,'source':{'db':''},'op':'d'}");
        byte[] marked = Events.avro(
                registry, schema, "{'before':null,'after':{'Value':{'v':'" + P + "'}},'source':{'db':''},'op':'u'}");
        RecordHeaders named = new RecordHeaders();
        named.add("__value_schema_id", Arrays.copyOf(delete, 5));

        assertThat(convert(splicer, Events.KEY, delete)).isNull();
        assertThat(splicer.check(Events.KEY, Arrays.copyOfRange(delete, 5, delete.length), named, true))
                .isNull();
        assertDeadLetter(() -> convert(splicer, Events.KEY, marked), "wrong-format", "The column v ");
        assertDeadLetter(() -> convert(splicer, Events.KEY, Arrays.copyOf(delete, 7)), "malformed", "cut short");
        assertDeadLetter(() -> convert(splicer, Events.KEY, Framing.frame(99, new byte[1])), "unknown-schema", "99");
        assertDeadLetter(() -> convert(delete), "wrong-format", "--schema-registry-url");
    }
}
