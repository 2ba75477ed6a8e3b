package io.github.oidmint.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.github.oidmint.Internal;
import io.github.oidmint.Warning;
import io.github.oidmint.Warnings;
import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Debezium;
import io.github.oidmint.format.Document;
import io.github.oidmint.format.ForeignFraming;
import io.github.oidmint.format.IdEncoding;
import io.github.oidmint.format.OwnId;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.Splice;
import io.github.oidmint.format.Splicer;
import io.github.oidmint.id.ObjectId;
import java.lang.annotation.Target;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Puts the id after the opening brace, or in the place of a null one. The formats that wrap JSON build on it. */
@Internal
public final class JsonSplicer implements Splicer {
    private final String idField;
    private final String quotedIdField;
    private final Warnings warnings;
    private final IdEncoding firstMember;
    private final IdEncoding onlyMember;
    private final IdEncoding idAlone;

    JsonSplicer(Target target, String beforeDigits, String afterDigits) {
        this.idField = target.idField();
        if (!UTF_8.newEncoder().canEncode(idField)) {
            throw new IllegalArgumentException("The id field's name must be valid Unicode.");
        }
        this.quotedIdField = '"' + new String(JsonStringEncoder.getInstance().quoteAsString(idField)) + '"';
        this.warnings = target.warnings();
        this.firstMember = IdEncoding.between(quotedIdField + ":" + beforeDigits, afterDigits + ",");
        this.onlyMember = IdEncoding.between(quotedIdField + ":" + beforeDigits, afterDigits);
        this.idAlone = IdEncoding.between(beforeDigits, afterDigits);
    }

    /** Writes ids as strings. */
    public static JsonSplicer hex(Target target) {
        return new JsonSplicer(target, "\"", "\"");
    }

    /** Where the text starts, which is after a byte order mark. */
    public static int textStart(byte[] value, int from) {
        boolean hasMark = value.length - from >= 3
                && value[from] == (byte) 0xef
                && value[from + 1] == (byte) 0xbb
                && value[from + 2] == (byte) 0xbf;
        return hasMark ? from + 3 : from;
    }

    public String quotedIdField() {
        return quotedIdField;
    }

    public JsonScanner scanner(byte[] value) {
        return new JsonScanner(value, idField);
    }

    @Override
    public Document check(byte[] value, Headers headers) {
        try {
            JsonScanner scanner = scanner(value);
            return place(value, scanner, scanner.whole(textStart(value, 0)));
        } catch (JsonFault fault) {
            throw fault.asBadRecord(value);
        }
    }

    /** Finds the id's place in the document that starts at {@code brace}, once the scanner has passed over it. */
    public Checked place(byte[] value, JsonScanner scanner, int brace) {
        if (value[brace] == 'n') {
            throw BadRecordException.JSON_NULL;
        }
        if (value[brace] != '{') {
            throw new BadRecordException(
                    Reason.NOT_A_DOCUMENT,
                    "The value is JSON, but not an object, so it has no place for an id. Send one object a record.");
        }
        if (scanner.idCount() > 1) {
            throw new BadRecordException(
                    Reason.BAD_ID, "The object has the id field more than once. Send it once, or not at all.");
        }
        if (scanner.sawDeletedRow()) {
            warnings.raise(Warning.DEBEZIUM_DELETED_ROW);
        }
        if (scanner.sawUnavailableValue()) {
            warnings.raise(Warning.DEBEZIUM_UNAVAILABLE_VALUE);
        }
        if (scanner.idCount() == 0) {
            IdEncoding member = value[scanner.skipSpace(brace + 1)] == '}' ? onlyMember : firstMember;
            return new Checked(value, brace, member, brace + 1, brace + 1, OwnId.ABSENT);
        }
        return withOwnId(value, brace, scanner);
    }

    /** An ObjectId is a string of digits, plain or as the only member <code>$oid</code> of an object. */
    private Checked withOwnId(byte[] value, int brace, JsonScanner scanner) {
        int from = scanner.idPosition();
        if (value[from] == 'n') {
            return new Checked(value, brace, idAlone, from, from + "null".length(), OwnId.ABSENT);
        }
        int text = from;
        int name = scanner.skipSpace(from + 1);
        if (value[from] == '{' && scanner.isString(name, "$oid")) {
            int colon = scanner.skipSpace(JsonStrings.skip(value, name + 1));
            text = scanner.skipSpace(colon + 1);
        }
        if (value[text] == '"') {
            int end = JsonStrings.skip(value, text + 1);
            int to = text == from ? end : scanner.skipSpace(end) + 1;
            if (text == from || value[to - 1] == '}') {
                return new Checked(value, brace, idAlone, from, to, OwnId.ofText(value, text + 1, end - 1));
            }
        }
        return new Checked(value, brace, idAlone, from, from, OwnId.OTHER);
    }

    /** An object in a value. */
    public final class Checked extends Splice {
        private final int brace;
        private final IdEncoding encoding;

        private Checked(byte[] value, int brace, IdEncoding encoding, int from, int to, OwnId ownId) {
            super(value, from, to, ownId);
            this.brace = brace;
            this.encoding = encoding;
        }

        @Override
        protected IdEncoding encoding() {
            return encoding;
        }

        /** Whether the output's id is a string, where a null id stands for the document's own. */
        public boolean hasStringId(@Nullable ObjectId id) {
            return id != null || (ownId().kind() != OwnId.Kind.ABSENT && value[from] == '"');
        }

        @Override
        public byte[] withId(@Nullable ObjectId id) {
            int start = textStart(value, 0);
            if (id == null && start == 0) {
                return value;
            }
            byte[] output = new byte[value.length - start + growth(id)];
            copy(start, value.length, id, output, 0);
            return output;
        }

        @Override
        public void inspect(byte[] value, Headers headers, Warnings warnings) {
            if (isConnectEnvelope(scanner(value))) {
                warnings.raise(Warning.CONNECT_ENVELOPE);
            }
            if (ForeignFraming.hasConfluentHeader(headers)) {
                warnings.raise(Warning.SCHEMA_ID_HEADER);
            }
            inspectFields(warnings);
        }

        private boolean isConnectEnvelope(JsonScanner scanner) {
            int schema = scanner.member(brace, "schema");
            if (!scanner.opens(schema, 'n') && scanner.member(schema, "type") < 0) {
                return false;
            }
            int[] members = {0};
            scanner.members(brace, (name, at) -> {
                members[0]++;
                return scanner.skip(at);
            });
            return members[0] == 2 && scanner.member(brace, "payload") >= 0;
        }

        /** The part of {@link #inspect} that holds for a wrapped document too. */
        public void inspectFields(Warnings warnings) {
            JsonScanner scanner = scanner(value);
            Debezium.inspectFields(name -> scanner.member(brace, name) >= 0, warnings);
        }
    }
}
