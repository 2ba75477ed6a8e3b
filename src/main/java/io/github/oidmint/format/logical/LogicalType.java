package io.github.oidmint.format.logical;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.bson.BsonBinarySubType;
import org.bson.BsonType;

/** The named types of Kafka Connect and Debezium whose meaning differs from that of the type that carries them. */
public enum LogicalType {
    /** Any other name, or none. */
    NONE(Carrier.OTHER),
    DECIMAL(Carrier.BYTES, "org.apache.kafka.connect.data.Decimal"),
    VARIABLE_SCALE_DECIMAL(Carrier.STRUCT, "io.debezium.data.VariableScaleDecimal"),
    DATE(ChronoUnit.DAYS, "org.apache.kafka.connect.data.Date", "io.debezium.time.Date"),
    TIMESTAMP(ChronoUnit.MILLIS, "org.apache.kafka.connect.data.Timestamp", "io.debezium.time.Timestamp"),
    MICRO_TIMESTAMP(ChronoUnit.MICROS, "io.debezium.time.MicroTimestamp"),
    NANO_TIMESTAMP(ChronoUnit.NANOS, "io.debezium.time.NanoTimestamp"),
    TIME(ChronoUnit.MILLIS, "org.apache.kafka.connect.data.Time", "io.debezium.time.Time"),
    MICRO_TIME(ChronoUnit.MICROS, "io.debezium.time.MicroTime"),
    NANO_TIME(ChronoUnit.NANOS, "io.debezium.time.NanoTime"),
    MICRO_DURATION(ChronoUnit.MICROS, "io.debezium.time.MicroDuration"),
    NANO_DURATION(ChronoUnit.NANOS, "io.debezium.time.NanoDuration"),
    TIMESTAMP_TEXT(
            Carrier.TEXT,
            "io.debezium.time.ZonedTimestamp",
            "io.debezium.time.IsoTimestamp",
            "io.debezium.time.IsoDate"),
    TIME_TEXT(Carrier.TEXT, "io.debezium.time.IsoTime"),
    ZONED_TIME(Carrier.TEXT, "io.debezium.time.ZonedTime"),
    STRUCTURED_TIMESTAMP(
            Carrier.STRUCT,
            "io.debezium.time.StructuredDate",
            "io.debezium.time.StructuredTimestamp",
            "io.debezium.time.StructuredZonedTimestamp"),
    STRUCTURED_TIME(Carrier.STRUCT, "io.debezium.time.StructuredTime"),
    STRUCTURED_ZONED_TIME(Carrier.STRUCT, "io.debezium.time.StructuredZonedTime"),
    STRUCTURED_DURATION(Carrier.STRUCT, "io.debezium.time.StructuredDuration"),
    UUID(Carrier.TEXT, "io.debezium.data.Uuid"),
    JSON(Carrier.TEXT, "io.debezium.data.Json");

    /** The kind of type under a name. A name on another kind means nothing. */
    public enum Carrier {
        INTEGER,
        TEXT,
        BYTES,
        STRUCT,
        OTHER
    }

    private static final Map<String, LogicalType> BY_NAME = new HashMap<>();

    static {
        for (LogicalType type : values()) {
            for (String name : type.names.split(" ", -1)) {
                BY_NAME.put(name, type);
            }
        }
    }

    private final Carrier carrier;
    private final ChronoUnit unit;
    private final String names;

    LogicalType(Carrier carrier, String... names) {
        this(carrier, ChronoUnit.FOREVER, names);
    }

    LogicalType(ChronoUnit unit, String... names) {
        this(Carrier.INTEGER, unit, names);
    }

    LogicalType(Carrier carrier, ChronoUnit unit, String[] names) {
        this.carrier = carrier;
        this.unit = unit;
        this.names = String.join(" ", names);
    }

    public static LogicalType of(String connectName, Carrier carrier) {
        LogicalType type = BY_NAME.getOrDefault(connectName, NONE);
        return type.carrier == carrier ? type : NONE;
    }

