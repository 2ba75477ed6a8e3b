package io.github.oidmint.format.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.github.oidmint.Internal;
import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.json.JsonScanner;
import io.github.oidmint.format.protobuf.KeyMessages;
import io.github.oidmint.registry.OneLine;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What must stay the same about a topic's keys, so that a known document's key keeps its value. Shapes are texts that
 * route records store, so their spelling never changes.
 */
@Internal
public final class KeyShape {
    /** Of a key that tells nothing, and of an application before its first key. */
    public static final String UNKNOWN = "";

    static final String TEXT = "text";

    /** Text that is no JSON, and so has no envelope with the same value. */
    static final String BARE_TEXT = "bare text";

    /** What Connect's {@code StringConverter} makes of a struct. */
    static final String PRINTED_STRUCT = "a printed struct";

    static final String NUMBER = "a number";
    static final String BINARY = "binary";
    static final String NO_FIELDS = "no fields";

    /** Of a key in a registry's framing that is read as plain. It is stored as {@link #BINARY}. */
    static final String FRAMED = "framed";

    private static final String STRING = "a string";
    static final String IS_TEXT = ":text";
    static final String IS_BYTES = ":bytes";
    static final String HAS_SCALE = ":scale";
    private static final String IS_NULL = ":null";
    private static final Pattern MARK = Pattern.compile(":(text|null|bytes|days|millis|micros|nanos|scale[^:]*)$");
    private static final String FIELDS = "fields ";
    private static final String COLUMNS = "columns ";
    /** Of a JSON string with no schema. */
    static final String QUOTED = "text in quotes";

    private static final String NUMBERS = "field numbers ";

    /** Ends the walk of a recursive schema. */
    private static final int MAX_FIELDS = 256;

    static final int MAX_CHARS = 1000;

    private KeyShape() {}

    /** For a table's key, from each {@link #column} in the key's order. */
    public static String ofColumns(List<String> columns) {
        return COLUMNS + String.join(",", columns);
    }

    public static String column(String name, boolean isText) {
        return name.replace(',', '_').replace(':', '_') + (isText ? IS_TEXT : "");
    }

    /** For a date or a time. Without its schema it would be some other number. */
    public static String timeColumn(String name) {
        return column(name, false) + ":nanos";
    }

    /** For a column that is null, and so does not tell whether it holds text. */
    public static String nullColumn(String name) {
        return column(name, false) + IS_NULL;
    }

    /** Whether it has no {@link #nullColumn}, and so may be stored. */
    public static boolean isComplete(String shape) {
        return !shape.contains(IS_NULL);
    }

    /** The names of the columns of the known shape that the other one lacks, as {@link #column} spells them. */
    public static List<String> formerColumns(String known, String seen) {
        List<String> former = new ArrayList<>(columnNames(known));
        former.removeAll(columnNames(seen));
        return columns(seen).isEmpty() ? List.of() : former;
    }

    /** Empty unless it is the shape of a table's key. */
    private static List<String> columnNames(String shape) {
        return names(columns(shape));
    }

    private static List<String> columns(String shape) {
        return parts(shape, COLUMNS);
    }

    private static List<String> parts(String shape, String kind) {
        return shape.startsWith(kind) ? List.of(shape.substring(kind.length()).split(",", -1)) : List.of();
    }

    private static List<String> names(List<String> columns) {
        return columns.stream()
                .map(column -> MARK.matcher(column).replaceFirst(""))
                .toList();
    }

    private static String markOf(String column) {
        return MARK.matcher(column).results().map(MatchResult::group).collect(joining());
    }

    /** For a Protobuf message, from whether each field holds text or bytes. */
    static String ofNumbers(SortedMap<Integer, Boolean> areText) {
        return areText.isEmpty()
                ? NO_FIELDS
                : areText.entrySet().stream()
                        .map(field -> column(field.getKey().toString(), field.getValue()))
                        .collect(joining(",", NUMBERS, ""));
    }

    /**
     * The paths of a type's fields, level by level and by name.
     *
     * @param markOf how a type spells its values, where the same thing can be spelled otherwise: in quotes, or in a unit
     */
    static <T> String ofFields(T root, Function<T, Map<String, T>> fieldsOf, Function<T, String> markOf) {
        List<String> paths = new ArrayList<>();
        Queue<Map.Entry<String, T>> open = new ArrayDeque<>(List.of(Map.entry("", root)));
        while (!open.isEmpty()) {
            Map.Entry<String, T> parent = open.remove();
            new TreeMap<>(fieldsOf.apply(parent.getValue())).forEach((name, type) -> {
                if (paths.size() < MAX_FIELDS && parent.getKey().length() < MAX_CHARS) {
                    paths.add(parent.getKey() + name + markOf.apply(type));
                    open.add(Map.entry(parent.getKey() + name + ".", type));
                }
            });
        }
        String all = String.join(",", paths);
        if (all.length() > MAX_CHARS) {
            return "fields with the digest " + new KeyHash("fields").of(all.getBytes(UTF_8));
        }
        if (paths.isEmpty()) {
            String mark = markOf.apply(root);
            return mark.equals(IS_TEXT) || mark.equals(IS_BYTES) ? STRING : NO_FIELDS + mark;
        }
        return FIELDS + all;
    }

