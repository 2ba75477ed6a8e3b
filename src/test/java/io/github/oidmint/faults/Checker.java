package io.github.oidmint.faults;

import static io.github.oidmint.faults.Document.FRAME_BYTES;
import static io.github.oidmint.faults.Document.ID_BYTES;
import static io.github.oidmint.faults.Document.ID_OFFSET;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.oidmint.registry.SchemaRegistry;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Holds the committed output and dead letters to the input. It uses none of oidmint's code to read them. */
final class Checker {
    private static final Pattern ID = Pattern.compile("[0-9a-f]{24}");

    enum Finding {
        LOST("lost"),
        DOUBLED("doubled"),
        NEVER_SENT("never sent"),
        REPEATED_ID("repeated ids"),
        CHANGED_ID("committed ids that changed"),
        OUT_OF_ORDER("out of order, or in another partition"),
        CHANGED_DOCUMENT("changed apart from _id"),
        BAD_PASSED("bad records passed"),
        GOOD_DEAD_LETTERED("good records dead-lettered"),
        WRONG_DEAD_LETTER("dead letters with a wrong reason or value");

        final String label;

        Finding(String label) {
            this.label = label;
        }
    }

    /** A document's id, as a reader of committed records saw it during the run. */
    record Sighting(int number, String id) {}

    private record SchemaIds(int input, int output) {}

    private final List<Document> sent;
    private final SchemaRegistry registry;
    private final Map<Finding, BitSet> findings = new EnumMap<>(Finding.class);
    private final BitSet arrived = new BitSet();
    private final @Nullable String[] idByNumber;
    private final Set<String> ids = new HashSet<>();
    private final Map<TopicPartition, Integer> lastNumbers = new HashMap<>();
    private final Map<SchemaIds, Boolean> derived = new HashMap<>();

    Checker(List<Document> sent, SchemaRegistry registry) {
        this.sent = sent;
        this.registry = registry;
        this.idByNumber = new String[sent.size()];
    }

    void output(ConsumerRecord<byte[], byte[]> record) {
        arrive(record).ifPresent(input -> {
            String id = Document.idIn(record.value());
            idByNumber[input.number()] = id;
            noteIf(!ids.add(id), Finding.REPEATED_ID, input.number());
            if (input.reason() != null) {
                note(Finding.BAD_PASSED, input.number());
            } else if (!ID.matcher(id).matches() || !addsOnlyAnId(input.value(), record.value())) {
                note(Finding.CHANGED_DOCUMENT, input.number());
            }
        });
    }

    void deadLetter(ConsumerRecord<byte[], byte[]> record) {
        arrive(record).ifPresent(input -> {
            Header reason = record.headers().lastHeader("oidmint.error.reason");
            if (input.reason() == null) {
                note(Finding.GOOD_DEAD_LETTERED, input.number());
            } else if (reason == null
                    || !input.reason().equals(new String(reason.value(), UTF_8))
                    || !Arrays.equals(input.value(), record.value())) {
                note(Finding.WRONG_DEAD_LETTER, input.number());
            }
        });
    }

    /** The numbers of the documents that each finding applies to, once both topics are read. Empty if all is well. */
    Map<Finding, BitSet> finish(List<Sighting> sightings) {
        IntStream.range(0, sent.size()).forEach(number -> noteIf(!arrived.get(number), Finding.LOST, number));
        sightings.stream()
                .filter(seen -> wasSent(seen.number()) && !seen.id().equals(idByNumber[seen.number()]))
                .forEach(seen -> note(Finding.CHANGED_ID, seen.number()));
        return findings;
    }

    private Optional<Document> arrive(ConsumerRecord<byte[], byte[]> record) {
        int number = Document.numberIn(record.key());
        if (!wasSent(number)) {
            // It has no number to go by.
            note(Finding.NEVER_SENT, Math.toIntExact(record.offset()));
            return Optional.empty();
        }
        Document input = sent.get(number);
        noteIf(arrived.get(number), Finding.DOUBLED, number);
        arrived.set(number);
        Integer last = lastNumbers.put(new TopicPartition(record.topic(), record.partition()), number);
        noteIf(
                record.partition() != input.partition() || (last != null && number < last),
                Finding.OUT_OF_ORDER,
                number);
        return Optional.of(input);
    }

    private boolean wasSent(int number) {
        return number >= 0 && number < sent.size();
    }

    private boolean addsOnlyAnId(byte[] input, byte[] output) {
        var schemas = new SchemaIds(
                ByteBuffer.wrap(input).getInt(1), ByteBuffer.wrap(output).getInt(1));
        return output[0] == 0
                && output[FRAME_BYTES] == 2 * ID_BYTES // A length, in zigzag.
                && Arrays.equals(input, FRAME_BYTES, input.length, output, ID_OFFSET + ID_BYTES, output.length)
                && derived.computeIfAbsent(schemas, this::addsOnlyAnIdField);
    }

    private boolean addsOnlyAnIdField(SchemaIds schemas) {
        List<Schema.Field> fields = fields(schemas.output());
        return !fields.isEmpty()
                && fields.get(0).name().equals("_id")
                && fields.get(0).schema().getType() == Schema.Type.STRING
                && fields.subList(1, fields.size()).equals(fields(schemas.input()));
    }

    private List<Schema.Field> fields(int schemaId) {
        return registry.findById(schemaId, null)
                .map(found -> new Schema.Parser().parse(found.text()))
                .filter(schema -> schema.getType() == Schema.Type.RECORD)
                .map(Schema::getFields)
                .orElse(List.of());
    }

    private void noteIf(boolean applies, Finding finding, int number) {
        if (applies) {
            note(finding, number);
        }
    }

    private void note(Finding finding, int number) {
        findings.computeIfAbsent(finding, unused -> new BitSet()).set(number);
    }
}
