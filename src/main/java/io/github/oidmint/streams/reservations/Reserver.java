package io.github.oidmint.streams.reservations;

import io.github.oidmint.id.ObjectId;
import org.jspecify.annotations.Nullable;

/**
 * The protocol, as one task follows it. A record's id comes from the first entry in log order that covers it. If none
 * does, the task appends one, reads the log up to it, and looks again. So a zombie and its successor agree with no lock:
 * both obey the earlier entry. Ids that were reserved and not used are never used.
 */
final class Reserver {
    /** A record that retention has deleted since it was fetched. Its entry may have been trimmed, so it can have no id. */
    static final class RecordDeletedException extends RuntimeException {}

    /**
     * How long before a record's fetch the topic id may have been confirmed. Deleting a topic, making it again, filling
     * it and fetching from it takes longer than the first. The second is for an entry that this task has just written,
     * whose ids no record of the old topic can have got from anyone else.
     */
    private static final long CONFIRM_OTHERS_MS = 100;

    private static final long CONFIRM_OWN_MS = 1000;

    private final ReservationLog log;
    private final InputPartition input;
    private final NextReservation next;
    private final int entriesPerRead;

    private @Nullable LogView view;
    private long lastOffset = -1;

    Reserver(ReservationLog log, InputPartition input, NextReservation next, int entriesPerRead) {
        this.log = log;
        this.input = input;
        this.next = next;
        this.entriesPerRead = entriesPerRead;
    }

    /**
     * The id of a record. After a time-out, call it again.
     *
     * @param timestamp 0 if the record has none
     * @param fetchedByMs a time by which the record had been fetched
     */
    ObjectId idFor(long offset, int epoch, long timestamp, long fetchedByMs) {
        if (offset <= lastOffset) {
            // Offsets come back after a time-out, but also when the input was truncated or made again.
            input.doubtTopicId();
            view = null;
        }
        lastOffset = offset;
        while (true) {
            try {
                if (view == null || !view.reaches(offset)) {
                    view = new LogView(log, input, offset, entriesPerRead);
                }
                LogView.Known entry = view.firstCovering(offset, epoch, timestamp);
                input.confirmTopicId(
                        fetchedByMs - (entry == null || entry.isOwn() ? CONFIRM_OWN_MS : CONFIRM_OTHERS_MS));
                if (entry != null) {
                    return entry.reservation().idAt(offset);
                }
                if (!view.isAppending()) {
                    beginAppend(view, offset, offset, epoch, timestamp);
                }
                if (!view.awaitAppend(offset)) {
                    view = null;
                }
            } catch (ReservationLog.TrimmedException e) {
                view = null;
            }
        }
    }

    /**
     * Sends the entry that a fetched record will need, or those soon after it, and does not wait. So a busy partition never
     * waits, and the tasks of one stream thread share a round trip, where each would wait for its own.
     */
    void expect(long offset, int epoch, long timestamp) {
        if (view != null && offset > lastOffset && !view.isAppending()) {
            long gap = view.nextGap(offset, epoch, timestamp);
            if (gap != LogView.NONE) {
                beginAppend(view, offset, gap, epoch, timestamp);
            }
        }
    }

    private void beginAppend(LogView behind, long offset, long start, int epoch, long timestamp) {
        behind.beginAppend(next.at(input.topicId(), offset, start, epoch, timestamp, behind.position(), behind.high()));
    }
}
