package io.github.oidmint.tools.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.streams.setup.KeyTable;
import io.github.oidmint.streams.setup.KeyTable.Row;
import io.github.oidmint.streams.setup.RouteConfig;
import io.github.oidmint.streams.setup.RouteRecord;
import io.github.oidmint.tools.files.read.JsonDocuments;
import io.github.oidmint.tools.files.read.KeyLine;
import io.github.oidmint.tools.files.read.UnreadableException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigException;

/** JSON lines of {@code key} and {@code id}. Every fault in them is a {@link ConfigException}. */
public record KeyFile(String name, InputStream in, RouteConfig route) implements KeySource {
    private static final long BEFORE_ANY_RECORD = Long.MIN_VALUE;

    static boolean isLine(Row row) {
        return row.timestamp() == BEFORE_ANY_RECORD;
    }

    @Override
    public String readInto(KeyTable table, Optional<RouteRecord> present, Runnable counter) {
        GivenKeys keys = new GivenKeys(route, present);
        JsonDocuments lines = new JsonDocuments(in, true);
        long count = 0;
        try {
            for (byte[] json = lines.next(); json != null; json = lines.next()) {
                KeyLine line = KeyLine.of(json);
                // No row replaces another, and each knows its line.
                byte[] place = (lines.location() + "#" + ++count).getBytes(UTF_8);
                table.put(new Row(
                        keys.valueOf(line.key()),
                        0,
                        place,
                        BEFORE_ANY_RECORD,
                        line.id().toHexBytes(),
                        line.isAdopted()));
                counter.run();
            }
        } catch (UnreadableException | BadRecordException | IOException e) {
            throw new ConfigException("Cannot read %s, %s: %s".formatted(name, lines.location(), e.getMessage()));
        }
        if (count == 0) {
            throw new ConfigException(
                    "There is no key in %s. Check that its export succeeded; for an empty map, run 'oidmint keys init'."
                            .formatted(name));
        }
        table.forEachValue(rows -> rows.forEach(row -> requireSameId(rows.get(0), row)));
        return keys.format();
    }

    private void requireSameId(Row one, Row other) {
        if (!Arrays.equals(one.id(), other.id())) {
            throw new ConfigException("In %s, %s and %s give one key two ids. Remove the line of the stale document."
                    .formatted(name, location(one), location(other)));
        }
    }

    private static String location(Row row) {
        String place = new String(row.spelling(), UTF_8);
        return place.substring(0, place.lastIndexOf('#'));
    }
}
