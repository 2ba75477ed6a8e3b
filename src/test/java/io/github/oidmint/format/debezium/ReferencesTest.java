package io.github.oidmint.format.debezium;

import static io.github.oidmint.format.debezium.Events.assertDeadLetter;
import static io.github.oidmint.format.debezium.Events.convert;
import static io.github.oidmint.format.debezium.Events.event;
import static io.github.oidmint.format.debezium.Events.insert;
import static io.github.oidmint.format.debezium.Events.json;
import static io.github.oidmint.format.debezium.Events.key;
import static io.github.oidmint.format.debezium.Events.splicer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.oidmint.SetupException;
import io.github.oidmint.format.key.KeyHash;
import java.util.List;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReferencesTest {
    private static BsonDocument convertWith(String references, byte[] key, byte[] event) {
        return convert(splicer(DebeziumFormat.of().withReferences(references)), key, event);
    }

    private static TableColumns columnsOf(String type, String value) {
        TableColumns table = DebeziumFormat.of()
                .columnsOf(
                        "in",
                        key("no " + type, "'no':" + value),
                        insert("no " + type, "'no':" + value),
                        new RecordHeaders());
        assertThat(table.isText()).containsOnlyKeys("no");
        return table;
    }

    /** The id that the parent's own route gives to the row with this key. */
    private static String idOf(String namespace, byte[] key) {
        byte[] value = DebeziumFormat.of().keyFormat().reader(namespace).valueOf(key, new RecordHeaders());
        return "{$oid:'" + new KeyHash(namespace).of(value) + "'}";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            int32           | 7      | int64                     | 7
            int32           | 7      | decimal:2                 | 'Arw='
            int16           | 7      | numeric                   | {'scale':0,'value':'Bw=='}
            int32:time.Date | 1      | int64:time.MicroTimestamp | 86400000000
            string:data.Uuid | '007e3a52-6c1d-4f0e-9a44-2d5c8e1f7a01' | string | '007e3a52-6c1d-4f0e-9a44-2d5c8e1f7a01'
            string:time.ZonedTimestamp | '1970-01-02T00:00:00Z' | int32:time.Date | 1
            string          | 'é'    | string                    | '\\u00e9'
            """)
    void aForeignKeyBecomesItsParentsIdWhateverTheirTypes(
            String type, String value, String parentType, String parentValue) {
        DebeziumFormat format = DebeziumFormat.of().withReferences("no=parent");
        format.requireFits("parent", columnsOf(parentType, parentValue), columnsOf(type, value), false);

        BsonDocument row = convertWith(
                "customer=shop.customers",
                Events.KEY,
                insert("id int32; customer " + type + "; n int32", "'id':7,'customer':" + value + ",'n':1"));

        assertThat(row.toJson())
                .isEqualTo(BsonDocument.parse("{id:7,customer:"
                                + idOf("shop.customers", key("no " + parentType, "'no':" + parentValue)) + ",n:1}")
                        .toJson());
    }

    @Test
    void aFieldIsAddedForAKeyColumnAndForACompositeKeyInTheParentsOrder() {
        String columns = "id int32; line int16; order int64";
        String references = "id=people:person, order + line = lines : line_ref, order=orders";

        assertThat(convertWith(references, Events.KEY, insert(columns, "'id':7,'line':2,'order':100")))
                .isEqualTo(BsonDocument.parse("{id:7,line:2,order:%s,person:%s,line_ref:%s}"
                        .formatted(
                                idOf("orders", json("[100]")),
                                idOf("people", Events.KEY),
                                idOf("lines", json("[100,2]")))));
        assertThat(convertWith(references, Events.KEY, insert(columns, "'id':7,'line':2,'order':null")))
                .isEqualTo(BsonDocument.parse(
                        "{id:7,line:2,order:null,person:%s,line_ref:null}".formatted(idOf("people", Events.KEY))));
        assertThat(DebeziumFormat.of().withReferences(references).referencedNamespaces())
                .containsExactly("lines", "orders", "people");
    }

    @Test
    void anOptionalReferenceGetsARoutePastARenamedColumn() {
        for (String column : List.of("old", "new")) {
            assertThat(convertWith("old?=p,new?=p", Events.KEY, insert(column + " int32", "'" + column + "':1")))
                    .isEqualTo(BsonDocument.parse("{" + column + ":" + idOf("p", json("[1]")) + "}"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            custmer=p     | which the table lacks. It has id, customer, tags.
            id=p          | --references id=p:FIELD
            customer=p:id | the table has such a column
            tags=p        | holds several values
            """)
    void aReferenceThatDoesNotSuitTheTableStopsTheRoute(String references, String words) {
        byte[] event = insert("id int32; customer int32; tags int32[]", "'id':7,'customer':1,'tags':[]");

        assertThatThrownBy(() -> convertWith(references, Events.KEY, event))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining(words);
    }

    @Test
    void schemasAreNeededInValuesAndInKeysThatOnlyASchemaExplains() {
        byte[] bareKey = json("{'id':7}");

        assertThatThrownBy(() -> convertWith("c=p", Events.KEY, json("{'after':{'c':1},'op':'c'}")))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("value.converter.schemas.enable=true");
        assertThatThrownBy(() -> convertWith("c=p", bareKey, insert("id int32:time.Date; c int32", "'id':7,'c':1")))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("key.converter.schemas.enable=true");
        assertThat(convertWith("c=p", bareKey, insert("id int32; c int32:time.Date", "'id':7,'c':1"))
                        .isObjectId("c"))
                .isTrue();
        assertDeadLetter(
                () -> convertWith("c=p", Events.KEY, json("{'stray':1}")), "wrong-format", "not the change event");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "a",
                "a=",
                "=p",
                "a=p:",
                "a=:f",
                "a+=p:f",
                "a=p,",
                "a=b=c",
                "a+b=p",
                "a=p,a=q",
                "a=p:f,b=p:f",
                "a=p:$f",
                "a=p:f.g",
                "a=p:_id"
            })
    void aMisspeltReferenceIsRefusedAtOnce(String references) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> splicer(DebeziumFormat.of().withReferences(references)));
    }
}
