package io.github.oidmint.format.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.oidmint.format.Reason;
import io.github.oidmint.format.json.CanonicalStrings;
import io.github.oidmint.format.key.KeyReader;
import io.github.oidmint.format.logical.BsonBuffer;
import io.github.oidmint.format.logical.JsonCursor;
import io.github.oidmint.format.logical.LogicalType;
import io.github.oidmint.format.logical.StructuredTime;
import io.github.oidmint.format.logical.UnfitValueException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Base64;
import java.util.List;
import java.util.Locale;

/**
 * Spells columns as the value of a key: a JSON array in which each stands for its meaning, whatever its name, width or
 * encoding. Ids are made from these bytes, so they are a stored format, and never change.
 */
final class KeyValue {
    private static final ConnectType VARIABLE_SCALE_DECIMAL = new ConnectType(
            ConnectType.Kind.STRUCT,
            "io.debezium.data.VariableScaleDecimal",
            0,
            List.of(new ConnectType.Field("scale", ConnectType.ANY), new ConnectType.Field("value", ConnectType.ANY)));

    private final StringBuilder text = new StringBuilder().append('[');

    /** Whether a column of this type has another spelling in a key without a schema. */
    static boolean needsSchema(ConnectType type) {
        return switch (type.logical) {
            case NONE -> type.kind == ConnectType.Kind.FLOAT;
            case UUID, JSON, VARIABLE_SCALE_DECIMAL -> false;
            default -> true;
        };
    }

    /** Whether a column of this type is spelled as text, so that it can never equal one that is not. */
    static boolean isText(ConnectType type) {
        return switch (type.kind) {
            case STRING -> !type.logical.isTemporalText();
            case BYTES -> !ConnectValues.isDecimal(type);
            default -> type.logical == LogicalType.STRUCTURED_DURATION;
        };
    }

    /** Whether a column of this type is spelled as nanoseconds. */
    static boolean isTime(ConnectType type) {
        return type.logical != LogicalType.NONE && !ConnectValues.isDecimal(type) && !isText(type);
    }

    /** Reads the next column's value, and returns whether it is spelled as text. */
    boolean add(ConnectType type, JsonCursor in) {
        item(type, in, 1);
        return text.charAt(text.length() - 1) == '"';
    }

    byte[] toBytes() {
        byte[] bytes = text.append(']').toString().getBytes(UTF_8);
        requireShort(bytes.length);
        return bytes;
    }

    private void item(ConnectType type, JsonCursor in, int level) {
        if (text.charAt(text.length() - 1) != '[') {
            text.append(',');
        }
        if (in.takeNull()) {
            text.append("null");
        } else if (ConnectValues.isDecimal(type)) {
            number(ConnectValues.readDecimal(type, in));
        } else if (type.logical.isStructuredTime()) {
            StructuredTime time = ConnectValues.readStructuredTime(type, in);
            string(time.type(), time.text());
        } else {
            value(type, in, level);
        }
        requireShort(text.length());
    }

    private void value(ConnectType type, JsonCursor in, int level) {
        switch (type.kind) {
            case INT8, INT16, INT32, INT64 -> {
                long value = in.readInteger(type.kind.bits);
                text.append(type.logical == LogicalType.NONE ? Long.toString(value) : type.logical.nanos(value));
            }
            case FLOAT, DOUBLE -> number(ConnectValues.readFloat(type, in));
            case BOOLEAN -> text.append(in.readBoolean());
            case STRING -> string(type.logical, in);
            case BYTES -> CanonicalStrings.quote(Base64.getEncoder().encodeToString(ConnectValues.readBytes(in)), text);
            case ARRAY -> array(type.item(), in, BsonBuffer.enter(level));
            case MAP, STRUCT -> throw unfit();
            case ANY -> {
                switch (in.peek()) {
                    case '"' -> string(LogicalType.NONE, in);
                    case 't', 'f' -> text.append(in.readBoolean());
                    case '[' -> array(type, in, BsonBuffer.enter(level));
                    case '{' -> number(ConnectValues.readDecimal(bareDecimal(in), in));
                    default -> number(in.readDecimal());
                }
            }
        }
    }

    /** Oracle's usual key, a {@code NUMBER}, is the one struct that can be told without its schema. */
    private static ConnectType bareDecimal(JsonCursor in) {
        JsonCursor object = in.copy();
        if (!object.open('{') || !object.takeName(VARIABLE_SCALE_DECIMAL.fields.get(0).quoted)) {
            throw unfit();
        }
        return VARIABLE_SCALE_DECIMAL;
    }

    private void array(ConnectType item, JsonCursor in, int level) {
        text.append('[');
        for (boolean more = in.open('['); more; more = in.next()) {
            item(item, in, level);
        }
        text.append(']');
    }

    private void string(LogicalType type, JsonCursor in) {
        in.readText();
        requireShort(in.textLength());
        string(type, in.string());
    }

    private void string(LogicalType type, String value) {
        if (type.isTemporalText()) {
            text.append(type.nanos(value));
        } else {
            CanonicalStrings.quote(type == LogicalType.UUID ? value.toLowerCase(Locale.ROOT) : value, text);
        }
    }

    private void number(BigDecimal value) {
        text.append(value.stripTrailingZeros().toPlainString());
    }

    /** With the fewest digits that give this double back. {@link Double#toString} differs from one JDK to the next. */
    private void number(double value) {
        if (!Double.isFinite(value)) {
            CanonicalStrings.quote(Double.toString(value), text);
            return;
        }
        BigDecimal exact = new BigDecimal(value);
        for (int digits = 1; ; digits++) {
            BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
            if (Double.parseDouble(rounded.toString()) == value) {
                number(rounded);
                return;
            }
        }
    }

    private static void requireShort(int length) {
        if (length > KeyReader.MAX_BYTES) {
            throw new UnfitValueException(
                    Reason.TOO_LARGE, "a key's value may have at most " + KeyReader.MAX_BYTES + " bytes");
        }
    }

    private static UnfitValueException unfit() {
        return new UnfitValueException(Reason.UNSUPPORTED_SCHEMA, "a struct or a map cannot be part of a key");
    }
}
