package io.github.oidmint.format.bson;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.oidmint.Internal;

/** The names that a BSON element can have: UTF-8 without a NUL, which ends them. */
@Internal
public final class BsonNames {
    private BsonNames() {}

    public static boolean isValid(String name) {
        return name.indexOf(0) < 0 && UTF_8.newEncoder().canEncode(name);
    }

    /**
     * The id field's name in UTF-8.
     *
     * @throws IllegalArgumentException if BSON cannot hold it
     */
    public static byte[] idField(String name) {
        if (!isValid(name)) {
            throw new IllegalArgumentException(
                    "BSON does not allow the id field's name. Use valid Unicode without a NUL character.");
        }
        return name.getBytes(UTF_8);
    }
}
