package io.github.oidmint.format.logical;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.oidmint.format.Reason;
import io.github.oidmint.format.json.JsonScanner;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * Reads values from JSON that a {@link JsonScanner} has accepted, and so checks no syntax. A value of another kind than
 * the one asked for is an {@link UnfitValueException}.
 */
public final class JsonCursor {
    /** Parsing takes quadratic time. This leaves room for the scale of 2,046 that Debezium gives to a negative one. */
    static final int MAX_NUMBER_LENGTH = 4096;

    private static final byte[] NULL = "null".getBytes(UTF_8);
    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";

    private final byte[] json;
    private int at;

    private byte[] text;
    private int textFrom;
    private int textLength;

    public JsonCursor(byte[] json, int at) {
        this.json = json;
        this.at = at;
        this.text = json;
    }

    /** For a value that is missing. */
    public static JsonCursor atNull() {
        return new JsonCursor(NULL, 0);
    }

    /** Another cursor at the same place. */
    public JsonCursor copy() {
        return new JsonCursor(json, at);
    }

    /** The first byte of the next token. */
    public byte peek() {
        while (json[at] <= ' ') {
            at++;
        }
        return json[at];
    }

    /** Where the next token starts. */
    public int position() {
        peek();
        return at;
    }

    public boolean takeNull() {
        if (peek() != 'n') {
            return false;
        }
        at += "null".length();
        return true;
    }

    /** Steps into an object or an array, and says whether it has anything. An empty one is left at once. */
    public boolean open(char bracket) {
        require(peek() == bracket, bracket == '{' ? "an object" : "an array");
        at++;
        if (peek() == '}' || peek() == ']') {
            at++;
            return false;
        }
        return true;
    }

    /** After a member or an item, steps to the next one, or else out of the object or array. */
    public boolean next() {
        peek();
        return json[at++] == ',';
    }

    /** Steps over a member's name and colon, if they are spelled with exactly these bytes. */
    public boolean takeName(byte[] quotedWithColon) {
        int end = position() + quotedWithColon.length;
        if (end > json.length || !Arrays.equals(json, at, end, quotedWithColon, 0, quotedWithColon.length)) {
            return false;
        }
        at = end;
        return true;
    }

    /** Reads a member's name as {@link #readText} does, and steps over its colon. */
    public void readName() {
        readText();
        peek();
        at++;
    }

    public void skip() {
        at = new JsonScanner(json, "").skip(position());
    }

    public boolean readBoolean() {
        byte first = peek();
        require(first == 't' || first == 'f', "a boolean");
        at += first == 't' ? "true".length() : "false".length();
        return first == 't';
    }

    /** Reads a signed integer of so many bits. */
    public long readInteger(int bits) {
        int end = numberEnd();
        long value;
        if (isShortInteger(end)) {
            boolean negative = json[at] == '-';
            value = 0;
            for (int digit = negative ? at + 1 : at; digit < end; digit++) {
                value = value * 10 + (json[digit] - '0');
            }
            value = negative ? -value : value;
            at = end;
        } else {
            try {
                value = Long.parseLong(readNumber());
            } catch (NumberFormatException e) {
                throw notAnInteger(bits);
            }
        }
        if (value << -bits >> -bits != value) {
            throw notAnInteger(bits);
        }
        return value;
    }

    /** Whether the next number has neither a point nor an exponent. */
    boolean atInteger() {
        return isInteger(numberEnd());
    }

    /** The same, with too few digits to overflow a long. */
    boolean atShortInteger() {
        return isShortInteger(numberEnd());
    }

    private boolean isShortInteger(int end) {
        return end - at <= 18 && isInteger(end);
    }

    private boolean isInteger(int end) {
        for (int i = at + 1; i < end; i++) {
            if (json[i] < '0' || json[i] > '9') {
                return false;
            }
        }
        return true;
    }

    /** The number as it is spelled. */
    public String readNumber() {
        int end = numberEnd();
        if (end - at > MAX_NUMBER_LENGTH) {
            throw new UnfitValueException(
                    Reason.TOO_LARGE, "a number has more than " + MAX_NUMBER_LENGTH + " characters");
        }
        String number = new String(json, at, end - at, ISO_8859_1);
        at = end;
        return number;
    }

    public BigDecimal readDecimal() {
        try {
            return Decimals.bounded(new BigDecimal(readNumber()));
        } catch (NumberFormatException exponentOverflows) {
            throw Decimals.beyondRange();
        }
    }

    private int numberEnd() {
        byte first = peek();
        require(first == '-' || (first >= '0' && first <= '9'), "a number");
        return wordEnd();
    }

    /** Steps over a number or a literal, and returns the position after it. */
    public int skipWord() {
        peek();
        at = wordEnd();
        return at;
    }

    private int wordEnd() {
        int end = at + 1;
        while (end < json.length && json[end] > ' ' && json[end] != ',' && json[end] != ']' && json[end] != '}') {
            end++;
        }
        return end;
    }

    /** Reads a string, whose UTF-8 is then in {@link #text}, until the next is read. */
    public void readText() {
        require(peek() == '"', "a string");
        int from = at + 1;
        int end = from;
        boolean hasEscapes = false;
        for (byte next = json[end]; next != '"'; next = json[++end]) {
            if (next == '\\') {
                hasEscapes = true;
                end++;
            }
        }
        at = end + 1;
        if (hasEscapes) {
            unescape(from, end);
        } else {
            text = json;
            textFrom = from;
            textLength = end - from;
        }
    }

    public byte[] text() {
        return text;
    }

    public int textFrom() {
        return textFrom;
    }

    public int textLength() {
        return textLength;
    }

    /** The text that was read last. */
    public String string() {
        return new String(text, textFrom, textLength, UTF_8);
    }

    /** No escape is shorter than what it stands for. */
    private void unescape(int from, int end) {
        text = new byte[end - from];
        textFrom = 0;
        textLength = 0;
        int i = from;
        while (i < end) {
            if (json[i] != '\\') {
                text[textLength++] = json[i++];
            } else if (json[i + 1] != 'u') {
                text[textLength++] = (byte) ESCAPED.charAt(ESCAPES.indexOf(json[i + 1]));
                i += 2;
            } else {
                int codePoint = codePoint(i);
                for (byte part : Character.toString(codePoint).getBytes(UTF_8)) {
                    text[textLength++] = part;
                }
                i += 6 * Character.charCount(codePoint);
            }
        }
    }

    private int codePoint(int backslash) {
        char first = unit(backslash);
        if (!Character.isSurrogate(first)) {
            return first;
        }
        int next = backslash + 6;
        if (json[next] != '\\' || json[next + 1] != 'u' || !Character.isSurrogatePair(first, unit(next))) {
            throw UnfitValueException.malformed("a string holds half a surrogate pair");
        }
        return Character.toCodePoint(first, unit(next));
    }

    private char unit(int backslash) {
        return (char) HexFormat.fromHexDigits(new String(json, backslash + 2, 4, ISO_8859_1));
    }

    private static void require(boolean found, String what) {
        if (!found) {
            throw UnfitValueException.malformed("its schema calls for " + what);
        }
    }

    private static UnfitValueException notAnInteger(int bits) {
        return UnfitValueException.malformed("its schema calls for an integer of " + bits + " bits");
    }
}
