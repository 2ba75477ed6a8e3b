package io.github.oidmint.format.debezium;

import io.github.oidmint.SetupException;
import io.github.oidmint.format.bson.BsonNames;
import io.github.oidmint.registry.OneLine;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A foreign key that becomes the hash id of the row that it names.
 *
 * @param columns in the order of the parent's key
 * @param optional whether events may lack the columns, as those from before a column was added do
 * @param field the field that is added; null if the id takes the column's place
 */
record Reference(
        List<String> columns,
        boolean optional,
        String namespace,
        @Nullable String field) {
    private static final Pattern FORM = Pattern.compile("([^=]+?)\\s*(\\??)\\s*=\\s*([^=]+?)\\s*(?::\\s*([^:=]*))?");

    /** Throws an {@link IllegalArgumentException} if the text is not a list of references. */
    static List<Reference> parseAll(String text) {
        List<Reference> references = new ArrayList<>();
        Set<String> written = new HashSet<>();
        for (String entry : text.split(",", -1)) {
            Reference reference = parse(entry.strip());
            if (!written.add(reference.target())) {
                throw new IllegalArgumentException(
                        "Two references would write %s. Give each a :FIELD of its own.".formatted(reference.target()));
            }
            references.add(reference);
        }
        return List.copyOf(references);
    }

    private static Reference parse(String entry) {
        Matcher parts = FORM.matcher(entry);
        if (!parts.matches() || entry.chars().anyMatch(Character::isISOControl)) {
            throw misspelt(entry);
        }
        List<String> columns =
                Stream.of(parts.group(1).split("\\+", -1)).map(String::strip).toList();
        String field = parts.group(4);
        if (columns.contains("") || "".equals(field) || parts.group(3).startsWith(":")) {
            throw misspelt(entry);
        }
        if (field == null && columns.size() > 1) {
            throw new IllegalArgumentException(
                    "The reference %s has several columns, so its id needs a field. Write %s:FIELD."
                            .formatted(entry, entry));
        }
        if (field != null && (field.startsWith("$") || field.contains(".") || !BsonNames.isValid(field))) {
            throw new IllegalArgumentException(
                    "MongoDB cannot look up by the field %s. Choose a name with no dot and no leading $."
                            .formatted(field));
        }
        return new Reference(columns, !parts.group(2).isEmpty(), parts.group(3), field);
    }

    private static IllegalArgumentException misspelt(String entry) {
        return new IllegalArgumentException(
                "'%s' is no reference. Write COLUMN=NAMESPACE, COLUMN=NAMESPACE:FIELD or A+B=NAMESPACE:FIELD, with commas between them."
                        .formatted(OneLine.of(entry)));
    }

    /** Checks it against the parent's key columns. Only within one table can their names in another order be meant. */
    void requireFits(TableColumns parent, TableColumns own, boolean isOwnTable) {
        List<String> key = parent.key();
        boolean isReordered = !isOwnTable && !columns.equals(key) && columns.containsAll(key);
        if (columns.size() != key.size() || isReordered) {
            throw namesNoRow("the key of %s is %s. In --references, give one column for each of those, in that order"
                    .formatted(namespace, OneLine.of(String.join("+", key))));
        }
        for (int i = 0; i < key.size(); i++) {
            Boolean isText = own.isText().get(columns.get(i));
            if (isText != null
                    && !parent.isText().getOrDefault(key.get(i), isText).equals(isText)) {
                throw namesNoRow(
                        "%s is %s, and the column %s of the key of %s is %s. A reference finds only a primary key, and only by a value of the same kind. Correct it in --references, or take it out"
                                .formatted(
                                        columns.get(i),
                                        isText ? "text" : "no text",
                                        OneLine.of(key.get(i)),
                                        namespace,
                                        isText ? "not" : "text"));
            }
        }
    }

    private SetupException namesNoRow(String cause) {
        return new SetupException(
                "The reference %s would name no row or a wrong one, since %s. If the route has written rows with it, send those again afterwards, with an update that changes nothing."
                        .formatted(this, cause));
    }

    /** The name of the field that holds the id. */
    String target() {
        return field != null ? field : columns.get(0);
    }

    @Override
    public String toString() {
        return String.join("+", columns) + (optional ? "?=" : "=") + namespace + (field == null ? "" : ":" + field);
    }
}
