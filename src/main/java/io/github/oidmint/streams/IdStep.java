package io.github.oidmint.streams;

import io.github.oidmint.Warnings;
import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.OwnId;
import io.github.oidmint.format.key.KeyFormat;
import io.github.oidmint.format.key.KeyReader;
import io.github.oidmint.id.ObjectId;
import io.github.oidmint.id.ObjectIdGenerator;
import io.github.oidmint.streams.ids.IdPolicy;
import io.github.oidmint.streams.ids.KeyIds;
import io.github.oidmint.streams.ids.KeyMap;
import io.github.oidmint.streams.ids.StoredKeyMap;
import io.github.oidmint.streams.setup.TopicLimits;
import io.github.oidmint.streams.setup.Wording;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.processor.api.FixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorContext;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorSupplier;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.StoreBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Steps that give your own objects an ObjectId. They need no format and no dead-letter topic, and leave keys, headers
 * and timestamps alone. A tombstone passes without a call of your function.
 *
 * <pre>{@code
 * ObjectIdGenerator ids = ObjectIdGenerator.shared(NodeClaim.claim(settings));
 * KStream<String, Post> withIds = posts.processValues(IdStep.keyIds("post-ids", Serdes.String(), ids, Post::withId));
 * }</pre>
 *
 * <p>Run them with {@code processing.guarantee=exactly_once_v2}; they refuse to start if that setting is not given. A record
 * in your own stream has no offset of its own, so they cannot reserve its id. One that is replayed after a crash gets
 * another, and so their readers need {@code isolation.level=read_committed}.
 */
public final class IdStep {
    private static final KeyReader BYTES = KeyFormat.bytes().reader("");
    /** A step looks at no header or timestamp. */
    private static final Record<byte[], byte[]> NO_RECORD = new Record<>(null, null, 0);

    private IdStep() {}

    /** Gives each value a new id. */
    public static <K, V> FixedKeyProcessorSupplier<K, V, V> newIds(
            ObjectIdGenerator generator, BiFunction<V, ObjectId, V> withId) {
        Warnings warnings = Oidmint.libraryWarnings();
        return () -> new Step<>(
                warnings, task -> in -> in.value() == null ? null : withId.apply(in.value(), generator.next()));
    }

    /**
     * Gives all values of a key one id, until a tombstone ends it. Unlike a whole topology, this works on your own
     * keys and partitions: a key is its bytes, in the partition that it has here. So repartition first, to a fixed
     * number of partitions, if you have changed the keys, if producers partition them differently, or if the topic may
     * gain partitions. A record with no key, or with one of over 64 KiB, fails with an {@link IllegalArgumentException}.
     *
     * @param name names the store. Its topic, {@code <application id>-<name>-changelog}, is the only lasting copy of
     *     the ids: with another name or application id, or after the reset tool, every key gets a new one.
     * @param keySerde keys are equal when their bytes are
     */
    public static <K, V> FixedKeyProcessorSupplier<K, V, V> keyIds(
            String name, Serde<K> keySerde, ObjectIdGenerator generator, BiFunction<V, ObjectId, V> withId) {
        Set<StoreBuilder<?>> stores = Set.of(StoredKeyMap.plainBuilder(name));
        Warnings warnings = Oidmint.libraryWarnings();
        return new FixedKeyProcessorSupplier<>() {
            @Override
            public FixedKeyProcessor<K, V, V> get() {
                return new Step<>(warnings, task -> {
                    KeyMap map = new StoredKeyMap(task, name, TopicLimits.of(null)::acceptable);
                    KeyIds ids = new KeyIds(map, timestamp -> generator.next());
                    String topic = StoredKeyMap.topic(task.applicationId(), name);
                    return in -> {
                        byte[] key = in.key() == null
                                ? null
                                : keySerde.serializer().serialize(topic, new RecordHeaders(), in.key());
                        return withKeyId(ids, key, in.value(), withId);
                    };
                });
            }

            @Override
            public Set<StoreBuilder<?>> stores() {
                return stores;
            }
        };
    }

    private static <V> @Nullable V withKeyId(
            KeyIds ids, byte @Nullable [] key, @Nullable V value, BiFunction<V, ObjectId, V> withId) {
        try {
            // An empty key is one of the user's own like any other.
            byte[] bytes = key != null && key.length == 0 ? key : BYTES.valueOf(key, NO_RECORD.headers());
            IdPolicy.Decision decision = ids.decide(bytes, value == null ? null : OwnId.ABSENT, NO_RECORD);
            V result = value == null ? null : withId.apply(value, Objects.requireNonNull(decision.id()));
            ids.accepted(bytes);
            return result;
        } catch (BadRecordException e) {
            throw new IllegalArgumentException(Wording.BUILDER.of(String.valueOf(e.getMessage())));
        }
    }

    /** Gives each record the value that a task's function makes of it. */
    @SuppressWarnings("NullAway.Init") // Streams calls init first.
    private static final class Step<K, V> implements FixedKeyProcessor<K, V, V> {
        private interface Values<K, V> {
            @Nullable
            V of(FixedKeyRecord<K, V> record);
        }

        private final Warnings warnings;
        private final Function<ProcessingContext, Values<K, V>> valuesOfTask;
        private FixedKeyProcessorContext<K, V> task;
        private Values<K, V> values;

        Step(Warnings warnings, Function<ProcessingContext, Values<K, V>> valuesOfTask) {
            this.warnings = warnings;
            this.valuesOfTask = valuesOfTask;
        }

        @Override
        public void init(FixedKeyProcessorContext<K, V> context) {
            Guarantee.requireChosenForUnreservedIds(context, warnings);
            task = context;
            values = valuesOfTask.apply(context);
        }

        @Override
        public void process(FixedKeyRecord<K, V> in) {
            task.forward(in.withValue(values.of(in)));
        }
    }
}
