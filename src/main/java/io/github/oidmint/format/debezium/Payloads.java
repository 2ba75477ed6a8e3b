package io.github.oidmint.format.debezium;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.SchemaCache;
import io.github.oidmint.format.confluent.Framing;
import io.github.oidmint.format.confluent.PreparedSchemas;
import io.github.oidmint.format.confluent.UnusableSchemaException;
import io.github.oidmint.format.json.JsonFault;
import io.github.oidmint.format.json.JsonScanner;
import io.github.oidmint.format.logical.JsonCursor;
import io.github.oidmint.format.logical.UnfitValueException;
import io.github.oidmint.registry.SchemaId;
import io.github.oidmint.registry.SchemaRegistry;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Finds the payload and the schema in a topic's keys or values, whichever converter wrote them. Thread-safe.
 *
 * @param <T> what is made of a schema
 */
final class Payloads<T> {
    /** Keys or values. */
    enum Side {
        KEY(Set.of()),
        VALUE(Set.of("before", "source", "transaction"));

        @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
        private final Set<String> unread;

        private final String word = name().toLowerCase(Locale.ROOT);
        private final String header = "__" + word + "_schema_id";

        Side(Set<String> unread) {
            this.unread = unread;
        }
    }

    /** One key or value, as JSON whose syntax has been checked. */
    static final class Payload<T> {
        final byte[] json;

        /** Where the payload starts. */
        int start;

        /** Null if it came without one. */
        @Nullable
        T schema;

        // Where these members of the payload start, or -1. They are noted during the one scan, since it passes them
        // anyway.
        int before = -1;
        int after = -1;
        int op = -1;

        private Payload(byte[] json) {
            this.json = json;
        }

        JsonCursor at(int position) {
            return position < 0 ? JsonCursor.atNull() : new JsonCursor(json, position);
        }
    }

    private record Framed<T>(AvroPayload avro, T prepared, long heapBytes) implements PreparedSchemas.Prepared {}

    private final Side side;
    private final EmbeddedSchemas<T> embedded;
    private final @Nullable PreparedSchemas<Framed<T>> registered;

    /** The function may refuse a schema with an {@link UnusableSchemaException}. */
    Payloads(Side side, @Nullable SchemaRegistry registry, @Nullable String topic, Function<ConnectType, T> prepare) {
        this.side = side;
        this.embedded = new EmbeddedSchemas<>(prepare, SchemaCache.PROCESS_LIMIT);
        this.registered = registry == null
                ? null
                : PreparedSchemas.ofAnyType(
                        registry, topic == null || topic.isEmpty() ? null : topic + "-" + side.word, input -> {
                            AvroPayload avro = new AvroPayload(input, side.unread);
                            return new Framed<>(avro, prepare.apply(avro.type()), avro.heapBytes());
                        });
    }

    boolean looksUpSchemas() {
        return registered != null;
    }

    boolean namesSchema(String headerName) {
        return headerName.equals(side.header);
    }

    /** Throws a {@link BadRecordException} if the bytes are neither converter's. */
    Payload<T> read(byte[] bytes, Headers headers) {
        Header header = headers.lastHeader(side.header);
        byte[] prefix = header == null || header.value() == null ? null : header.value();
        SchemaId id = Framing.schemaIdIn(prefix == null ? bytes : prefix);
        try {
            return id == null
                    ? new Scan(bytes).whole()
                    : avro(id, bytes, prefix == null ? Framing.prefixLength(bytes) : 0);
        } catch (JsonFault e) {
            throw new BadRecordException(
                    Reason.MALFORMED,
                    id != null
                            ? "The %s has a string that is not UTF-8. Correct it in the table.".formatted(side.word)
                            : "The %s is not valid JSON at byte %s of %s: %s. Set the connector's %s.converter to JsonConverter or AvroConverter."
                                    .formatted(side.word, e.position(), bytes.length, e.getMessage(), side.word));
        } catch (UnusableSchemaException e) {
            throw e.about("The " + side.word + "'s schema", null);
        } catch (UnfitValueException e) {
            throw new BadRecordException(
                    e.reason(),
                    "The %s cannot be read: %s. Check the connector's %s.converter."
                            .formatted(side.word, e.getMessage(), side.word));
        }
    }

    private Payload<T> avro(SchemaId id, byte[] bytes, int start) {
        if (registered == null) {
            throw new BadRecordException(
                    Reason.WRONG_FORMAT,
                    "The %s is in a registry's framing, but the format has no registry. Set --schema-registry-url; in the library, use DebeziumFormat.of(registry)."
                            .formatted(side.word));
        }
        Framed<T> framed = registered.get(id);
        Payload<T> payload = new Scan(framed.avro().toJson(bytes, start)).bare();
        payload.schema = framed.prepared();
        return payload;
    }

    /** One pass over JSON. An envelope has exactly a {@code schema}, which is null or an object, and a {@code payload}. */
    private final class Scan {
        private final byte[] json;
        private final JsonScanner scanner;
        private final Payload<T> outer;
        private final Payload<T> inner;
        private EmbeddedSchemas.@Nullable Entry<T> schema;
        private boolean hasSchema;
        private boolean hasPayload;
        private int members;

        Scan(byte[] json) {
            this.json = json;
            scanner = new JsonScanner(json, "");
            outer = new Payload<>(json);
            inner = new Payload<>(json);
        }

        /** For JSON that is all payload. */
        Payload<T> bare() {
            scanner.requireEnd(payload(outer, scanner.skipSpace(0)));
            return outer;
        }

        Payload<T> whole() {
            outer.start = scanner.skipSpace(0);
            if (!scanner.opens(outer.start, '{')) {
                return bare();
            }
            scanner.requireEnd(scanner.members(outer.start, this::topLevel));
            if (!hasSchema || !hasPayload || members != 2) {
                return outer;
            }
            inner.schema = schema == null ? null : schema.get();
            return inner;
        }

        private int topLevel(int name, int value) {
            members++;
            if (scanner.spells(name, "schema") && !hasSchema) {
                hasSchema = scanner.opens(value, '{') || scanner.opens(value, 'n');
                if (scanner.opens(value, '{')) {
                    schema = embedded.at(json, value);
                    return value + schema.length();
                }
            } else if (scanner.spells(name, "payload")) {
                hasPayload = true;
                return payload(inner, value);
            }
            return member(outer, name, value);
        }

        private int payload(Payload<T> payload, int start) {
            payload.start = start;
            return scanner.opens(start, '{')
                    ? scanner.members(start, (name, value) -> member(payload, name, value))
                    : scanner.skip(start);
        }

        private int member(Payload<T> payload, int name, int value) {
            if (scanner.spells(name, "after")) {
                payload.after = value;
            } else if (scanner.spells(name, "before")) {
                payload.before = value;
            } else if (scanner.spells(name, "op")) {
                payload.op = value;
            }
            return scanner.skip(value);
        }
    }
}
