package io.github.oidmint.tools.keys;

import io.github.oidmint.SetupException;
import io.github.oidmint.streams.ids.IdKind;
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
        // A file that seeds a new route, or gives its keys another form, is no backup.
        boolean isBackup = present.filter(known -> known.has(IdKind.KEY)
                        && known.hasRun()
                        && known.keyFormat().equals(keyFormat))
                .isPresent();
        if (addsOutput || isBackup) {
            output.addWhatIsLeft(table, present, counter);
        }
        if (isBackup && !addsOutput) {
            requireComplete(table);
        }
        return keyFormat;
    }

    private void requireComplete(KeyTable table) {
        AtomicLong newer = new AtomicLong();
        table.forEachValue(rows -> newer.addAndGet(hasLatestId(rows) ? 0 : 1));
        if (newer.get() > 0) {
            throw new SetupException(
                    "%s has %s key(s) whose id %s lacks, so their documents would get second ids. Add --from-output, which completes the file from that topic, or --partial to take the file as it is."
                            .formatted(file.route().outputTopic(), newer, file.name()));
        }
    }

    private static boolean hasLatestId(List<Row> rows) {
        byte[] latest = Collections.max(rows, Row.PRECEDENCE).id();
        return rows.stream().anyMatch(row -> KeyFile.isLine(row) && Arrays.equals(row.id(), latest));
    }
}
