package io.github.oidmint.format.avro;

import io.github.oidmint.Internal;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;

/** The text of Avro's {@code uuid}. Stricter than {@code UUID.fromString}, which pads short groups with zeros. */
@Internal
public final class UuidText {
    static final int LENGTH = 36;

    private static final Pattern GROUPS = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private UuidText() {}

    /** The sixteen bytes, if the text is 8-4-4-4-12 hex digits. */
    public static Optional<byte[]> parse(String text) {
        return GROUPS.matcher(text).matches()
                ? Optional.of(HexFormat.of().parseHex(text.replace("-", "")))
                : Optional.empty();
    }
}
