package io.github.oidmint.format;

import io.github.oidmint.Internal;
import io.github.oidmint.id.ObjectId;
import org.jspecify.annotations.Nullable;

/** A document that is written by copying its bytes. A new id takes the place of {@code from} up to {@code to}. */
@Internal
public abstract class Splice implements Document {
    protected final byte[] value;
    protected final int from;
    protected final int to;
    private final OwnId ownId;

    protected Splice(byte[] value, int from, int to, OwnId ownId) {
        this.value = value;
        this.from = from;
        this.to = to;
        this.ownId = ownId;
    }

    /** Asked only when a new id is written. */
    protected abstract IdEncoding encoding();

    @Override
    public final OwnId ownId() {
        return ownId;
    }

    /** How many bytes longer this id makes the value. */
    public final int growth(@Nullable ObjectId id) {
        return id == null ? 0 : encoding().length() - (to - from);
    }

    /** Copies a part of the value, with the id if there is one and the part holds its place. Returns the end. */
    public final int copy(int start, int end, @Nullable ObjectId id, byte[] output, int at) {
        if (id == null || from < start || to > end) {
            System.arraycopy(value, start, output, at, end - start);
            return at + end - start;
        }
        System.arraycopy(value, start, output, at, from - start);
        int tail = encoding().write(id, output, at + from - start);
        System.arraycopy(value, to, output, tail, end - to);
        return tail + end - to;
    }
}
