package io.github.oidmint.format.debezium;

import io.github.oidmint.Internal;
import io.github.oidmint.format.Splicer;
import io.github.oidmint.format.bson.BsonNames;
import io.github.oidmint.format.key.KeyFormat;
import io.github.oidmint.registry.SchemaRegistry;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Each value is one of Debezium's change events, unflattened, as Kafka Connect's {@code JsonConverter} or
 * {@code AvroConverter} writes it. The output is the row as a BSON document with the id first, and a delete becomes a
 * tombstone. Decimals, dates, UUIDs and JSON get their BSON types, if the events have schemas.
 *
 * <p>Choose the builder's {@code hashIds()} or {@code keyIds()} for a table with a key. The output's key is the one that
 * MongoDB's sink needs, unless you choose another.
 */
public final class DebeziumFormat implements TableFormat {
    private final @Nullable SchemaRegistry registry;
    private final List<Reference> references;

    private DebeziumFormat(@Nullable SchemaRegistry registry, List<Reference> references) {
        this.registry = registry;
        this.references = references;
    }

    /** Reads JSON, with or without schemas. */
    public static DebeziumFormat of() {
        return new DebeziumFormat(null, List.of());
    }

    /** Also reads Avro, with its schemas from this registry. It registers nothing. */
    public static DebeziumFormat of(SchemaRegistry registry) {
        return new DebeziumFormat(Objects.requireNonNull(registry, "registry"), List.of());
    }

    /**
     * A copy that turns foreign keys into the hash ids of the rows that they name. It needs hash ids, and events with schemas.
     *
     * @param references separated by commas. {@code COLUMN=NAMESPACE} replaces the column. {@code COLUMN=NAMESPACE:FIELD}
     *     keeps it and adds a field, as does {@code A+B=NAMESPACE:FIELD} for a composite key. With {@code ?=}, events may
     *     lack the column. The namespace is that of the parent's ids, by default the name of its input topic.
     * @throws IllegalArgumentException if the text has another form, or two references write the same field
     */
    public DebeziumFormat withReferences(String references) {
        return new DebeziumFormat(registry, Reference.parseAll(references));
    }

    @Internal
    @Override
    public boolean writesObjectIds() {
        return true;
    }

    @Internal
    @Override
    public Splicer splicer(Splicer.Target target) {
        BsonNames.idField(target.idField());
        if (references.stream().anyMatch(reference -> reference.target().equals(target.idField()))) {
            throw new IllegalArgumentException(
                    "A reference would write the id's field, %s. Give the reference another :FIELD."
                            .formatted(target.idField()));
        }
        return new EventSplicer(target, registry, references);
    }

    @Internal
    @Override
    public KeyFormat keyFormat() {
        return KeyFormat.ofDocumentFormat(RowKeys.LABEL, topic -> new RowKeys(registry, topic));
    }

    @Internal
    @Override
    public Set<String> referencedNamespaces() {
        return new TreeSet<>(references.stream().map(Reference::namespace).toList());
    }

    @Internal
    @Override
    public TableColumns columnsOf(String topic, byte[] key, byte[] value, Headers headers) {
        return new RowKeys(registry, topic).tableOf(key, value, headers);
    }

    @Internal
    @Override
    public void requireFits(String namespace, TableColumns parent, TableColumns own, boolean isOwnTable) {
        references.stream()
                .filter(reference -> reference.namespace().equals(namespace))
                .forEach(reference -> reference.requireFits(parent, own, isOwnTable));
    }

    @Override
    public String toString() {
        return "debezium";
    }
}
