package io.github.oidmint.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.oidmint.format.OwnId;

/** Reads a document's own id. An ObjectId is a string of digits, plain or as the only member <code>$oid</code> of an object. */
final class JsonIds {
    private JsonIds() {}

    /** For the checked value that starts here. Throws if it is {@link OwnId#timeOnly}. */
    static OwnId read(byte[] json, JsonScanner scanner, int at) {
        return switch (json[at]) {
            case 'n' -> OwnId.ABSENT;
            case '"' -> OwnId.ofText(json, at + 1, JsonStrings.skip(json, at + 1) - 1);
            case '[' -> json[scanner.skipSpace(at + 1)] == ']' ? OwnId.ABSENT : OwnId.OTHER;
            case '{' -> ofObject(json, scanner, at);
            default -> OwnId.OTHER;
        };
    }

    private static OwnId ofObject(byte[] json, JsonScanner scanner, int brace) {
        int first = scanner.firstName(brace);
        if (first < 0) {
            return OwnId.ABSENT;
        }
        int second = scanner.nextName(first);
        int value = scanner.valueOf(first);
        if (second < 0 && scanner.spells(first, "$oid")) {
            return json[value] == '"' || json[value] == 'n' ? read(json, scanner, value) : OwnId.OTHER;
        }
        if (second < 0 && json[value] == 't' && scanner.spells(first, "$undefined")) {
            return OwnId.ABSENT;
        }
        boolean isBinary = scanner.spells(first, "$binary");
        if (isBinary || scanner.spells(first, "$uuid")) {
            int text = json[value] == '{' ? scanner.member(value, "base64") : value;
            return scanner.opens(text, '"') && isPlaceholder(json, text + 1, isBinary) ? OwnId.ABSENT : OwnId.OTHER;
        }
        if (second >= 0 && scanner.nextName(second) < 0 && OwnId.isTimeOnly(name(json, first), name(json, second))) {
            throw OwnId.timeOnly();
        }
        return OwnId.OTHER;
    }

    private static boolean isPlaceholder(byte[] json, int from, boolean isBase64) {
        int to = JsonStrings.skip(json, from) - 1;
        return isBase64 ? OwnId.isBase64Placeholder(json, from, to) : OwnId.isPlaceholder(json, from, to);
    }

    private static String name(byte[] json, int from) {
        return new String(json, from, JsonStrings.skip(json, from) - 1 - from, UTF_8);
    }
}
