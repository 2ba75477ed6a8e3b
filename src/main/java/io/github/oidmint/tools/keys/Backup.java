package io.github.oidmint.tools.keys;

import io.github.oidmint.SetupException;
import io.github.oidmint.streams.setup.KeyTable;
import io.github.oidmint.streams.setup.KeyTable.Row;
import io.github.oidmint.streams.setup.RouteRecord;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A file of keys that may be older than the route's output. The keys that came since would get second ids, but only the user
 * knows whether all of the output is this route's. So they are added on request, and else the file is refused.
 *
 * @param addsOutput whether the output's ids complete and overrule the file's
 */
public record Backup(KeyFile file, OutputKeys output, boolean addsOutput) implements KeySource {
    @Override
    public String readInto(KeyTable table, Optional<RouteRecord> present, Runnable counter) {
        String keyFormat = file.readInto(table, present, counter);
        // A file that gives the keys another form cannot be compared.
        boolean isComparable = present.map(RouteRecord::keyFormat)
                .filter(known -> !known.isEmpty() && !known.equals(keyFormat))
                .isEmpty();
        if (addsOutput || isComparable) {
            output.addWhatIsLeft(table, present, counter);
            OutputKeys.dropFormerKeys(table, row -> addsOutput || !KeyFile.isLine(row));
        }
        if (isComparable && !addsOutput) {
            requireComplete(table);
        }
        return keyFormat;
    }

    private void requireComplete(KeyTable table) {
        AtomicLong newer = new AtomicLong();
        table.forEachValue(rows -> newer.addAndGet(hasLatestId(rows) ? 0 : 1));
        if (newer.get() > 0) {
            throw new SetupException(
                    "%s has %s key(s) whose id %s lacks, so their documents would get second ids. Add --from-output, which completes the file from that topic, or --partial to take the file as it is, as for an export that you have just made."
                            .formatted(file.route().outputTopic(), newer, file.name()));
        }
    }

    private static boolean hasLatestId(List<Row> rows) {
        byte[] latest = Collections.max(rows, Row.PRECEDENCE).id();
        return rows.stream().anyMatch(row -> KeyFile.isLine(row) && Arrays.equals(row.id(), latest));
    }
}
