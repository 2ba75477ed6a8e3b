package io.github.oidmint.streams.setup;

import io.github.oidmint.SetupException;
import io.github.oidmint.format.key.KeyFormat;
import io.github.oidmint.format.key.KeyReader;
import io.github.oidmint.format.key.KeyShape;
import io.github.oidmint.format.key.PlaceholderKeys;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.registry.OneLine;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Reads keys in the format that the application's first key decides on, and holds them to its shape. Thread-safe. */
public final class KeyFormatDecision implements KeyReader {
    /** Where the decisions are kept. */
    interface Store {
        /** Applies the change to the entry that holds, unless it changes nothing. Returns the one that holds then. */
        RouteRecord update(UnaryOperator<RouteRecord> change);
    }

    private final RouteConfig route;
    private final boolean checksShape;
    private final Store store;
    private volatile @Nullable KeyReader decided;
    private volatile String shape;
    /** Older changes still come with the names that a table's key columns had. */
    private final Set<String> formerShapes = ConcurrentHashMap.newKeySet();

    KeyFormatDecision(RouteConfig route, RouteRecord present, boolean checksShape, Store store) {
        this.route = route;
        this.checksShape = checksShape && !route.keys().acceptsMixed();
        this.store = store;
        this.shape = present.keyShape();
        this.decided = present.keyFormat().isEmpty() ? null : readerOf(present);
    }

    /** For a route with no route record, and for trials that must change nothing. */
    public static KeyReader unrecorded(RouteConfig route) {
        return unrecorded(route, Optional.empty());
    }

    /** The same, in the format and the shape that the route record names, if it names them. */
    public static KeyReader unrecorded(RouteConfig route, Optional<RouteRecord> present) {
        return inMemory(route, present, true);
    }

    /** The same for keys that have their ids already, and keep them whatever their shape. */
    public static KeyReader ofAnyShape(RouteConfig route, Optional<RouteRecord> present) {
        return inMemory(route, present, false);
    }

    private static KeyReader inMemory(RouteConfig route, Optional<RouteRecord> present, boolean checksShape) {
        RouteRecord first = RouteRecord.of(route, present);
        return new KeyFormatDecision(route, first, checksShape, new AtomicReference<>(first)::updateAndGet);
    }

    /** For a route that runs, with the settings of its Streams application. */
    static KeyReader recording(
            RouteConfig route, RouteRecord present, Map<String, Object> kafka, String applicationId) {
        return new KeyFormatDecision(route, present, true, change -> {
            try (ClusterClient cluster = ClusterClient.open(kafka)) {
                RouteLog log = new RouteLog(cluster, applicationId);
                RouteRecord holder = log.read().orElseThrow(() -> cluster.missing(RouteLog.topic(applicationId)));
                while (!change.apply(holder).equals(holder)) {
                    holder = log.append(change.apply(holder).next());
                }
                return holder;
            } catch (SetupException e) {
                throw e.getCause() instanceof TimeoutException outage ? outage : e;
            } catch (RetriableException e) {
                throw new TimeoutException("The keys' format and shape cannot be recorded: " + e.getMessage(), e);
            }
        });
    }

    @Override
    public byte[] valueOf(byte @Nullable [] key, Headers headers) {
        return valueOf(key, null, headers);
    }

    @Override
    public byte[] valueOf(byte @Nullable [] key, byte @Nullable [] document, Headers headers) {
        KeyReader known = decided;
        KeyReader reader = known != null ? known : decide(key, headers);
        Key read = readWith(reader, key, headers);
        if (checksShape) {
            if (changesShape(read)) {
                fixShape(read);
            }
            KeyShape.requireFits(shape, read);
            if (document != null && !read.shape().equals(shape)) {
                requireRenamed(reader, read.shape(), document, headers);
            }
        }
        return read.value();
    }

    /** A table's key looks the same whether its column was renamed or another took its place. Only the row tells. */
    private void requireRenamed(KeyReader reader, String seen, byte[] document, Headers headers) {
        List<String> former = Stream.concat(Stream.of(shape), formerShapes.stream())
                .flatMap(known -> KeyShape.formerColumns(known, seen).stream())
                .toList();
        Optional<Boolean> areLeft = former.isEmpty() ? Optional.empty() : reader.hasAny(former, document, headers);
        // A transform may rename a column in the key alone. The row then lacks the new name.
        List<String> added = KeyShape.formerColumns(seen, shape);
        if (areLeft.orElse(false) && reader.hasAny(added, document, headers).orElse(false)) {
            // No dead letter, since the tombstone behind a delete has no row, and would pass.
            throw new SetupException(
                    "The table's primary key had the %s, and now has the %s, so rows would overwrite other rows' documents. Mirror the table anew, into an empty collection. If the column was only renamed, start once with --accept-mixed-keys."
                            .formatted(OneLine.of(shape), OneLine.of(seen)));
        }
        if (areLeft.isPresent()) {
            recordRename(seen);
        }
    }

    private synchronized void recordRename(String seen) {
        if (KeyShape.isComplete(seen) && !seen.equals(shape) && !formerShapes.contains(seen)) {
            String before = shape;
            shape = store.update(known -> known.withKeyShape(seen)).keyShape();
            formerShapes.add(before);
        }
    }

    private Key readWith(KeyReader reader, byte @Nullable [] key, Headers headers) {
        if (!checksShape) {
            return new Key(reader.valueOf(key, headers), KeyShape.UNKNOWN);
        }
        Key read = reader.read(key, headers);
        PlaceholderKeys.requireNotAllNull(read);
        return read;
    }

    private synchronized KeyReader decide(byte @Nullable [] key, Headers headers) {
        if (decided == null) {
            KeyFormat format = route.keys().decide(key, headers, route.inputTopic());
            // What is no key in that format decides nothing.
            Key first = readWith(format.reader(route.inputTopic()), key, headers);
            RouteRecord holder = store.update(known -> known.keyFormat().isEmpty()
                    ? withShapeOf(first, known.withKeyFormat(format.label()).withKeyShape(known.keyShape()))
                    : known);
            shape = holder.keyShape();
            decided = readerOf(holder);
        }
        return decided;
    }

    private boolean changesShape(Key key) {
        String known = shape;
        return !KeyShape.after(known, key).equals(known);
    }

    private synchronized void fixShape(Key key) {
        if (changesShape(key)) {
            shape = store.update(known -> withShapeOf(key, known)).keyShape();
        }
    }

    private static RouteRecord withShapeOf(Key key, RouteRecord known) {
        return known.withKeyShape(KeyShape.after(known.keyShape(), key));
    }

    private KeyReader readerOf(RouteRecord record) {
        return route.keys().named(record.keyFormat()).reader(route.inputTopic());
    }

    @Override
    public String label() {
        KeyReader reader = decided;
        return reader == null ? "" : reader.label();
    }

    @Override
    public boolean looksUpSchemas() {
        KeyReader reader = decided;
        return reader == null ? route.keys().registry() != null : reader.looksUpSchemas();
    }
}
