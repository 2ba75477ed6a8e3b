package io.github.oidmint.tools.deadletters;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.oidmint.config.Format;
import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Document;
import io.github.oidmint.format.OwnId;
import io.github.oidmint.format.Splicer;
import io.github.oidmint.format.json.JsonScanner;
import io.github.oidmint.id.ObjectId;
import io.github.oidmint.registry.InMemorySchemaRegistry;
import java.util.Arrays;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/** Finds the {@code _id} that a JSON or BSON document brings along. A resend knows no route's options, so it can read no other. */
final class OwnIds {
    private static final String FIELD = "_id";
    private static final Splicer JSON = splicer(Format.JSON);
    private static final Splicer BSON = splicer(Format.BSON);

    private OwnIds() {}

    private static Splicer splicer(Format format) {
        return format.build(new Format.Choices(false, 0, format, InMemorySchemaRegistry::new))
                .splicer(new Splicer.Target(FIELD, null, null, false, true, true, false));
    }

    /** Equal for equal ids. Null if there is none, or the value is no such document. */
    static byte @Nullable [] of(byte[] value) {
        // BSON ends with a zero byte, which JSON never has.
        boolean isBson = value.length > 0 && value[value.length - 1] == 0;
        try {
            Document document = (isBson ? BSON : JSON).check(value, new RecordHeaders());
            if (document == null || document.ownId().kind() == OwnId.Kind.ABSENT) {
                return null;
            }
            ObjectId id = document.ownId().id();
            if (id != null) {
                return id.toHexBytes();
            }
            return isBson
                    ? String.valueOf(new RawBsonDocument(value).get(FIELD)).getBytes(UTF_8)
                    : jsonText(document.withOwnId());
        } catch (BadRecordException other) {
            return null;
        }
    }

    private static byte[] jsonText(byte[] json) {
        JsonScanner scanner = new JsonScanner(json, "");
        int start = scanner.member(scanner.skipSpace(0), FIELD);
        return Arrays.copyOfRange(json, start, scanner.skip(start));
    }
}
