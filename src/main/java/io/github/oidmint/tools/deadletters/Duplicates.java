package io.github.oidmint.tools.deadletters;

import static java.util.stream.Collectors.toCollection;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Finds the dead letters that hold the same record as an earlier one, as after an offset reset. Between rounds it keeps
 * one offset for each input partition, and so reads the earlier letters again when a round goes back behind that.
 *
 * <p>Applications with one input share a dead-letter topic by default, and each needs its own letter's attempt. Within a
 * round, one record carries them all.
 */
final class Duplicates {
    /** Reads the backlog from its start up to the round. */
    interface EarlierLetters {
        void forEach(Consumer<DeadLetter> action);
    }

    /** The origin alone does not tell: a topic that was made again has other records at the same offsets. */
    private record Identity(
            DeadLetter.Origin origin,
            @Nullable ByteBuffer key,
            @Nullable ByteBuffer value,
            @Nullable Header attempt) {
        static Identity of(ResendRecord resend) {
            return new Identity(
                    resend.origin(),
                    wrap(resend.record().key()),
                    wrap(resend.record().value()),
                    resend.attempt());
        }

        Identity inAnyApplication() {
            return new Identity(origin, key, value, null);
        }

        private static @Nullable ByteBuffer wrap(byte @Nullable [] bytes) {
            return bytes == null ? null : ByteBuffer.wrap(bytes);
        }
    }

    private final Function<DeadLetter, @Nullable ResendRecord> prepare;
    private final Map<TopicPartition, Long> highestOffsets = new HashMap<>();

    /** The function gives null for a letter that cannot go back, which makes no later one a duplicate. */
    Duplicates(Function<DeadLetter, @Nullable ResendRecord> prepare) {
        this.prepare = prepare;
    }

    /** The round without its duplicates, which go to {@code removed}. Rounds must come in the backlog's order. */
    List<ResendRecord> remove(List<ResendRecord> round, EarlierLetters earlier, Consumer<ResendRecord> removed) {
        Set<DeadLetter.Origin> suspects = outOfOrder(round);
        if (suspects.isEmpty()) {
            return round;
        }
        Set<Identity> unseen = round.stream()
                .filter(resend -> suspects.contains(resend.origin()))
                .map(Identity::of)
                .collect(toCollection(HashSet::new));
        earlier.forEach(letter -> {
            ResendRecord resend = suspects.contains(letter.origin()) ? prepare.apply(letter) : null;
            if (resend != null) {
                unseen.remove(Identity.of(resend));
            }
        });
        List<ResendRecord> distinct = new ArrayList<>();
        Map<Identity, ResendRecord> carriers = new HashMap<>();
        for (ResendRecord resend : round) {
            Identity identity = Identity.of(resend);
            if (!suspects.contains(resend.origin())) {
                distinct.add(resend);
            } else if (unseen.remove(identity)
                    && !joins(resend, carriers.putIfAbsent(identity.inAnyApplication(), resend))) {
                distinct.add(resend);
            } else {
                removed.accept(resend);
            }
        }
        return distinct;
    }

    /** Has the carrier take this one's attempt along, unless it could be passed over where this one would not be. */
    private static boolean joins(ResendRecord resend, @Nullable ResendRecord carrier) {
        if (carrier == null || !Objects.equals(carrier.key(), resend.key())) {
            return false;
        }
        if (resend.attempt() != null) {
            carrier.record().headers().add(resend.attempt());
        }
        return true;
    }

    private Set<DeadLetter.Origin> outOfOrder(List<ResendRecord> round) {
        Set<DeadLetter.Origin> origins = new HashSet<>();
        for (ResendRecord resend : round) {
            DeadLetter.Origin origin = resend.origin();
            if (origin.offset() <= highestOffsets.getOrDefault(origin.partition(), -1L)) {
                origins.add(origin);
            }
            highestOffsets.merge(origin.partition(), origin.offset(), Math::max);
        }
        return origins;
    }
}
