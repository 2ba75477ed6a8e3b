package io.github.oidmint.tools.keys;

import static java.util.Objects.requireNonNull;

import io.github.oidmint.SetupException;
import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Document;
import io.github.oidmint.format.DocumentFormat;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.Splicer;
import io.github.oidmint.format.key.KeyReader;
import io.github.oidmint.id.ObjectId;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.kafka.TopicScan;
import io.github.oidmint.streams.Enricher;
import io.github.oidmint.streams.OutputKey;
import io.github.oidmint.streams.setup.KeyFormatDecision;
import io.github.oidmint.streams.setup.KeyTable;
import io.github.oidmint.streams.setup.RouteConfig;
import io.github.oidmint.streams.setup.RouteRecord;
import java.util.Arrays;
import java.util.Collections;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Each key's latest id on a route's output: the last in its partition, and among partitions the one with the latest timestamp. */
public final class OutputKeys implements KeySource {
    private static final byte[] ANY_SPELLING = {};
    private static final String WAY_ON =
            " Import a file of all keys, or add --partial, with which the keys that are left out get new ids.";

    private final ClusterClient cluster;
    private final RouteConfig route;
    private final Splicer documents;
    private final boolean mayBePartial;
    private final Consumer<String> report;
    private long found;
    private long keyless;
    private long unreadable;

    /**
     * Reads nothing yet.
     *
     * @param format that of the output's values
     * @param report hears how many records were left out
     */
    public OutputKeys(
            ClusterClient cluster,
            RouteConfig route,
            DocumentFormat format,
            boolean mayBePartial,
            Consumer<String> report) {
        this.cluster = cluster;
        this.route = route;
        this.documents = format.splicer(
                new Splicer.Target(route.idField(), route.outputTopic(), null, false, true, true, false));
        this.mayBePartial = mayBePartial;
        this.report = report;
    }

    @Override
    public String readInto(KeyTable table, Optional<RouteRecord> present, Runnable counter) {
        Topic output = cluster.require(route.outputTopic());
        if (!mayBePartial && output.deletes() && hasLostItsStart(output)) {
            throw new SetupException(
                    "The oldest records of %s have been deleted, so it may not have every key.".formatted(output.name())
                            + WAY_ON);
        }
        String keyFormat = scan(output, table, present, counter);
        dropFormerKeys(table, row -> true);
        if (found == 0) {
            throw new SetupException(
                    "No record of %s has both a key and an id. Give the options that it was written with; for an empty map, run 'oidmint keys init'."
                            .formatted(output.name()));
        }
        return keyFormat;
    }

    /** For a table that has the older keys already. The output may be missing or empty. */
    void addWhatIsLeft(KeyTable table, Optional<RouteRecord> present, Runnable counter) {
        cluster.describe(route.outputTopic()).ifPresent(output -> {
            scan(output, table, present, counter);
            if (output.deletes() && hasLostItsStart(output)) {
                report.accept(
                        "The oldest records of %s have been deleted. If the file is older than all that are left, the keys from the time between are lost, and get new ids."
                                .formatted(output.name()));
            }
        });
    }

    /** Returns the label of the keys' format. */
    private String scan(Topic output, KeyTable table, Optional<RouteRecord> present, Runnable counter) {
        KeyReader keys = KeyFormatDecision.ofAnyShape(route, present);
        new TopicScan(cluster).forEach(output.topicPartitions(), record -> {
            try {
                read(record, keys, table);
            } catch (BadRecordException fault) {
                leaveOut(record, fault);
            }
            counter.run();
        });
        if (keyless + unreadable > 0) {
            report.accept("Left out %s record(s) of the output with no key, and %s whose key or id cannot be read."
                    .formatted(keyless, unreadable));
        }
        return keys.label();
    }

    /**
     * A row with its own id keeps it when its primary key changes, and the output then shows no end of the old key. If that
     * kept the id too, a new row with the old key would overwrite the document.
     */
    static void dropFormerKeys(KeyTable table, Predicate<KeyTable.Row> mayGo) {
        try (KeyTable byId = table.another()) {
            table.forEachValue(rows -> {
                KeyTable.Row latest = Collections.max(rows, KeyTable.Row.PRECEDENCE);
                byId.put(new KeyTable.Row(latest.id(), 0, latest.value(), latest.timestamp(), latest.id(), false));
            });
            byId.forEachValue(keys -> {
                long latest = Collections.max(keys, KeyTable.Row.PRECEDENCE).timestamp();
                keys.stream()
                        .filter(key -> key.timestamp() < latest)
                        .forEach(key -> table.removeIf(key.spelling(), mayGo));
            });
        }
    }

    private boolean hasLostItsStart(Topic output) {
        return cluster
                .offsets(output.topicPartitions(), OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED)
                .values()
                .stream()
                .anyMatch(start -> start > 0);
    }

    private void read(ConsumerRecord<byte[], byte[]> record, KeyReader keys, KeyTable table) {
        ObjectId id = record.value() == null ? null : idOf(record);
        byte[] value = keys.valueOf(inputKey(record, id), record.headers());
        if (id == null) {
            table.remove(value, record.partition(), ANY_SPELLING);
        } else {
            table.put(new KeyTable.Row(
                    value, record.partition(), ANY_SPELLING, record.timestamp(), id.toHexBytes(), false));
            found++;
        }
    }

    /** Null for a value that is its format's tombstone. */
    private @Nullable ObjectId idOf(ConsumerRecord<byte[], byte[]> record) {
        Document document = documents.check(record.value(), record.headers());
        if (document != null && document.ownId().id() == null) {
            throw new BadRecordException(
                    Reason.BAD_ID, "It has no ObjectId in %s. Check --id-field.".formatted(route.idField()));
        }
        return document == null ? null : document.ownId().id();
    }

    /**
     * The key that the record had on the input. The header has it if this route made the record's key from the id; otherwise
     * the header is an earlier route's.
     */
    private byte @Nullable [] inputKey(ConsumerRecord<byte[], byte[]> record, @Nullable ObjectId id) {
        Header old = record.headers().lastHeader(Enricher.OLD_KEY_HEADER);
        boolean isFromId = id == null
                ? route.outputKey() != null
                : Stream.of(OutputKey.ID, OutputKey.MONGODB)
                        .anyMatch(form -> Arrays.equals(
                                record.key(), requireNonNull(form.fromId()).apply(id)));
        if (isFromId && old != null) {
            return old.value();
        }
        // Without a header, only the options tell a record that had no key from one whose key is its own id.
        return isFromId && id != null && route.outputKey() != null ? null : record.key();
    }

    private void leaveOut(ConsumerRecord<byte[], byte[]> record, BadRecordException fault) {
        if (fault.reason() == Reason.NO_KEY) {
            keyless++;
        } else if (mayBePartial) {
            unreadable++;
        } else {
            throw new SetupException("Cannot import the record of %s at partition %s, offset %s. %s"
                            .formatted(record.topic(), record.partition(), record.offset(), fault.getMessage())
                    + WAY_ON);
        }
    }
}
