package io.github.oidmint.app.formats;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Every format. */
public final class Formats {
    public static final Format AVRO = Format.AVRO;
    public static final Format JSON = Format.JSON;
    public static final Format BSON = Format.BSON;
    public static final List<Format> ALL = List.of(Format.values());

    private Formats() {}

    /** Such as {@code avro, json or bson}. */
    public static String inWords() {
        return ALL.stream().map(Format::toString).collect(joining(", ")).replaceFirst(", (?=[^,]*$)", " or ");
    }

    /** Such as {@code avro to bson}. */
    public static String conversions() {
        return ALL.stream()
                .flatMap(from -> from.convertsTo().stream().map(to -> from + " to " + to))
                .collect(joining(", "));
    }
}
