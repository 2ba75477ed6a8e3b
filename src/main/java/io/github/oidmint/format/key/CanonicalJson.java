package io.github.oidmint.format.key;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.json.JsonFault;
import io.github.oidmint.format.logical.JsonCursor;
import io.github.oidmint.format.logical.UnfitValueException;
import java.util.Arrays;

/** Spells JSON text canonically. The result is never longer than the text. */
final class CanonicalJson {
    private final byte[] json;
    private final JsonCursor in;
    private final ValueWriter out;

    private CanonicalJson(byte[] json, ValueWriter out) {
        this.json = json;
        this.in = new JsonCursor(json, 0);
        this.out = out;
    }

    /** @throws BadRecordException if the text is too deep, or is not one strict JSON value with unique names */
    static byte[] of(byte[] json) {
        try {
            JsonFault.requireNone(json);
        } catch (JsonFault e) {
            throw KeyFaults.malformed("it is not valid JSON");
        } catch (BadRecordException e) {
            throw KeyFaults.ofKey(e, "JSON");
        }
        ValueWriter out = new ValueWriter(json.length);
        try {
            new CanonicalJson(json, out).value();
        } catch (UnfitValueException halfAPair) {
            // UTF-8 has no spelling for it, and a replacement character would make different keys equal.
            throw KeyFaults.malformed("a string has half of a surrogate pair");
        }
        return out.toBytes();
    }

    // From here on, the text is known to be valid and within the limit of depth.

    private void value() {
        switch (in.peek()) {
            case '{' -> object();
            case '[' -> array();
            case '"' -> {
                in.readText();
                out.string(text());
            }
            default -> out.put(json, in.position(), in.skipWord());
        }
    }

    private void object() {
        ValueWriter.Members members = out.object();
        for (boolean more = in.open('{'); more; more = in.next()) {
            in.readName();
            members.name(text());
            value();
        }
        members.end();
    }

    private void array() {
        out.put('[');
        for (boolean more = in.open('['); more; ) {
            value();
            more = in.next();
            if (more) {
                out.put(',');
            }
        }
        out.put(']');
    }

    /** The string or the name that was read last, without its escapes, in UTF-8. */
    private byte[] text() {
        return Arrays.copyOfRange(in.text(), in.textFrom(), in.textFrom() + in.textLength());
    }
}
