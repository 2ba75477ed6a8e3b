package io.github.oidmint.format.confluent;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.SchemaCache;
import io.github.oidmint.registry.SchemaId;
import io.github.oidmint.registry.SchemaRegistry;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Fetches and prepares each schema once, and caches the result, or the error that makes its records dead letters.
 * Thread-safe. No lock is held while loading, so a slow registry stalls only the threads that need it; two of them may
 * load the same id at once. An outage reaches the caller and is not cached.
 */
public final class PreparedSchemas<T extends PreparedSchemas.Prepared> {
    /** Spares the registry during a flood, yet soon notices an id that has been registered since. */
    static final Duration UNKNOWN_FOR = Duration.ofSeconds(2);

    /** Unknown ids have their own limit, so that garbage with ever new ids cannot evict the schemas in use. */
    private static final SchemaCache.Limit UNKNOWN_LIMIT = new SchemaCache.Limit(1000L * SchemaCache.ENTRY_BYTES);

    /** What a format makes of a schema. */
    public interface Prepared {
        /** A generous estimate of the heap that it retains. {@code SchemaMemoryTest} compares it with the real figure. */
        long heapBytes();
    }

    private final Function<SchemaId, T> loader;
    private final @Nullable String type;
    private final LongSupplier nanoTime;
    private final SchemaCache<SchemaId, Outcome<T>> known;
    private final SchemaCache<SchemaId, Outcome<T>> unknown =
            new SchemaCache<>(new ConcurrentHashMap<>(), UNKNOWN_LIMIT);

    public PreparedSchemas(
            SchemaRegistry registry, @Nullable String topic, String type, Function<InputSchema, T> prepare) {
        this(
                id -> prepare.apply(new InputSchema(registry, id, topic == null ? null : topic + "-value", type)),
                type,
                System::nanoTime,
                SchemaCache.PROCESS_LIMIT);
    }

    /** For a reader that takes schemas of any type, of keys or of values. The hint is that of {@link SchemaRegistry#findById}. */
    public static <T extends Prepared> PreparedSchemas<T> ofAnyType(
            SchemaRegistry registry, @Nullable String subjectHint, Function<InputSchema, T> prepare) {
        return new PreparedSchemas<>(
                id -> prepare.apply(new InputSchema(registry, id, subjectHint, null)),
                null,
                System::nanoTime,
                SchemaCache.PROCESS_LIMIT);
    }

    PreparedSchemas(
            Function<SchemaId, T> loader, @Nullable String type, LongSupplier nanoTime, SchemaCache.Limit limit) {
        this.loader = loader;
        this.type = type;
        this.nanoTime = nanoTime;
        this.known = new SchemaCache<>(new ConcurrentHashMap<>(), limit);
    }

    public T get(SchemaId id) {
        Outcome<T> hit = known.get(id);
        Outcome<T> outcome = hit != null ? hit : load(id);
        if (outcome.prepared() == null) {
            throw Objects.requireNonNull(outcome.error());
        }
        return outcome.prepared();
    }

    private Outcome<T> load(SchemaId id) {
        Outcome<T> outcome = unknown.get(id);
        if (outcome != null && nanoTime.getAsLong() - outcome.sinceNanos() < UNKNOWN_FOR.toNanos()) {
            return outcome;
        }
        try {
            T prepared = loader.apply(id);
            outcome = new Outcome<>(prepared, null, nanoTime.getAsLong());
            known.put(id, outcome, prepared.heapBytes());
        } catch (UnusableSchemaException e) {
            BadRecordException error = e.about("The schema with " + id, type);
            outcome = new Outcome<>(null, error, nanoTime.getAsLong());
            (error.reason() == Reason.UNKNOWN_SCHEMA ? unknown : known).put(id, outcome, 0);
        }
        return outcome;
    }

    private record Outcome<T>(
            @Nullable T prepared, @Nullable BadRecordException error, long sinceNanos) {}
}
