package io.github.oidmint.bench;

import java.util.Locale;

/** Prints results as Markdown, row by row as they come. */
final class Table {
    private Table() {}

    static void head(String... columns) {
        System.out.println("\n| " + String.join(" | ", columns) + " |\n|" + "---|".repeat(columns.length));
    }

    static void row(Object... cells) {
        StringBuilder row = new StringBuilder("|");
        for (Object cell : cells) {
            row.append(
                    cell instanceof Double number ? String.format(Locale.ROOT, " %.2f |", number) : " " + cell + " |");
        }
        System.out.println(row);
    }
}
