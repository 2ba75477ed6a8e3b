package io.github.oidmint.streams.reservations;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What one task knows of its log: the entries up to {@link #position} that could cover its present offset or a later one.
 * It reads only as far as it must, and holds a bounded number of entries. Offsets must be asked for in ascending order.
 */
final class LogView {
    /** An entry, and whether this view has appended it. */
    record Known(long position, Reservation reservation, boolean isOwn) {}

    static final long NONE = -1;

    private static final int READS_HELD = 4;

    private final ReservationLog log;
    private final String topicId;
    private final int entriesPerRead;

    /** Those whose range holds the present offset, in log order. */
    private final List<Known> current = new ArrayList<>();
    /** Those that start later, the soonest first. */
    private final TreeSet<Known> ahead = new TreeSet<>(
            Comparator.comparingLong((Known entry) -> entry.reservation().start())
                    .thenComparingLong(Known::position));

    private long nextStart = Long.MAX_VALUE;
    /** From this offset on, entries were left out for want of room. */
    private long horizon = Long.MAX_VALUE;

    private long position;
    private long end;
    private long high;
    private @Nullable Reservation own;
    private @Nullable LongSupplier appending;

    /** Finds where to begin reading for this offset, at a cost that does not grow with the log. */
    LogView(ReservationLog log, InputPartition input, long offset, int entriesPerRead) {
        this.log = log;
        this.topicId = input.topicId();
        this.entriesPerRead = entriesPerRead;
        this.end = log.end();
        long start = end == 0 ? 0 : log.start();
        Reservation shortcut = bisect(start, offset);
        if (shortcut != null && shortcut.seen() >= start) {
            position = shortcut.seen();
            high = shortcut.high();
        } else if (start > 0) {
            // The entries that are gone had another topic id, or ended where the input starts, or before.
            position = start;
            input.doubtTopicId();
            high = input.start();
            if (offset < high) {
                throw new Reserver.RecordDeletedException();
            }
        }
    }

    /** A late entry whose writer had seen none that reaches this offset. Most starts are near the end, so it looks there first. */
    private @Nullable Reservation bisect(long start, long offset) {
        Reservation shortcut = null;
        long low = start;
        long top = end;
        for (long probe = top - entriesPerRead; top - low > entriesPerRead; probe = (low + top) >>> 1) {
            // An entry that has seen more than there was before it was meant for a log that has been deleted since.
            Reservation found = log.read(probe, probe + 1).stream()
                    .filter(entry -> entry.reservation().seen() <= entry.position())
                    .map(ReservationLog.Entry::reservation)
                    .filter(entry -> entry.topicId().equals(topicId))
                    .findAny()
                    .orElse(null);
            if (found != null && found.high() > offset) {
                top = probe;
            } else {
                low = probe;
                shortcut = found == null ? shortcut : found;
            }
        }
        return shortcut;
    }

    /** Whether it has all that it has read for this offset. If not, a new view is needed. */
    boolean reaches(long offset) {
        return offset < horizon;
    }

    /** Null if no entry up to the log's last known end covers the record. */
    @Nullable
    Known firstCovering(long offset, int epoch, long timestamp) {
        while (true) {
            advanceTo(offset);
            for (int i = 0; i < current.size(); i++) {
                Reservation entry = current.get(i).reservation();
                if (entry.covers(offset, epoch, timestamp)) {
                    return current.get(i);
                } else if (entry.end() <= offset) {
                    current.remove(i--);
                }
            }
            if (position >= end) {
                return null;
            }
            long to = Math.min(end, position + entriesPerRead);
            log.read(position, to).forEach(entry -> take(entry.position(), entry.reservation(), offset));
            position = to;
        }
    }

    /** Whether an append has been sent, and not yet waited for. */
    boolean isAppending() {
        return appending != null;
    }

    /**
     * The offset from which a new entry will soon be needed, judging by a record that is still to come; else {@link #NONE}.
     * That is its own offset, or the end of an own entry whose last quarter it is in. Reads nothing.
     */
    long nextGap(long offset, int epoch, long timestamp) {
        long gap = offset;
        for (int i = 0; i < current.size(); i++) {
            Reservation entry = current.get(i).reservation();
            if (entry.covers(offset, epoch, timestamp)) {
                if (entry.end() - offset > entry.count() / 4 || !current.get(i).isOwn()) {
                    return NONE;
                }
                gap = Math.max(gap, entry.end());
            }
        }
        return position >= end && gap < nextStart && reaches(gap) ? gap : NONE;
    }

    void beginAppend(Reservation reservation) {
        own = reservation;
        appending = log.append(reservation);
    }

    /** Returns false if the log is shorter than what was read, and so is another log. */
    boolean awaitAppend(long offset) {
        LongSupplier result = requireNonNull(appending);
        appending = null;
        long landed = result.getAsLong();
        end = landed + 1;
        if (landed < position) {
            return false;
        }
        // Unless it has landed directly behind what was read, another writer's entry may be first, and must be read
        // back.
        if (landed == position) {
            take(landed, requireNonNull(own), offset);
            position = end;
        }
        return true;
    }

    long position() {
        return position;
    }

    /** The greatest end of an entry before {@link #position}. */
    long high() {
        return high;
    }

    private void take(long at, Reservation entry, long offset) {
        if (!entry.topicId().equals(topicId)) {
            return;
        }
        high = Math.max(high, entry.end());
        if (entry.end() <= offset || entry.start() >= horizon) {
            return;
        }
        Known known = new Known(at, entry, entry.equals(own));
        if (entry.start() <= offset) {
            current.add(known);
            return;
        }
        ahead.add(known);
        nextStart = Math.min(nextStart, entry.start());
        if (ahead.size() > READS_HELD * entriesPerRead) {
            horizon = Math.min(
                    horizon, requireNonNull(ahead.pollLast()).reservation().start());
        }
    }

    private void advanceTo(long offset) {
        if (offset < nextStart) {
            return;
        }
        while (!ahead.isEmpty() && ahead.first().reservation().start() <= offset) {
            current.add(ahead.pollFirst());
        }
        current.sort(Comparator.comparingLong(Known::position));
        nextStart =
                ahead.isEmpty() ? Long.MAX_VALUE : ahead.first().reservation().start();
    }
}
