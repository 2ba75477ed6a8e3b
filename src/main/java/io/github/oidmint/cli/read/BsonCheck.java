package io.github.oidmint.cli.read;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Splicer;
import io.github.oidmint.format.bson.BsonFormat;
import io.github.oidmint.id.ObjectId;
import java.util.Optional;
import org.apache.kafka.common.header.internals.RecordHeaders;

/** Lends the splicer's bounded walk to code that only wants to know whether bytes are BSON. */
public final class BsonCheck {
    // Under its real name, a repeated id would count as a fault.
    private static final Splicer WALK = BsonFormat.of().splicer(new Splicer.Target("no such field", null, null));
    private static final ObjectId ANY_ID = ObjectId.parse("0".repeat(ObjectId.HEX_DIGITS));

    private BsonCheck() {}

    /** Why this is not one BSON document, if it is not. */
    public static Optional<String> faultIn(byte[] value) {
        try {
            WALK.addId(value, new RecordHeaders(), () -> ANY_ID);
            return Optional.empty();
        } catch (BadRecordException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }
}
