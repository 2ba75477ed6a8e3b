package io.github.oidmint.registry;

import io.github.oidmint.Internal;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * Remembers what a loader made of each schema id. Bounded and thread-safe. A hit takes no lock, and none is held while
 * loading, so a slow registry stalls only the threads that need it; two of them may load the same id at once.
 */
@Internal
public final class SchemaCache<V> {
    static final int CAPACITY = 1000;

    /** Spares the registry during a flood, yet soon notices an id that has been registered since. */
    static final Duration UNKNOWN_FOR = Duration.ofSeconds(2);

    private final Function<SchemaId, V> loader;
    private final Predicate<V> isUnknown;
    private final LongSupplier nanoTime;

    // Kept apart, so that garbage with ever new ids cannot push out the schemas in use.
    private final Map<SchemaId, V> known = new ConcurrentHashMap<>();
    private final Map<SchemaId, Unknown<V>> unknown = new ConcurrentHashMap<>();

    /**
     * Starts empty.
     *
     * @param loader asks the registry; what it throws reaches the caller and is not remembered
     * @param isUnknown picks the answers that may change, which are remembered only briefly
     */
    public SchemaCache(Function<SchemaId, V> loader, Predicate<V> isUnknown, LongSupplier nanoTime) {
        this.loader = loader;
        this.isUnknown = isUnknown;
        this.nanoTime = nanoTime;
    }

    public V get(SchemaId id) {
        V hit = known.get(id);
        return hit != null ? hit : load(id);
    }

    private V load(SchemaId id) {
        Unknown<V> recent = unknown.get(id);
        if (recent != null && nanoTime.getAsLong() - recent.sinceNanos() < UNKNOWN_FOR.toNanos()) {
            return recent.answer();
        }
        V answer = loader.apply(id);
        if (isUnknown.test(answer)) {
            remember(unknown, id, new Unknown<>(answer, nanoTime.getAsLong()));
        } else {
            remember(known, id, answer);
        }
        return answer;
    }

    /** A full map starts again: that is rare, those in use come back at once, and a hit needs no bookkeeping. */
    private synchronized <T> void remember(Map<SchemaId, T> map, SchemaId id, T value) {
        if (map.size() >= CAPACITY && !map.containsKey(id)) {
            map.clear();
        }
        map.put(id, value);
    }

    private record Unknown<V>(V answer, long sinceNanos) {}
}
