package io.github.oidmint.tools.deadletters;

import io.github.oidmint.streams.DeadLetters;
import io.github.oidmint.tools.deadletters.MendedFile.Line;
import io.github.oidmint.tools.deadletters.MendedFile.Place;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Matches the lines of a file with the waiting letters. A line mends every letter that holds its record, so that no
 * unmended twin goes back beside it.
 */
final class Mends {
    private record Original(DeadLetter.@Nullable Origin origin, int keyHash, int valueHash) {
        static Original of(DeadLetter letter) {
            return new Original(
                    letter.origin(),
                    Arrays.hashCode(letter.record().key()),
                    Arrays.hashCode(letter.record().value()));
        }
    }

    private final Map<Original, Line> lines = new HashMap<>();
    private final Set<Place> named = new HashSet<>();
    private final List<DeadLetter> rekeyed = new ArrayList<>();

    /** Throws unless each line stands for a waiting letter. */
    void match(MendedFile file, Consumer<Consumer<DeadLetter>> backlog) {
        Map<Place, Line> unmatched = file.lines();
        backlog.accept(letter -> {
            Line line = unmatched.remove(placeOf(letter));
            if (line != null) {
                add(file, line, letter);
            }
        });
        if (!unmatched.isEmpty()) {
            List<Line> left = List.copyOf(unmatched.values());
            throw file.refusal(
                    left.get(0),
                    "no letter waits at its partition and offset, so a resend or a skip has dealt with it, or retention has deleted it. Delete that line%s. 'dead-letters list --records' prints the letters that wait."
                            .formatted(
                                    left.size() == 1
                                            ? ""
                                            : " and the %s more of its kind, of which the last is %s"
                                                    .formatted(
                                                            left.size() - 1,
                                                            left.get(left.size() - 1)
                                                                    .location())));
        }
    }

    private void add(MendedFile file, Line line, DeadLetter letter) {
        ProducerRecord<byte[], byte[]> mended = line.record();
        ConsumerRecord<byte[], byte[]> failed = letter.record();
        if (!originHeaders(mended.headers()).equals(originHeaders(failed.headers()))
                || (mended.timestamp() != null && mended.timestamp() != failed.timestamp())) {
            throw file.refusal(
                    line,
                    "the letter at its partition and offset has another timestamp or other error headers. Check --topic, and keep those parts as 'dead-letters list --records' prints them.");
        }
        boolean hasNewKey = !Arrays.equals(mended.key(), failed.key());
        if (lacksValue(letter, mended) && (hasNewKey || !hasSameHeaders(mended.headers(), failed.headers()))) {
            throw file.refusal(
                    line,
                    "its letter is truncated, so the line has no value. To mend it, fill in the whole record from the input topic.");
        }
        Line twin = lines.putIfAbsent(Original.of(letter), line);
        if (twin != null
                && letter.origin() != null
                && !(Arrays.equals(twin.record().key(), mended.key())
                        && Arrays.equals(twin.record().value(), mended.value())
                        && hasSameHeaders(twin.record().headers(), mended.headers()))) {
            throw file.refusal(
                    line,
                    "it differs from %s, though both letters hold the same record. Keep only the mended line."
                            .formatted(twin.location()));
        }
        named.add(placeOf(letter));
        if (hasNewKey || mended.key() == null) {
            rekeyed.add(letter);
        }
    }

    private static List<@Nullable Header> originHeaders(Headers headers) {
        return Arrays.asList(
                headers.lastHeader(DeadLetters.REASON),
                headers.lastHeader(DeadLetters.TOPIC),
                headers.lastHeader(DeadLetters.PARTITION),
                headers.lastHeader(DeadLetters.OFFSET));
    }

    private static boolean hasSameHeaders(Headers one, Headers other) {
        return DeadLetters.withoutErrors(one).equals(DeadLetters.withoutErrors(other));
    }

    private static boolean lacksValue(DeadLetter letter, ProducerRecord<byte[], byte[]> mended) {
        return letter.isTruncated()
                && Arrays.equals(mended.value(), letter.record().value());
    }

    private static Place placeOf(DeadLetter letter) {
        return new Place(letter.record().partition(), letter.record().offset());
    }

    /** Whether the file has a line for this very letter. */
    boolean names(DeadLetter letter) {
        return named.contains(placeOf(letter));
    }

    /** What replaces the letter's key, value and headers; null if nothing does. */
    @Nullable
    ProducerRecord<byte[], byte[]> of(DeadLetter letter) {
        Line line = lines.isEmpty() ? null : lines.get(Original.of(letter));
        return line == null || lacksValue(letter, line.record()) ? null : line.record();
    }

    /** The letters that get another key, or have none and so may get another own id. */
    List<DeadLetter> rekeyed() {
        return rekeyed;
    }
}
