package io.github.oidmint.claim;

import java.util.function.Consumer;

/** One reader's view of a log that everyone sees in the same order. */
interface ClaimLog {
    /** The offset after the last record. */
    long end();

    /** Appends a claim, perhaps more than once, and returns the offset of a copy that is safely stored. */
    long append(Claim claim);

    /** Goes on from where the last read stopped, at first from the start, until at least {@code end}. */
    void readUntil(long end, Consumer<Claim> reader);
}
