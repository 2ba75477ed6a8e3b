package io.github.oidmint.format.avro;

import io.github.oidmint.Internal;
import io.github.oidmint.format.DocumentFormat;
import io.github.oidmint.format.Splicer;
import io.github.oidmint.registry.SchemaRegistry;
import java.util.Objects;

/**
 * Each value is one Avro record in Schema Registry framing. The id becomes its first field, a string of 24 hex digits.
 * Every input schema gets an output schema of its own, registered for the output topic, which must therefore be known.
 */
public final class AvroFormat implements DocumentFormat {
    private final SchemaRegistry registry;

    private AvroFormat(SchemaRegistry registry) {
        this.registry = registry;
    }

    /** Reads input schemas from this registry, and registers output schemas there. */
    public static AvroFormat of(SchemaRegistry registry) {
        return new AvroFormat(Objects.requireNonNull(registry, "registry"));
    }

    /** The same input, written out as BSON with a real ObjectId. It registers nothing. */
    public DocumentFormat toBson() {
        return target -> new AvroToBsonSplicer(registry, target);
    }

    @Internal
    @Override
    public Splicer splicer(Splicer.Target target) {
        return new AvroSplicer(registry, target);
    }
}
