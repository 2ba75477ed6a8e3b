package io.github.oidmint.format.debezium;

import io.github.oidmint.SetupException;
import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Document;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.Splicer;
import io.github.oidmint.format.confluent.UnusableSchemaException;
import io.github.oidmint.format.logical.UnfitValueException;
import io.github.oidmint.registry.SchemaRegistry;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Tells what a change event does, and has its table convert the row. */
final class EventSplicer implements Splicer {
    private final String idField;
    private final List<Reference> references;
    private final RowKeys keys;

    /** Empty for a schema with no struct {@code after}, such as a heartbeat's. */
    private final Payloads<Optional<Table>> events;

    EventSplicer(Target target, @Nullable SchemaRegistry registry, List<Reference> references) {
        this.idField = target.idField();
        this.references = references;
        this.keys = new RowKeys(registry, target.inputTopic());
        this.events = new Payloads<>(Payloads.Side.VALUE, registry, target.inputTopic(), this::tableOf);
    }

    private Optional<Table> tableOf(ConnectType envelope) {
        int after = envelope.indexOf("after");
        return after < 0 || envelope.fields.get(after).type.kind != ConnectType.Kind.STRUCT
                ? Optional.empty()
                : Optional.of(new Table(envelope.fields.get(after).type, idField, references));
    }

    @Override
    public @Nullable Document check(byte[] value, Headers headers) {
        return check(null, value, headers, false);
    }

    @Override
    public @Nullable Document check(byte @Nullable [] key, byte[] value, Headers headers, boolean keyNamesDocument) {
        Payloads.Payload<Optional<Table>> event = events.read(value, headers);
        String op = op(event);
        boolean hasRow = event.at(event.after).peek() == '{';
        switch (op) {
            case "r", "c", "u" -> requireEvent(hasRow);
            case "d" -> requireEvent(event.before >= 0 || event.after >= 0);
            case "t" ->
                throw new BadRecordException(
                        Reason.NOT_A_DOCUMENT,
                        "The event is a truncate, which names no rows to delete. Empty the collection yourself, and use DELETE on this table.");
            case "m" ->
                throw new BadRecordException(
                        Reason.NOT_A_DOCUMENT,
                        "The event is a message from the database, and has no row. Read a table's topic.");
            default -> throw noEvent();
        }
        if (!keyNamesDocument && (op.equals("u") || op.equals("d"))) {
            throw new BadRecordException(
                    Reason.NO_ID,
                    "The event is %s, but this kind of id cannot find the row's document again. Give the table a primary key, and use --ids hash or --ids key."
                            .formatted(op.equals("u") ? "an update" : "a delete"));
        }
        if (op.equals("d")) {
            return null;
        }
        Table table = event.schema == null ? bareTable(event) : event.schema.orElseThrow(EventSplicer::noEvent);
        if (keyNamesDocument && RowKeys.mayLackSchema(key)) {
            table.requireKeySuits(keys.columnsOf(key, headers));
        }
        if (!references.isEmpty()) {
            table.requireReferencesSuit(keys.columnsOf(key, headers));
        }
        // An insert has marks too, if it is the second half of a changed key.
        boolean lacksOldRow = op.equals("u") && event.at(event.before).peek() == 'n';
        return table.convert(
                event,
                op.equals("r") ? Table.Doubt.NONE : lacksOldRow ? Table.Doubt.MARKS_AND_NULLS : Table.Doubt.MARKS);
    }

    /** Empty if it has none. */
    private static String op(Payloads.Payload<?> event) {
        return event.op >= 0
                        && event.json[event.op] == '"'
                        && event.json[event.op + 1] != '"'
                        && event.json[event.op + 2] == '"'
                ? String.valueOf((char) event.json[event.op + 1])
                : "";
    }

    private Table bareTable(Payloads.Payload<?> event) {
        if (!references.isEmpty()) {
            throw new SetupException(
                    "The events have no schemas, and references need the columns' types to compute an id. Set the connector's value.converter.schemas.enable=true, or leave out --references.");
        }
        try {
            return new Table(ConnectType.ofMembers(event.json, event.after), idField, references);
        } catch (UnusableSchemaException e) {
            throw e.about("The row", null);
        } catch (UnfitValueException e) {
            throw Table.unfit(null, e);
        }
    }

    private static void requireEvent(boolean is) {
        if (!is) {
            throw noEvent();
        }
    }

    private static BadRecordException noEvent() {
        return new BadRecordException(
                Reason.WRONG_FORMAT,
                "The value is not the change event of a table's row, with op and after. Read a table's topic, and take transforms such as ExtractNewRecordState out of the connector.");
    }

    @Override
    public boolean looksUpSchemas() {
        return events.looksUpSchemas();
    }

    @Override
    public boolean outdates(String headerName) {
        return events.namesSchema(headerName);
    }
}
