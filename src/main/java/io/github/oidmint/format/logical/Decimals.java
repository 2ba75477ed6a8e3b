package io.github.oidmint.format.logical;

import io.github.oidmint.format.Reason;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.bson.BsonType;
import org.bson.types.Decimal128;

/** Decimals, which become Decimal128 exactly or not at all. */
public final class Decimals {
    /** Far more than 34 digits, for the zeros of a scale of 2,046, yet few enough that counting them is quick. */
    private static final int MAX_BITS = 8192;

    /** Past Decimal128's exponents, and small enough that a number can be written out in full. */
    private static final int MAX_SCALE = 16_383;

    private static final int EXPONENT_BIAS = 6176;
    private static final int MAX_EXPONENT = 6111;
    private static final int EXPONENT_SHIFT = 49;

    private Decimals() {}

    /** From the unscaled value in big-endian two's complement. */
    public static BigDecimal of(byte[] bytes, int from, int length, int scale) {
        if (length == 0) {
            throw UnfitValueException.malformed("a decimal has no bytes");
        }
        BigInteger unscaled = new BigInteger(bytes, from, length);
        if (unscaled.bitLength() > MAX_BITS) {
            throw beyondRange();
        }
        return bounded(new BigDecimal(unscaled, scale));
    }

    static BigDecimal bounded(BigDecimal value) {
        if (Math.abs((long) value.scale()) <= MAX_SCALE) {
            return value;
        }
        if (value.signum() != 0) {
            throw beyondRange();
        }
        return BigDecimal.valueOf(0, Integer.signum(value.scale()) * MAX_SCALE);
    }

    public static BsonType write(BigDecimal value, BsonBuffer out) {
        int exponent = -value.scale();
        // The library sets one bit at a time, which would be most of the work on a row of prices.
        if (value.precision() <= 18 && exponent >= -EXPONENT_BIAS && exponent <= MAX_EXPONENT) {
            long unscaled = value.unscaledValue().longValue();
            return out.decimal(
                    (unscaled & Long.MIN_VALUE) | (long) (exponent + EXPONENT_BIAS) << EXPONENT_SHIFT,
                    Math.abs(unscaled));
        }
        try {
            Decimal128 exact = new Decimal128(value);
            return out.decimal(exact.getHigh(), exact.getLow());
        } catch (NumberFormatException | AssertionError e) {
            // The library throws the second for some numbers at the edge of its range. Its message holds the number.
            throw beyondRange();
        }
    }

    static UnfitValueException beyondRange() {
        return new UnfitValueException(
                Reason.TOO_LARGE, "a decimal is beyond the 34 digits or the range of Decimal128");
    }
}
