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
import java.util.HexFormat;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.bson.BsonBinary;
import org.bson.BsonDocument;
import org.bson.BsonNumber;
import org.bson.BsonString;
import org.bson.BsonValue;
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
            return meaningOf(isBson ? new RawBsonDocument(value).get(FIELD) : jsonId(document.withOwnId()))
                    .getBytes(UTF_8);
        } catch (BadRecordException other) {
            return null;
        }
    }

    /** As MongoDB's sink reads it; null if that cannot. */
    private static @Nullable BsonValue jsonId(byte[] json) {
        JsonScanner scanner = new JsonScanner(json, "");
        int start = scanner.member(scanner.skipSpace(0), FIELD);
        try {
            return BsonDocument.parse("{id:" + new String(json, start, scanner.skip(start) - start, UTF_8) + "}")
                    .get("id");
        } catch (RuntimeException noExtendedJson) {
            return null;
        }
    }

    /** Ids that are documents count as one, which holds back too many letters and never too few. */
    private static String meaningOf(@Nullable BsonValue id) {
        if (id instanceof BsonString text) {
            return "text " + text.getValue();
        }
        if (id instanceof BsonNumber number) {
            return "number " + number.longValue();
        }
        return id instanceof BsonBinary binary ? "bytes " + HexFormat.of().formatHex(binary.getData()) : "other";
    }
}
