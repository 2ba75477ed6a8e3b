package io.github.oidmint.format.jsonschema;

import static io.github.oidmint.format.Splices.HEX;
import static io.github.oidmint.format.Splices.assertRefused;
import static io.github.oidmint.format.Splices.bytes;
import static io.github.oidmint.format.Splices.concat;
import static io.github.oidmint.format.Splices.splice;
import static io.github.oidmint.format.jsonschema.Topic.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.github.oidmint.format.Reason;
import io.github.oidmint.format.confluent.Framing;
import io.github.oidmint.registry.RegistrySchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class JsonSchemaFormatTest {
    /** Short words for the tables: two closed objects, and the newer drafts. */
    private static String expand(String schema) {
        return schema.replace(
                        "$A", "{'properties':{'a':{'type':'integer'}},'required':['a'],'additionalProperties':false}")
                .replace("$B", "{'properties':{'b':{'type':'integer'}},'required':['b'],'additionalProperties':false}")
                .replace("$4", "'$schema':'" + Validator.DRAFTS.get(0) + "'")
                .replace("$19", "'$schema':'" + Validator.DRAFTS.get(3) + "'")
                .replace("$20", "'$schema':'" + Validator.DRAFTS.get(4) + "'");
    }

    private static void assertStillJudges(Topic topic, String valid, String invalid) {
        Topic.Output output = topic.send(valid);
        Validator derived = Validator.of(output.schema());
        assertThat(derived.faultsIn(output.document())).as(output.schema()).isEmpty();
        assertThat(derived.faultsIn(topic.send(invalid).document()))
                .as(output.schema())
                .isNotEmpty();
        assertThat(derived.faultsIn(json(valid))).as("without an id").isNotEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            $A                                                  | {'a':1} | {'a':1,'b':1}
            {'additionalProperties':{'type':'integer'}}         | {'a':1} | {'a':'x'}
            {'oneOf':[$A,$B]}                                   | {'b':1} | {'a':1,'b':1}
            {'oneOf':[{'required':['a']},{'required':['b']}]}   | {'b':1} | {'a':1,'b':1}
            {'anyOf':[$A,$B,{'type':'null'}]}                   | {'b':1} | {}
            {'allOf':[{'type':'object'},{'allOf':[$A]}]}        | {'a':1} | {'a':1,'b':1}
            {'$ref':'#/definitions/A','definitions':{'A':$A}}   | {'a':1} | {'a':1,'b':1}
            {'$ref':'#/$defs/A','required':['b'],'$defs':{'A':$A}} | {'a':1} | {'a':1,'b':1}
            {$20,'$ref':'#/$defs/A','required':['b'],'$defs':{'A':{'maxProperties':1}}} | {'b':1} | {'a':1}
            {$4,'id':'http://example.com/a','oneOf':[{'$ref':'#/definitions/a~1b%20c'}],'definitions':{'a/b c':$A}} | {'a':1} | {}
            {'$ref':'#/components/schemas/A','components':{'schemas':{'A':$A}}} | {'a':1} | {}
            {'properties':{'s':{'$id':'/properties/s','$ref':'#/definitions/A'}},'definitions':{'A':$A}} | {'s':{'a':1}} | {'s':{}}
            {$20,'properties':{'s':{'$id':'urn:s','$ref':'#/$defs/A','$defs':{'A':$A}}},'$defs':{'A':$B}} | {'s':{'a':1}} | {'s':{'b':1}}
            {'properties':{'in':{'$ref':'#'}},'additionalProperties':false} | {'in':{'in':{}}} | {'in':{'_id':'x'}}
            {'$ref':'#/$defs/N','$defs':{'N':{'properties':{'in':{'items':{'$ref':'#/$defs/N'}}},'additionalProperties':false}}} | {'in':[{}]} | {'in':[{'b':1}]}
            {$19,'$recursiveAnchor':true,'properties':{'in':{'$recursiveRef':'#'}},'additionalProperties':false} | {'in':{}} | {'in':{'b':1}}
            {$20,'$dynamicAnchor':'n','properties':{'in':{'$dynamicRef':'#n'}},'additionalProperties':false} | {'in':{}} | {'in':{'b':1}}
            {$20,'$ref':'#a','$defs':{'x':{'$anchor':'a','allOf':[$A]}}} | {'a':1} | {}
            {$20,'allOf':[{'properties':{'a':{}}}],'unevaluatedProperties':false} | {'a':1} | {'b':1}
            {'if':{'required':['a']},'then':$A,'else':$B}       | {'b':1} | {'a':1,'b':1}
            {'if':$A,'then':{},'else':{'required':['b']}}       | {'a':1} | {'c':1}
            {'dependencies':{'a':$A,'b':['c']}}                 | {'a':1} | {'b':1}
            {'not':{'required':['b']}}                          | {'a':1} | {'b':1}
            {'not':{'required':['_id']},'required':['a']}       | {'a':1} | {}
            {'maxProperties':1}                                 | {'a':1} | {'a':1,'b':1}
            {'propertyNames':{'pattern':'^[a-z]+$'}}            | {'a':1} | {'A':1}
            {'patternProperties':{'.*':{'type':'integer'}}}     | {'a':1} | {'a':true}
            {'patternProperties':{'^[a-z]+$':{'type':'integer'}},'additionalProperties':false} | {'a':1} | {'a':'x'}
            {'enum':[{'a':1}],'required':['a']}                 | {'a':1} | {}
            {'properties':{'_id':{'type':['null','integer']}},'required':['a']} | {'a':1,'_id':null} | {}
            {'properties':{'$ref':{'const':{'$ref':'#/nowhere'}}}} | {'$ref':{'$ref':'#/nowhere'}} | {'$ref':1}
            """)
    void whatWasValidIsValidAndWhatWasWrongStillIs(String schema, String valid, String invalid) {
        Validator input = Validator.of(json(expand(schema)));
        assertThat(input.faultsIn(json(valid))).isEmpty();
        assertThat(input.faultsIn(json(invalid))).isNotEmpty();

        assertStillJudges(new Topic(expand(schema)), valid, invalid);
    }

    @Test
    void referencesAreCopiedInEachWithItsOwnBase() {
        assertStillJudges(
                new Topic(
                        expand("{'oneOf':[{'$ref':'a.json'},{'$ref':'b'}]}"),
                        "a.json",
                        expand("$A"),
                        "b",
                        expand("$B")),
                "{'b':1}",
                "{}");
        Topic topic = new Topic(
                "{'$id':'https://example.com/s/root','properties':{'in':{'$ref':'lib#/definitions/List'}},'definitions':{'A':false}}",
                "https://example.com/s/lib",
                expand("{'definitions':{'List':{'items':{'$ref':'#/definitions/A'}},'A':$A}}"));
        assertStillJudges(topic, "{'in':[{'a':1}]}", "{'in':[{'b':1}]}");
        assertThat(topic.registry.versions("out-value"))
                .singleElement()
                .satisfies(schema -> assertThat(schema.references()).isEmpty());
    }

    @Test
    void theDerivedTextNeverChanges() {
        Topic topic = new Topic(expand("""
                {$20, '$id':'urn:post', 'title':'Post', 'type':'object', 'additionalProperties':false, 'required':['n'],
                 'properties':{'n':{'minimum':1.10,'connect.index':0}, 'reply':{'$ref':'#','connect.index':1}}}"""));

        assertThat(topic.send(" {'n':2 }"))
                .isEqualTo(new Topic.Output(json(expand("""
                {$20,'title':'Post','type':'object','additionalProperties':false,'required':['_id','n'],\
                'properties':{'_id':{'type':'string','connect.index':2},'n':{'minimum':1.10,'connect.index':0},\
                'reply':{'connect.index':1,'$ref':'#/$defs/Nested'}},\
                '$defs':{'Nested':{'title':'Post','type':'object','additionalProperties':false,'required':['n'],\
                'properties':{'n':{'minimum':1.10,'connect.index':0},'reply':{'connect.index':1,'$ref':'#/$defs/Nested'}}}}}""")), json(" {'_id':'" + HEX + "','n':2 }")));
    }

    /** $S is the id's declaration, and $R the root's demand for it. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            true                                     | {'properties':{$S},$R}
            {'maxProperties':1,'const':{},'enum':[{}]} | {'maxProperties':2,'properties':{$S},$R}
            {'propertyNames':{'maxLength':1}}        | {'propertyNames':{'anyOf':[{'enum':['_id']},{'maxLength':1}]},'properties':{$S},$R}
            {'patternProperties':{'^a':false,'d':false}} | {'patternProperties':{'^a':false,'d':{'anyOf':[false,{'type':'string'}]}},'properties':{$S},$R}
            {'dependencies':{'_id':{'type':'null'}}} | {'dependencies':{'_id':{'anyOf':[{'type':'null'},{}]}},'properties':{$S},$R}
            {'not':{'minProperties':2}}              | {'properties':{$S},$R}
            {'oneOf':[{'minProperties':2},true]}     | {'anyOf':[{'minProperties':2},true],$R}
            {'oneOf':[{'additionalProperties':false}]} | {'oneOf':[{'additionalProperties':false,'properties':{$S}}],$R}
            {'if':{'minProperties':2},'then':false}  | {'allOf':[{'anyOf':[{'allOf':[{'minProperties':2},false]},{}]}],'properties':{$S},$R}
            {'properties':{'_id':{'type':'null','title':'T','default':null}}} | {'properties':{'_id':{'type':'string','title':'T'}},$R}
            {'$ref':'#/$defs/A','title':'T','$defs':{'A':{'items':{'$ref':'#/$defs/A'}}}} | {'items':{'$ref':'#/definitions/A'},'title':'T','properties':{$S},$R,'definitions':{'A':{'items':{'$ref':'#/definitions/A'}}}}
            {$20,'$ref':'#/$defs/A','type':'object','$defs':{'A':{}}} | {$20,'type':'object','allOf':[{}],'properties':{$S},$R}
            """)
    void eachRuleAlwaysGivesTheSameText(String schema, String derived) {
        assertThat(new Topic(expand(schema)).send("{}").schema())
                .isEqualTo(json(
                        expand(derived).replace("$S", "'_id':{'type':'string'}").replace("$R", "'required':['_id']")));
    }

    @ParameterizedTest
    @CsvSource({"oneOf", "anyOf"})
    void aUnionDeclaresTheIdOnlyInItsBranches(String union) {
        String branch = "{'type':'object','properties':{%s'a':{}}}";

        assertThat(new Topic("{'%s':[%s]}".formatted(union, branch.formatted("")))
                        .send("{}")
                        .schema())
                .isEqualTo(json("{'%s':[%s],'required':['_id']}"
                        .formatted(union, branch.formatted("'_id':{'type':'string'},"))));
    }

    @Test
    void notesBesideAReferenceMeanTheSameInEachDraft() {
        String notes = "'readOnly':true,'writeOnly':false,'deprecated':true";
        assertStillJudges(
                new Topic(
                        "{'properties':{'in':{'$ref':'new'}}}",
                        "new",
                        expand("{$20,'items':{'$ref':'#/$defs/A'," + notes + "},'$defs':{'A':$A}}")),
                "{'in':[{'a':1}]}",
                "{'in':[{}]}");
    }

    @Test
    void aKeptIdThatIsNoStringKeepsItsSchemaToo() {
        String schema = "{'properties':{'_id':{'type':['integer','string']}}}";
        Topic topic = new Topic(schema);

        assertThat(topic.send("{'_id':7}")).isEqualTo(new Topic.Output(json(schema), json("{'_id':7}")));
        assertThat(topic.send("{'_id':'own'}"))
                .isEqualTo(new Topic.Output(topic.send("{}").schema(), json("{'_id':'own'}")));
    }

    @Test
    void takesTheSchemaIdFromAHeaderAndKeepsMetadataAndRules() {
        Topic topic = new Topic("true");
        String rules = json("{'domainRules':[{'type':'ENCRYPT'}]}");
        String metadata = json("{'tags':{'**.ssn':['PII']}}");
        int id = topic.registry.register(
                "in-value", RegistrySchema.of("JSON", "{}").withRuleSet(rules).withMetadata(metadata));
        Headers headers = new RecordHeaders().add("__value_schema_id", Framing.frame(id, new byte[0]));

        assertThat(topic.read(splice(topic.splicer, "\ufeff{}".getBytes(UTF_8), headers))
                        .document())
                .isEqualTo(json("{'_id':'" + HEX + "'}"));
        assertThat(topic.registry.versions("out-value"))
                .extracting(RegistrySchema::ruleSet, RegistrySchema::metadata)
                .containsExactly(tuple(rules, metadata));
    }

    @Test
    void refusesBadBytesAndRegistersNothingForThem() {
        Topic topic = new Topic("{}");

        assertRefused(topic.splicer, topic.value("{'a':}"), Reason.MALFORMED)
                .contains("at byte 10 of 11", "serializer");
        assertRefused(topic.splicer, topic.value(""), Reason.MALFORMED);
        assertRefused(topic.splicer, concat(topic.value("{'"), bytes("e9 223a317d")), Reason.MALFORMED)
                .contains("UTF-8");
        assertRefused(topic.splicer, topic.value("[]"), Reason.NOT_A_DOCUMENT);
        assertRefused(topic.splicer, topic.value("{'_id':1,'_id':2}"), Reason.BAD_ID);
        assertRefused(topic.splicer, topic.value("[".repeat(1001)), Reason.TOO_DEEP);
        assertRefused(topic.splicer, bytes("00 00000063 7b7d"), Reason.UNKNOWN_SCHEMA);
        assertRefused(topic.splicer, bytes("7b7d"), Reason.MALFORMED).contains("--format json");
        assertThat(topic.registry.versions("out-value")).isEmpty();
    }

    static Stream<Arguments> unusableSchemas() {
        String doubling = IntStream.range(0, 40)
                .mapToObj(i -> "'%d':{'allOf':[{'$ref':'#/$defs/%d'},{'$ref':'#/$defs/%2$d'}]},".formatted(i, i + 1))
                .collect(Collectors.joining());
        return Stream.of(
                Arguments.of("{'type':", "is not valid JSON"),
                Arguments.of("[]", "an object or a boolean"),
                Arguments.of("{'$ref':'https://example.invalid/a.json'}", "list it as a reference"),
                Arguments.of("{'properties':{'a':{'$ref':'file:a.json'}}}", "list it as a reference"),
                Arguments.of("{'$ref':'#/definitions/missing'}", "#/definitions/missing"),
                Arguments.of("{'allOf':[{'$ref':'#'}]}", "defined by itself"),
                Arguments.of("{'items':".repeat(100) + "{}" + "}".repeat(100), "more than 100"),
                Arguments.of("{'title':'" + "x".repeat(1_000_000) + "'}", "1000000 characters"),
                Arguments.of("{'$ref':'#/$defs/0','$defs':{" + doubling + "'40':{}}}", "1000000 characters"),
                Arguments.of("{'$id':'" + "x".repeat(2001) + "'}", "2000 characters"),
                Arguments.of("{$20,'$ref':'#','$dynamicRef':'#'}", "under allOf"),
                Arguments.of(
                        "{$20,'items':{'$dynamicRef':'a#n'},'$defs':{'a':{'$id':'a','$dynamicAnchor':'n'},'b':{'$id':'b','$dynamicAnchor':'n'}}}",
                        "Use $ref"),
                Arguments.of(
                        "{$20,'$ref':'old','$defs':{'a':{$4,'$id':'old','exclusiveMinimum':true}}}", "mixes drafts"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("unusableSchemas")
    void refusesASchemaWithCauseAndCure(String schema, String words) {
        Topic topic = new Topic(expand(schema));
        assertRefused(topic.splicer, topic.value("{}"), Reason.UNSUPPORTED_SCHEMA)
                .contains(words);
    }

    @Test
    void theSamplePostsStayValid() throws IOException {
        Topic topic = new Topic(Files.readString(Path.of("schemas/post.schema.json")));
        for (String post : Files.readAllLines(Path.of("schemas/posts.jsonl"))) {
            assertStillJudges(topic, post, "{}");
        }
    }
}
