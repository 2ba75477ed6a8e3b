package io.github.oidmint.format.debezium;

import io.github.oidmint.Internal;
import io.github.oidmint.format.DocumentFormat;
import io.github.oidmint.format.key.KeyFormat;
import java.util.Set;
import org.apache.kafka.common.header.Headers;

/** A format whose records are the changes of a table's rows, and which therefore knows its keys. */
@Internal
public interface TableFormat extends DocumentFormat {
    KeyFormat keyFormat();

    /** The namespaces of the hash ids that its documents refer to. */
    Set<String> referencedNamespaces();

    /** Unknown if the record is no change event of a table with a key. */
    TableColumns columnsOf(String topic, byte[] key, byte[] value, Headers headers);

    /** Throws a {@code SetupException} if a reference to this namespace, from a table with its own columns, cannot name the parent's rows. */
    void requireFits(String namespace, TableColumns parent, TableColumns own, boolean isOwnTable);
}
