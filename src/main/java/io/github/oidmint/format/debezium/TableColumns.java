package io.github.oidmint.format.debezium;

import io.github.oidmint.Internal;
import java.util.List;
import java.util.Map;

/**
 * What a change event shows of its table.
 *
 * @param key the key's columns, in the key's order
 * @param isText for each column whose type is known, whether a {@link KeyValue} has it in quotes
 */
@Internal
public record TableColumns(List<String> key, Map<String, Boolean> isText) {
    /** Of a table whose topic has no change event. */
    public static final TableColumns UNKNOWN = new TableColumns(List.of(), Map.of());

    public boolean isKnown() {
        return !key.isEmpty();
    }
}
