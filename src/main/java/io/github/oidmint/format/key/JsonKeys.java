package io.github.oidmint.format.key;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.Utf8;
import io.github.oidmint.format.confluent.Framing;
import io.github.oidmint.format.confluent.KeyFraming;
import io.github.oidmint.format.json.JsonScanner;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** A JSON object's value is its canonical form, an envelope's that of its payload, and any other key's its bytes. */
final class JsonKeys implements KeyReader {
    private static final byte[] PAYLOAD = "{\"payload\":".getBytes(US_ASCII);
    private static final byte[] SCHEMA = ",\"schema\":".getBytes(US_ASCII);
    private static final byte[] STRUCT = "Struct{".getBytes(US_ASCII);
    private static final byte[] NULL = "null".getBytes(US_ASCII);

    /** Registries count their ids up from a small number. */
    private static final int MAX_LIKELY_ID = (1 << 24) - 1;

    private static final int UUID_BYTES = 16;

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record KnownSchema(byte[] json, String shape) {}

    /** A topic's envelopes have one schema for a long time. */
    private volatile KnownSchema last = new KnownSchema(NULL, KeyShape.TEXT);

    @Override
    public Key read(byte @Nullable [] key, Headers headers) {
        byte[] bytes = BytesKeys.require(key);
        byte[] canonical = canonicalIfObject(bytes);
        if (canonical == null) {
            return new Key(requireContent(bytes), plainShape(bytes, headers));
        }
        byte[] value = requireContent(unwrap(canonical));
        boolean isEnvelope = value.length < canonical.length;
        return new Key(
                value, isEnvelope ? shapeOf(canonical, PAYLOAD.length + value.length + SCHEMA.length) : KeyShape.TEXT);
    }

    private String shapeOf(byte[] envelope, int schemaStart) {
        KnownSchema known = last;
        if (!Arrays.equals(envelope, schemaStart, envelope.length - 1, known.json(), 0, known.json().length)) {
            byte[] schema = Arrays.copyOfRange(envelope, schemaStart, envelope.length - 1);
            known = new KnownSchema(schema, SchemaShapes.ofConnect(schema));
            last = known;
        }
        return known.shape();
    }

    static String plainShape(byte[] key, Headers headers) {
        if (KeyFraming.header(headers) != null || hasLikelyPrefix(key)) {
            return KeyShape.FRAMED;
        }
        boolean mayBeNumber = true;
        for (byte each : key) {
            if (each >= 0 && each < ' ' && !isSpace(each)) {
                return KeyShape.BINARY;
            }
            mayBeNumber = mayBeNumber && "0123456789+-.eE".indexOf(each) >= 0;
        }
        if (!Utf8.isValid(key, 0, key.length)) {
            return KeyShape.BINARY;
        }
        if (mayBeNumber) {
            return KeyShape.NUMBER;
        }
        if (key[0] == '"' && key[key.length - 1] == '"') {
            return KeyShape.QUOTED;
        }
        if (has(key, 0, STRUCT)) {
            return KeyShape.PRINTED_STRUCT;
        }
        return key[0] == '[' ? KeyShape.TEXT : KeyShape.BARE_TEXT;
    }

    private static boolean hasLikelyPrefix(byte[] key) {
        if (Framing.prefixLength(key) != Framing.PLAIN_BYTES || isUuid(key)) {
            return false;
        }
        int id = ByteBuffer.wrap(key).getInt(1);
        return id > 0 && id <= MAX_LIKELY_ID;
    }

    /** Whether it has the variant and one of the versions of RFC 9562. */
    private static boolean isUuid(byte[] key) {
        return key.length == UUID_BYTES && (key[8] & 0xc0) == 0x80 && (key[6] & 0xff) >= 0x10 && (key[6] & 0xff) < 0x90;
    }

    @Override
    public byte[] valueOf(byte @Nullable [] key, Headers headers) {
        byte[] bytes = BytesKeys.require(key);
        byte[] canonical = canonicalIfObject(bytes);
        return requireContent(canonical == null ? bytes : unwrap(canonical));
    }

    /** A value looks like an envelope if its key was one inside another. Connect's own are never canonical. */
    @Override
    public byte[] valueOfGiven(byte[] key) {
        byte[] canonical = canonicalIfObject(BytesKeys.require(key));
        return requireContent(canonical == null || Arrays.equals(canonical, key) ? key : unwrap(canonical));
    }

    @Override
    public String label() {
        return "json";
    }

    /** The canonical form of a JSON object, or null for any other key. */
    static byte @Nullable [] canonicalIfObject(byte[] key) {
        int first = skipSpace(key, 0);
        if (first == key.length || key[first] != '{') {
            return null;
        }
        try {
            byte[] canonical = CanonicalJson.of(key);
            return Arrays.equals(canonical, key) ? key : canonical;
        } catch (BadRecordException e) {
            if (e.reason() == Reason.MALFORMED) {
                return null;
            }
            throw e;
        }
    }

    /** The payload, if this canonical object is an envelope; otherwise the object. */
    private static byte[] unwrap(byte[] object) {
        if (!has(object, 0, PAYLOAD)) {
            return object;
        }
        JsonScanner scanner = new JsonScanner(object, "");
        int payloadEnd = scanner.skip(PAYLOAD.length);
        int schema = payloadEnd + SCHEMA.length;
        boolean isEnvelope = has(object, payloadEnd, SCHEMA)
                && scanner.skip(schema) == object.length - 1
                && (has(object, schema, NULL) || scanner.member(schema, "type") >= 0);
        return isEnvelope ? Arrays.copyOfRange(object, PAYLOAD.length, payloadEnd) : object;
    }

    /** Refuses what clients send when they mean "no key", which would make all such records one document. */
    private static byte[] requireContent(byte[] value) {
        int first = skipSpace(value, 0);
        int length = first == value.length ? 0 : emptyLength(value, first);
        if (length > 0 && skipSpace(value, first + length) == value.length) {
            throw KeyFaults.noKey("JSON's null, {} or \"\", or an envelope of one of those");
        }
        PlaceholderKeys.requireNotPrinted(value);
        return value;
    }

    /** The length of the null, empty object or empty string at this position, or 0 if none is there. */
    private static int emptyLength(byte[] value, int at) {
        return switch (value[at]) {
            case 'n' -> has(value, at, NULL) ? NULL.length : 0;
            case '{' -> at + 1 < value.length && value[at + 1] == '}' ? 2 : 0;
            case '"' -> at + 1 < value.length && value[at + 1] == '"' ? 2 : 0;
            default -> 0;
        };
    }

    private static boolean has(byte[] bytes, int at, byte[] part) {
        return at + part.length <= bytes.length && Arrays.equals(bytes, at, at + part.length, part, 0, part.length);
    }

    private static boolean isSpace(byte next) {
        return next == ' ' || next == '\n' || next == '\r' || next == '\t';
    }

    private static int skipSpace(byte[] bytes, int from) {
        int at = from;
        while (at < bytes.length && isSpace(bytes[at])) {
            at++;
        }
        return at;
    }
}
