package io.github.oidmint.tools.deadletters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.Stream;
import org.bson.RawBsonDocument;
import org.junit.jupiter.api.Test;

class OwnIdsTest {
    private static final String HEX = "4f0bc11da172ce0001000000";

    private static byte[] ofJson(String singleQuoted) {
        return OwnIds.of(singleQuoted.replace('\'', '"').getBytes(UTF_8));
    }

    private static byte[] ofBson(String json) {
        var bytes = RawBsonDocument.parse(json).getByteBuffer();
        return OwnIds.of(Arrays.copyOf(bytes.array(), bytes.remaining()));
    }

    @Test
    void areEqualForTheRecordsOfOneDocumentOnly() {
        assertThat(ofJson("{'_id':{'$oid':'" + HEX + "'}}"))
                .isNotNull()
                .isEqualTo(ofJson("{'v':2,'_id':'" + HEX + "'}"))
                .isEqualTo(ofBson("{_id:{$oid:'" + HEX + "'}}"));
        assertThat(ofJson("\uFEFF { '_id' : 'a' }"))
                .isEqualTo(ofJson("{'v':2,'_id':'a'}"))
                .isNotEqualTo(ofJson("{'_id':'b'}"));
        assertThat(ofBson("{_id:7}")).isEqualTo(ofBson("{v:2,_id:7}")).isNotEqualTo(ofBson("{_id:8}"));
    }

    @Test
    void doNotDependOnTheSpelling() {
        assertThat(ofJson("{'_id':'a\\/\\u00e9'}")).isEqualTo(ofJson("{'_id':'a/é'}"));
        assertThat(ofJson("{'_id':{'a': 1}}")).isNotNull().isEqualTo(ofJson("{'_id':{'a':1}}"));
        assertThat(ofJson("{'_id':7}"))
                .isEqualTo(ofJson("{'_id':7.0}"))
                .isEqualTo(ofJson("{'_id':{'$numberLong':'7'}}"))
                .isEqualTo(ofBson("{_id:{$numberLong:'7'}}"))
                .isNotEqualTo(ofJson("{'_id':'7'}"));
    }

    @Test
    void areMissingFromWhatShowsNone() {
        assertThat(Stream.of("", "null", "{}", "{'_id':''}", "{'_id':7,}", "\0\0\0\0\1\0"))
                .allMatch(value -> ofJson(value) == null);
    }
}