    /** An application's shape once it has seen this key. After plain text, the first schema still fixes the fields. */
    public static String after(String known, KeyReader.Key key) {
        String seen = key.shape();
        if (ImportedKeys.isImported(known)) {
            boolean isAlike = !seen.equals(FRAMED) && known.equals(ImportedKeys.shapeOf(key.value()));
            return isAlike ? after(UNKNOWN, key) : known;
        }
        if (known.isEmpty() && isComplete(seen)) {
            return seen.equals(FRAMED) ? BINARY : seen;
        }
        return ((known.equals(TEXT) || known.equals(QUOTED)) && isOfSchema(seen))
                        || (known.equals(NUMBER) && seen.startsWith(NO_FIELDS) && !isInQuotes(seen))
                ? seen
                : known;
    }

    /** Throws a {@link BadRecordException} if this key would miss a document whose key had the known shape. */
    public static void requireFits(String known, KeyReader.Key key) {
        String seen = key.shape();
        if (seen.equals(known) || known.isEmpty() || known.equals(BINARY)) {
            return;
        }
        if (seen.equals(FRAMED)) {
            throw conflict(
                    "The key is in a registry's framing, but this application's keys have been plain text or JSON");
        }
        if (ImportedKeys.isImported(known)) {
            requireLikeImported(known, ImportedKeys.shapeOf(key.value()));
            return;
        }
        if (hasOtherConverter(known, seen)
                || (isOfSchema(known)
                        && isOfSchema(seen)
                        && !addsOnlyUnsetFields(known, key)
                        && !onlyRenamesColumns(known, seen))) {
            throw conflict("The key's shape is '%s', but that of this application's keys has been '%s'"
                    .formatted(OneLine.of(seen), OneLine.of(known)));
        }
    }

    private static void requireLikeImported(String known, String seen) {
        if (!seen.equals(UNKNOWN) && !seen.equals(known)) {
            throw conflict("The key's value is %s, but each imported key is %s"
                    .formatted(OneLine.of(ImportedKeys.describe(seen)), OneLine.of(ImportedKeys.describe(known))));
        }
    }

    /** Whether a key that was written in the one way would have another value in the other. Other mixtures may be meant. */
    private static boolean hasOtherConverter(String known, String seen) {
        if (known.equals(PRINTED_STRUCT) || seen.equals(PRINTED_STRUCT)) {
            return Stream.of(known, seen)
                    .anyMatch(shape -> shape.equals(TEXT) || shape.equals(QUOTED) || isOfSchema(shape));
        }
        return switch (known) {
            case BARE_TEXT -> isInQuotes(seen) || seen.equals(QUOTED);
            case NUMBER -> isInQuotes(seen);
            default -> (isInQuotes(known) || known.equals(QUOTED)) && seen.equals(BARE_TEXT);
        };
    }

    /** Whether a schema makes the whole key one string. A decimal is one, of its bytes in Base64. */
    private static boolean isInQuotes(String shape) {
        return shape.equals(STRING) || shape.startsWith(NO_FIELDS + HAS_SCALE);
    }

    private static boolean isOfSchema(String shape) {
        return switch (shape) {
            case UNKNOWN, TEXT, PRINTED_STRUCT, QUOTED, BARE_TEXT, NUMBER, BINARY, FRAMED -> false;
            default -> true;
        };
    }

    /** A table's key has its columns by position, so only their names may change, and not by trading places. */
    private static boolean onlyRenamesColumns(String known, String seen) {
        List<String> before = columns(known);
        List<String> now = columns(seen);
        if (before.isEmpty() || before.size() != now.size()) {
            return false;
        }
        for (int i = 0; i < now.size(); i++) {
            int formerPlace = names(before).indexOf(names(now).get(i));
            if ((formerPlace >= 0 && formerPlace != i)
                    || (isComplete(now.get(i)) && !markOf(before.get(i)).equals(markOf(now.get(i))))) {
                return false;
            }
        }
        return true;
    }

    /** Protobuf and JSON write nothing for a field that is not set, so such a key has the value that it had before. */
    private static boolean addsOnlyUnsetFields(String known, KeyReader.Key key) {
        if (known.startsWith(FIELDS) && key.shape().startsWith(FIELDS)) {
            List<String> before = parts(known, FIELDS);
            List<String> now = parts(key.shape(), FIELDS);
            return now.containsAll(before)
                    && names(now.stream().filter(path -> !before.contains(path)).toList()).stream()
                            .noneMatch(path -> has(key.value(), path));
        }
        if (!known.startsWith(NUMBERS) || !key.shape().startsWith(NUMBERS)) {
            return false;
        }
        List<String> before = parts(known, NUMBERS);
        return parts(key.shape(), NUMBERS).containsAll(before)
                && KeyMessages.numbersIn(key.value()).stream()
                        .map(String::valueOf)
                        .allMatch(names(before)::contains);
    }

    private static boolean has(byte[] json, String path) {
        JsonScanner scanner = new JsonScanner(json, "");
        int at = 0;
        for (String name : path.split("\\.", -1)) {
            at = at < 0 ? at : scanner.member(at, name);
        }
        return at >= 0;
    }

    private static BadRecordException conflict(String cause) {
        return new BadRecordException(
                Reason.WRONG_FORMAT,
                cause
                        + ", so a known document would get a second id. Produce keys as before, or import the key map in their new form."
                        + " If keys of several shapes are meant, use --accept-mixed-keys, with which they name other documents.");
    }
}
