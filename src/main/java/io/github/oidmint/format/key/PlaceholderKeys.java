package io.github.oidmint.format.key;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.oidmint.Internal;
import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.OwnId;
import io.github.oidmint.format.Reason;
import java.util.Arrays;
import java.util.stream.Stream;

/** Refuses the keys that programs write by accident, under which all their records would be one document. */
@Internal
public final class PlaceholderKeys {
    /** Not {@code None} or {@code NULL}, which are also words that a real key may be. */
    private static final byte[][] PRINTED = Stream.of("undefined", "(null)", "<nil>", "<NA>", "Struct{}")
            .map(text -> text.getBytes(US_ASCII))
            .toArray(byte[][]::new);

    private static final byte[] NULL = "null".getBytes(US_ASCII);

    private PlaceholderKeys() {}

    static void requireNotPrinted(byte[] value) {
        boolean isPrinted = OwnId.isTypeName(value, 0, value.length);
        for (byte[] text : PRINTED) {
            isPrinted |= Arrays.equals(value, text);
        }
        if (isPrinted) {
            throw KeyFaults.noKey("what a program prints for a missing value, or the name of a type");
        }
    }

    /** Throws for an object or a row's key with nothing but nulls. A key that is compared as bytes has no members. */
    public static void requireNotAllNull(KeyReader.Key key) {
        byte[] value = key.value();
        int end = value.length - 1;
        if (!key.shape().isEmpty()
                && end > NULL.length
                && Arrays.equals(value, end - NULL.length, end, NULL, 0, NULL.length)) {
            JsonNode json = KeyTrees.read(value);
            if (json.isContainerNode() && json.valueStream().allMatch(JsonNode::isNull)) {
                throw new BadRecordException(
                        Reason.NO_KEY,
                        "The record's key holds nothing but nulls, so all such records would be one document. Produce it with a key, or add --accept-mixed-keys if that is meant.");
            }
        }
    }
}
