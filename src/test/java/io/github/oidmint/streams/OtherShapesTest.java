package io.github.oidmint.streams;

import static io.github.oidmint.format.Splices.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.oidmint.format.BadRecordException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A value in another format or framing is a dead letter that names it. */
class OtherShapesTest extends AnyFormat {
    private byte[] row(String fields, String datum) {
        return framed("AVRO", "{'type':'record','name':'Row','fields':[" + fields + "]}", bytes(datum));
    }

    private String deadLetter(String format, byte[] value) {
        return catchThrowableOfType(BadRecordException.class, () -> enrich(route(format), value))
                .getMessage();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            apicurio.value.globalId=7      | 0261                                       | Apicurio's framing & headers.enabled=false
            apicurio.value.contentId=7     | 0000000009 61                              | Apicurio's framing
                                           | 00 0000000000000007 0261                   | Apicurio's framing & as-confluent=true & send-indexes=true
                                           | 0300 b7b4a7f09c964e4aa687fb5de9ef0c63 0261 | AWS Glue's framing
                                           | 0305 b7b4a7f09c964e4aa687fb5de9ef0c63 789c | AWS Glue's framing
                                           | 03 00000007 0261                           | Cloudera's framing & serdes.protocol.version
                                           | 01 0000000000000007 00000001 0861616161    | Cloudera's framing
            content-type=avro/binary+0a1b2 | 0261                                       | Azure
                                           | c301 0102030405060708 0261                 | single-object encoding
                                           | 4f626a01 04                                | whole Avro file
            """)
    void aDeadLetterNamesEachWellKnownFraming(String header, String value, String words) {
        if (header != null) {
            headers.add(header.split("=", 2)[0], header.split("=", 2)[1].getBytes(UTF_8));
        }
        for (String format : List.of("avro", "protobuf", "json-schema", "json", "connect-json", "bson")) {
            assertThat(deadLetter(format, bytes(value))).contains(words.split(" & "));
        }
    }

    @Test
    void damageInTheRightFramingBlamesNoOther() {
        assertThat(deadLetter("avro", row("{'name':'s','type':'string'}", "08")))
                .doesNotContain("framing");
        assertThat(deadLetter("avro", bytes("00 00000063 00000000"))).doesNotContain("framing");
    }

    @Test
    void everyWrongFormatNamesTheRightOneAtOnce() {
        Map<String, byte[]> values = Map.of(
                "avro", row("{'name':'s','type':'string'}", "0261"),
                "protobuf", framed("PROTOBUF", "message M { optional int32 n = 1; }", bytes("00 0801")),
                "json-schema", wrapped("json-schema", "{'n':1}"),
                "json", wrapped("json", "{'n':1}"),
                "connect-json", wrapped("connect-json", "{'n':1}"),
                "bson", bytes("08000000 0a6e00 00"));

        values.forEach((right, value) -> values.keySet().forEach(chosen -> {
            if (!chosen.equals(right)) {
                assertThat(deadLetter(chosen, value))
                        .as("%s as %s", right, chosen)
                        .containsPattern("--format " + right + "[.,]");
            }
        }));
    }
}
