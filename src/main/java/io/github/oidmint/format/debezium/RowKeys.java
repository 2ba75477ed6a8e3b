package io.github.oidmint.format.debezium;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.toMap;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.confluent.UnusableSchemaException;
import io.github.oidmint.format.key.KeyReader;
import io.github.oidmint.format.key.KeyShape;
import io.github.oidmint.format.logical.JsonCursor;
import io.github.oidmint.format.logical.LogicalType;
import io.github.oidmint.format.logical.UnfitValueException;
import io.github.oidmint.registry.OneLine;
import io.github.oidmint.registry.SchemaRegistry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Reads the keys of change events. Their value is the {@link KeyValue} of the key's columns, in the key's order. */
final class RowKeys implements KeyReader {
    /** Route records store it, so it never changes. */
    static final String LABEL = "debezium";

    private static final byte[] ENVELOPE = "{\"schema\":{".getBytes(US_ASCII);

    private final Payloads<ConnectType> payloads;
    private final Payloads<ConnectType> events;

    RowKeys(@Nullable SchemaRegistry registry, @Nullable String topic) {
        payloads = new Payloads<>(Payloads.Side.KEY, registry, topic, Function.identity());
        events = new Payloads<>(Payloads.Side.VALUE, registry, topic, Function.identity());
    }

    @Override
    public byte[] valueOf(byte @Nullable [] key, Headers headers) {
        return read(key, headers).value();
    }

    @Override
    public Key read(byte @Nullable [] key, Headers headers) {
        Payloads.Payload<ConnectType> payload = payloadOf(key, headers);
        JsonCursor in = payload.at(payload.start);
        KeyValue value = new KeyValue();
        String column = null;
        List<String> shape = new ArrayList<>();
        try {
            ConnectType type = typeOf(payload);
            if (in.peek() == 'n' || (type.kind == ConnectType.Kind.STRUCT && type.fields.isEmpty())) {
                throw noKey();
            }
            if (type.kind == ConnectType.Kind.STRUCT && type.logical == LogicalType.NONE) {
                JsonCursor[] columns = ConnectValues.fields(type, in);
                for (int i = 0; i < columns.length; i++) {
                    column = type.fields.get(i).name;
                    boolean isNull = columns[i].peek() == 'n';
                    ConnectType columnType = type.fields.get(i).type;
                    boolean isText = value.add(columnType, columns[i]);
                    shape.add(isNull ? KeyShape.nullColumn(column) : shapeOf(column, columnType, isText));
                }
            } else if (payload.schema == null && in.peek() == '[') {
                // It is a key's value already, as a user gives one.
                for (boolean more = in.open('['); more; more = in.next()) {
                    value.add(ConnectType.ANY, in);
                }
            } else {
                // A transform has taken the one column out of its struct.
                value.add(type, in);
            }
            return new Key(value.toBytes(), shape.isEmpty() ? KeyShape.UNKNOWN : KeyShape.ofColumns(shape));
        } catch (UnfitValueException e) {
            throw unreadable(column, e);
        }
    }

    private static String shapeOf(String column, ConnectType type, boolean isText) {
        return KeyValue.isTime(type) ? KeyShape.timeColumn(column) : KeyShape.column(column, isText);
    }

    @Override
    public Optional<Boolean> hasAny(List<String> columns, byte[] document, Headers headers) {
        return rowOf(document, headers)
                .map(row ->
                        row.fields.stream().anyMatch(field -> columns.contains(KeyShape.column(field.name, false))));
    }

    /** Unknown unless the row has a column of the key, since a namespace may also be the name of some other topic. */
    TableColumns tableOf(byte[] key, byte[] event, Headers headers) {
        List<String> keyColumns =
                columnsOf(key, headers).fields.stream().map(field -> field.name).toList();
        return rowOf(event, headers)
                .filter(row -> keyColumns.stream().anyMatch(column -> row.indexOf(column) >= 0))
                .map(row -> new TableColumns(
                        keyColumns,
                        row.fields.stream()
                                .filter(field -> field.type.kind != ConnectType.Kind.ANY)
                                .collect(toMap(field -> field.name, field -> KeyValue.isText(field.type)))))
                .orElse(TableColumns.UNKNOWN);
    }

    /** Empty also for an event that cannot be read, which becomes a dead letter later. */
    private Optional<ConnectType> rowOf(byte[] document, Headers headers) {
        try {
            Payloads.Payload<ConnectType> event = events.read(document, headers);
            if (event.schema != null) {
                int after = event.schema.indexOf("after");
                return after < 0 ? Optional.empty() : Optional.of(event.schema.fields.get(after).type);
            }
            int row = event.at(event.after).peek() == '{' ? event.after : event.before;
            return event.at(row).peek() == '{' ? Optional.of(ConnectType.ofMembers(event.json, row)) : Optional.empty();
        } catch (BadRecordException | UnusableSchemaException | UnfitValueException e) {
            return Optional.empty();
        }
    }

    /** A quick test, which spares most keys a second reading. */
    static boolean mayLackSchema(byte @Nullable [] key) {
        return key != null
                && key.length > 0
                && key[0] == '{'
                && !Arrays.equals(key, 0, Math.min(key.length, ENVELOPE.length), ENVELOPE, 0, ENVELOPE.length);
    }

    /** The key's columns. Without a schema, each is {@link ConnectType#ANY}. */
    ConnectType columnsOf(byte @Nullable [] key, Headers headers) {
        return typeOf(payloadOf(key, headers));
    }

    private Payloads.Payload<ConnectType> payloadOf(byte @Nullable [] key, Headers headers) {
        if (key == null || key.length == 0) {
            throw noKey();
        }
        if (key.length > MAX_BYTES) {
            throw new BadRecordException(
                    Reason.TOO_LARGE, "The key is over the limit of %s bytes. Use a shorter key.".formatted(MAX_BYTES));
        }
        return payloads.read(key, headers);
    }

    private static ConnectType typeOf(Payloads.Payload<ConnectType> payload) {
        if (payload.schema != null) {
            return payload.schema;
        }
        try {
            return payload.at(payload.start).peek() == '{'
                    ? ConnectType.ofMembers(payload.json, payload.start)
                    : ConnectType.ANY;
        } catch (UnusableSchemaException e) {
            throw e.about("The key", null);
        } catch (UnfitValueException e) {
            throw unreadable(null, e);
        }
    }

    @Override
    public String label() {
        return LABEL;
    }

    @Override
    public boolean looksUpSchemas() {
        return payloads.looksUpSchemas();
    }

    private static BadRecordException unreadable(@Nullable String column, UnfitValueException fault) {
        return new BadRecordException(
                fault.reason(),
                "The key%s cannot be read: %s. Check the table's key and the connector's key.converter."
                        .formatted(column == null ? "" : "'s column " + OneLine.of(column), fault.getMessage()));
    }

    private static BadRecordException noKey() {
        return new BadRecordException(
                Reason.NO_KEY,
                "The event has no key, so it names no row. If it is a truncate, empty the collection yourself. Otherwise give the table a primary key, or use --ids classic.");
    }
}
