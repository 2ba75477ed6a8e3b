package io.github.oidmint.id;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObjectIdTest {
    @ParameterizedTest
    @CsvSource({
        "4f0bc11d5a5904bae2b767a7, 2012-01-10T04:39:57Z, 0x5a5904, 0xbae2, 12019623",
        "4f0bc1245a5904bae2b767a8, 2012-01-10T04:40:04Z, 0x5a5904, 0xbae2, 12019624",
        "4f0cf96bbc8c53013bb90682, 2012-01-11T02:52:27Z, 0xbc8c53, 0x013b, 12125826"
    })
    void takesApartIdsThatMongoDbMade(String hex, Instant time, int machine, int process, int counter) {
        ObjectId id = ObjectId.parse(hex.toUpperCase(Locale.ROOT));

        assertThat(id.time()).isEqualTo(time);
        assertThat(id.node()).isEqualTo(new Node(machine, process));
        assertThat(id.counter()).isEqualTo(counter);
        assertThat(ObjectId.of(time.getEpochSecond(), id.node(), counter)).hasToString(hex);
    }

    @Test
    void readsSecondsAsUnsigned() {
        List<ObjectId> ids = Stream.of("00000000", "7fffffff", "80000000", "ffffffff")
                .map(seconds -> ObjectId.parse(seconds + "0".repeat(16)))
                .toList();

        assertThat(ids).isSorted();
        assertThat(ids).map(id -> id.time().atZone(ZoneOffset.UTC).getYear()).containsExactly(1970, 2038, 2038, 2106);
    }

    @ParameterizedTest
    @CsvSource({"4f0bc11d5a5904bae2b767a, this has 23", "4f0bc11d5a5904bae2b767ag, character 24 is 'g'"})
    void saysWhatIsWrongWithOtherText(String text, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ObjectId.parse(text))
                .withMessageEndingWith(cause);
    }

    @Property(seed = "1")
    void agreesWithTheMongoDbDriver(@ForAll @Size(12) byte[] one, @ForAll @Size(12) byte[] other) {
        ObjectId ours = ObjectId.fromBytes(one);
        var theirs = new org.bson.types.ObjectId(one);

        assertThat(ours.toHex()).isEqualTo(theirs.toHexString());
        assertThat(ours.toBytes()).isEqualTo(one);
        assertThat(ours.time()).isEqualTo(theirs.getDate().toInstant());
        assertThat(Integer.signum(ours.compareTo(ObjectId.fromBytes(other))))
                .isEqualTo(Integer.signum(theirs.compareTo(new org.bson.types.ObjectId(other))));
    }
}
