package io.github.oidmint.format.debezium;

import io.github.oidmint.Internal;
import io.github.oidmint.format.DocumentFormat;
import io.github.oidmint.format.key.KeyFormat;
import java.util.List;
import java.util.Set;

/** A format whose records are the changes of a table's rows, and which therefore knows its keys. */
@Internal
public interface TableFormat extends DocumentFormat {
    KeyFormat keyFormat();

    /** The namespaces of the hash ids that its documents refer to. */
    Set<String> referencedNamespaces();

    /** Throws a {@code SetupException} if a reference to this namespace cannot name the rows of a table with these key columns. */
    void requireFits(String namespace, List<String> key, boolean isOwnTable);
}