    /** What a type that an integer carries counts. */
    public ChronoUnit unit() {
        return unit;
    }

    /** Writes a value of a type that an integer carries. */
    public BsonType write(long count, BsonBuffer out) {
        return switch (this) {
            case TIME, MICRO_TIME, NANO_TIME -> out.ascii(Times.clockText(Duration.of(count, unit)));
            case MICRO_DURATION, NANO_DURATION ->
                out.ascii(Duration.of(count, unit).toString());
            default -> out.dateTime(Times.epochMilli(Times.instant(count, unit)));
        };
    }

    /** Writes valid UTF-8 as this type means it. JSON is at {@code level} if it is an object or an array. */
    public BsonType write(byte[] text, int from, int length, BsonBuffer out, int level) {
        return switch (this) {
            case TIMESTAMP_TEXT ->
                out.dateTime(Times.epochMilli(Times.instant(new String(text, from, length, ISO_8859_1))));
            case TIME_TEXT ->
                out.ascii(Times.clockText(Times.sinceMidnight(new String(text, from, length, ISO_8859_1))));
            case UUID -> out.binary(BsonBinarySubType.UUID_STANDARD, uuid(text, from, length), 0, 16);
            case JSON -> JsonToBson.text(text, from, length, out, level);
            default -> out.string(text, from, length);
        };
    }

    /** Whether {@link StructuredTime} reads this type. */
    public boolean isStructuredTime() {
        return carrier == Carrier.STRUCT && this != VARIABLE_SCALE_DECIMAL;
    }

    /** Whether {@link #nanos(String)} reads this type. */
    public boolean isTemporalText() {
        return this == TIMESTAMP_TEXT || this == TIME_TEXT || this == ZONED_TIME;
    }

    /** As JSON: the nanoseconds since 1970, since midnight or of a duration; or the string for an infinity. */
    public String nanos(long count) {
        return switch (this) {
            case DATE, TIMESTAMP, MICRO_TIMESTAMP, NANO_TIMESTAMP -> nanos(Times.instant(count, unit));
            default -> nanos(Duration.of(count, unit));
        };
    }

    /** The same for a type that {@link #isTemporalText}. */
    public String nanos(String text) {
        return this == TIMESTAMP_TEXT ? nanos(Times.instant(text)) : nanos(Times.sinceMidnight(text));
    }

    private static String nanos(Instant instant) {
        if (instant.equals(Instant.MAX) || instant.equals(Instant.MIN)) {
            return instant.equals(Instant.MAX) ? "\"infinity\"" : "\"-infinity\"";
        }
        return nanos(Duration.ofSeconds(instant.getEpochSecond(), instant.getNano()));
    }

    @SuppressWarnings("JavaDurationGetSecondsToToSeconds") // These two are the parts that add up.
    private static String nanos(Duration time) {
        return BigDecimal.valueOf(time.getSeconds())
                .movePointRight(9)
                .add(BigDecimal.valueOf(time.getNano()))
                .toPlainString();
    }

    /** Stricter than {@code UUID.fromString}, which pads short groups with zeros. */
    public static byte[] uuid(byte[] text, int from, int length) {
        byte[] uuid = new byte[16];
        boolean fits = length == 36;
        for (int i = 0, at = from; fits && i < uuid.length; i++, at += 2) {
            if (i == 4 || i == 6 || i == 8 || i == 10) {
                fits = text[at++] == '-';
            }
            fits &= HexFormat.isHexDigit(text[at]) && HexFormat.isHexDigit(text[at + 1]);
            uuid[i] = fits ? (byte) (HexFormat.fromHexDigit(text[at]) << 4 | HexFormat.fromHexDigit(text[at + 1])) : 0;
        }
        if (!fits) {
            throw UnfitValueException.malformed("a uuid is not 8-4-4-4-12 hex digits");
        }
        return uuid;
    }
}
