package io.github.oidmint.streams.reservations;

import io.github.oidmint.id.ObjectIdGenerator;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** Makes one task's new entries, of such a size that a busy partition writes few, and a slow one wastes few ids. */
final class NextReservation {
    private static final int LEAST_COUNT = 64;
    private static final int FIRST_COUNT = 256;
    private static final int GREATEST_COUNT = 65_536;
    /** A burst says little about the next second. */
    private static final int FASTEST_GROWTH = 8;

    private static final long VALID_MS = 1000;

    private final ObjectIdGenerator generator;
    private final InstantSource clock;
    private @Nullable Reservation last;
    private long lastAtMs;
    private long lastAtOffset;

    NextReservation(ObjectIdGenerator generator, InstantSource clock) {
        this.generator = generator;
        this.clock = clock;
    }

    /** An entry for records like the one at this offset, from {@code start} on, with ids that nobody has had. */
    Reservation at(String topicId, long offset, long start, int epoch, long timestamp, long seen, long high) {
        long now = clock.millis();
        int count = count(offset, now);
        last = new Reservation(
                topicId, epoch, start, count, until(timestamp, now), generator.reserve(count), seen, high);
        lastAtMs = now;
        lastAtOffset = offset;
        return last;
    }

    /** Enough for twice the time that it is valid, at the pace since the last entry. */
    private int count(long offset, long now) {
        if (last == null) {
            return FIRST_COUNT;
        }
        double used = offset - lastAtOffset;
        double wanted = Math.min(FASTEST_GROWTH * used, used * 2 * VALID_MS / Math.max(1, now - lastAtMs));
        return (int) Math.max(LEAST_COUNT, Math.min(GREATEST_COUNT, wanted));
    }

    private long until(long timestamp, long now) {
        // Timestamps that run ahead faster than the clock would need an entry each. Their lead is doubled instead.
        boolean outrunsClock = last != null && now - lastAtMs < VALID_MS / 2 && timestamp > last.until();
        long lead = outrunsClock ? Math.max(0, timestamp - now) : 0;
        long until = Math.max(now, timestamp) + VALID_MS + lead;
        return until < timestamp ? Long.MAX_VALUE : until;
    }
}
