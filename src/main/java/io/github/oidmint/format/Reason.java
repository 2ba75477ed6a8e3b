package io.github.oidmint.format;

import io.github.oidmint.Internal;
import java.util.Locale;

/** Why a record became a dead letter. */
@Internal
public enum Reason {
    MALFORMED,
    NOT_A_DOCUMENT,
    WRONG_FORMAT,
    UNKNOWN_SCHEMA,
    UNSUPPORTED_SCHEMA,
    BAD_ID,
    TOO_DEEP,
    TOO_LARGE,
    NO_KEY,
    NO_ID,
    REPEATED,
    OVERTAKEN;

    private final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');

    /** The spelling in dead letters and metrics, such as {@code too-deep}. Users store it, so it never changes. */
    public String label() {
        return label;
    }
}
