package io.github.oidmint.faults;

import static io.github.oidmint.faults.Checker.Finding.BAD_PASSED;
import static io.github.oidmint.faults.Checker.Finding.CHANGED_DOCUMENT;
import static io.github.oidmint.faults.Checker.Finding.CHANGED_ID;
import static io.github.oidmint.faults.Checker.Finding.DOUBLED;
import static io.github.oidmint.faults.Checker.Finding.GOOD_DEAD_LETTERED;
import static io.github.oidmint.faults.Checker.Finding.LOST;
import static io.github.oidmint.faults.Checker.Finding.NEVER_SENT;
import static io.github.oidmint.faults.Checker.Finding.OUT_OF_ORDER;
import static io.github.oidmint.faults.Checker.Finding.REPEATED_ID;
import static io.github.oidmint.faults.Checker.Finding.WRONG_DEAD_LETTER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.faults.Checker.Finding;
import io.github.oidmint.faults.Checker.Sighting;
import io.github.oidmint.registry.InMemorySchemaRegistry;
import io.github.oidmint.registry.RegistrySchema;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test spoils a faultless result in one way. */
class CheckerTest {
    private static final int BAD = 12;

    private final InMemorySchemaRegistry registry = new InMemorySchemaRegistry();
    private final int inputSchema = register("{'name':'n','type':'int'}");
    private final int outputSchema = register("{'name':'_id','type':'string'},{'name':'n','type':'int'}");
    private final List<Document> sent = IntStream.rangeClosed(0, BAD)
            .mapToObj(n -> new Document(
                    n,
                    ByteBuffer.allocate(6)
                            .putInt(1, inputSchema)
                            .put(5, (byte) n)
                            .array(),
                    n == BAD ? "malformed" : null))
            .toList();
    private final List<ConsumerRecord<byte[], byte[]>> output = new ArrayList<>();
    private final List<ConsumerRecord<byte[], byte[]>> deadLetters = new ArrayList<>();
    private final List<Sighting> sightings = new ArrayList<>();

    @BeforeEach
    void makeAFaultlessResult() {
        IntStream.range(0, BAD).forEach(n -> output.add(passed(n, id(n))));
        deadLetters.add(deadLetter(BAD, "malformed"));
        sightings.add(new Sighting(0, id(0)));
    }

    @Test
    void findsNothingInAFaultlessResult() {
        assertThat(findings()).isEmpty();
    }

    @Test
    void findsALostDocument() {
        output.remove(3);
        assertThat(findings()).containsExactly(LOST);
    }

    @Test
    void findsALostDeadLetter() {
        deadLetters.clear();
        assertThat(findings()).containsExactly(LOST);
    }

    @Test
    void findsADocumentThatCameTwiceUnderTwoIds() {
        output.add(passed(11, id(99)));
        assertThat(findings()).containsExactly(DOUBLED);
    }

    @Test
    void findsADoubledDeadLetter() {
        deadLetters.add(deadLetter(BAD, "malformed"));
        assertThat(findings()).containsExactly(DOUBLED);
    }

    @Test
    void findsARecordThatWasNeverSent() {
        output.add(new ConsumerRecord<>("output", 0, 0, null, null));
        assertThat(findings()).containsExactly(NEVER_SENT);
    }

    @Test
    void findsTwoDocumentsWithOneId() {
        output.set(3, passed(3, id(4)));
        assertThat(findings()).containsExactly(REPEATED_ID);
    }

    @Test
    void findsAnIdThatChangedAfterItWasSeenCommitted() {
        output.set(0, passed(0, id(99)));
        assertThat(findings()).containsExactly(CHANGED_ID);
    }

    @Test
    void findsASwapWithinAPartition() {
        Collections.swap(output, 1, 1 + Document.PARTITIONS);
        assertThat(findings()).containsExactly(OUT_OF_ORDER);
    }

    @Test
    void findsADocumentInAnotherPartition() {
        output.set(
                3,
                new ConsumerRecord<>(
                        "output", 4, 0, output.get(3).key(), output.get(3).value()));
        assertThat(findings()).containsExactly(OUT_OF_ORDER);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 4, 5, 6, 30})
    void findsAChangeInTheFrameTheIdOrTheBody(int index) {
        output.get(3).value()[index] ^= 0x40;
        assertThat(findings()).containsExactly(CHANGED_DOCUMENT);
    }

    @Test
    void findsAnOutputSchemaThatRenamesAField() {
        int renamed = register("{'name':'_id','type':'string'},{'name':'m','type':'int'}");
        ByteBuffer.wrap(output.get(3).value()).putInt(1, renamed);
        assertThat(findings()).containsExactly(CHANGED_DOCUMENT);
    }

    @Test
    void findsABadRecordInTheOutput() {
        deadLetters.clear();
        output.add(passed(BAD, id(BAD)));
        assertThat(findings()).containsExactly(BAD_PASSED);
    }

    @Test
    void findsAGoodRecordAmongTheDeadLetters() {
        output.remove(3);
        deadLetters.add(deadLetter(3, "unknown-schema"));
        assertThat(findings()).containsExactly(GOOD_DEAD_LETTERED);
    }

    @Test
    void findsADeadLetterWithAnotherReason() {
        deadLetters.set(0, deadLetter(BAD, "bad-id"));
        assertThat(findings()).containsExactly(WRONG_DEAD_LETTER);
    }

    @Test
    void findsADeadLetterWithAnotherValue() {
        deadLetters.get(0).value()[5]++;
        assertThat(findings()).containsExactly(WRONG_DEAD_LETTER);
    }

    private Set<Finding> findings() {
        Checker checker = new Checker(sent, registry);
        output.forEach(checker::output);
        deadLetters.forEach(checker::deadLetter);
        return checker.finish(sightings).keySet();
    }

    private ConsumerRecord<byte[], byte[]> passed(int number, String id) {
        ByteBuffer value = ByteBuffer.allocate(31).put((byte) 0).putInt(outputSchema);
        value.put((byte) 48).put(id.getBytes(UTF_8)).put((byte) number);
        Document input = sent.get(number);
        return new ConsumerRecord<>("output", input.partition(), 0, input.key(), value.array());
    }

    private ConsumerRecord<byte[], byte[]> deadLetter(int number, String reason) {
        Document input = sent.get(number);
        var letter = new ConsumerRecord<>(
                "dead-letters", input.partition(), 0, input.key(), input.value().clone());
        letter.headers().add("oidmint.error.reason", reason.getBytes(UTF_8));
        return letter;
    }

    private static String id(int counter) {
        return "4f0bc11d5a5904ba" + HexFormat.of().toHexDigits(counter);
    }

    private int register(String fields) {
        String schema = "{'type':'record','name':'Post','fields':[" + fields + "]}";
        return registry.register("posts", RegistrySchema.avro(schema.replace('\'', '"')));
    }
}
