package io.github.oidmint.streams;

import io.github.oidmint.Internal;
import io.github.oidmint.Warning;
import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.format.Document;
import io.github.oidmint.format.ForeignFraming;
import io.github.oidmint.format.Reason;
import io.github.oidmint.format.Splicer;
import io.github.oidmint.format.confluent.KeyFraming;
import io.github.oidmint.format.key.KeyReader;
import io.github.oidmint.id.ObjectId;
import io.github.oidmint.id.ObjectIdGenerator;
import io.github.oidmint.streams.ids.IdPolicy;
import io.github.oidmint.streams.ids.IdPolicy.Decision;
import io.github.oidmint.streams.ids.KeyMap;
import io.github.oidmint.streams.ids.Outcome;
import io.github.oidmint.streams.setup.RouteConfig;
import io.github.oidmint.streams.setup.TableRules;
import io.github.oidmint.streams.setup.TopicLimits;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Turns one input record into its output record: checks it, puts its id in, and makes sure that the output topic takes it. */
@Internal
public final class Enricher {
    /** Holds the input's key, on an output record whose key is made from its id. */
    public static final String OLD_KEY_HEADER = "oidmint.key";

    private final RouteConfig route;
    private final Splicer splicer;
    private final KeyReader keys;
    private final IdPolicy ids;
    private final TopicLimits output;
    private final Observer observer;
    private boolean hasMinted;
    private boolean hasWarned;

    Enricher(RouteConfig route, Splicer splicer, KeyReader keys, IdPolicy ids, TopicLimits output, Observer observer) {
        this.keys = keys;
        this.route = route;
        this.splicer = splicer;
        this.ids = ids;
        this.output = output;
        this.observer = observer;
    }

    /** One that works outside any topology. Its key map is empty, and registers no schema. */
    public static Enricher standalone(
            RouteConfig route, KeyReader keys, ObjectIdGenerator generator, TopicLimits output, Observer observer) {
        IdPolicy ids = route.idPolicy(timestamp -> generator.next(), () -> KeyMap.NONE);
        return new Enricher(route, route.splicer(true), keys, ids, output, observer);
    }

    /** Throws an {@link IllegalArgumentException} if the id cannot have a header of this name. */
    public static String requireFreeHeader(String name) {
        if (name.isEmpty()
                || name.startsWith("__")
                || name.equals(OLD_KEY_HEADER)
                || name.equals(DeadLetters.TIMESTAMP)
                || DeadLetters.isErrorHeader(name)) {
            throw new IllegalArgumentException(
                    "The id's header needs a name of its own: not oidmint.key or oidmint.timestamp, and not one that starts with __ or oidmint.error.");
        }
        return name;
    }

    /**
     * Leaves the input as it is, since a dead letter may need it. Throws what {@link Splicer#check} does.
     *
     * @param knownKeyValue the value of the record's key, if an earlier step has found it
     * @return null for a tombstone that has nothing to delete
     */
    public @Nullable Record<byte[], byte[]> enrich(
            Record<byte[], byte[]> in, byte @Nullable [] knownKeyValue, long nowMs) {
        if (TableRules.drops(route, in.key(), in.value())) {
            observer.passed(Outcome.DROPPED);
            return null;
        }
        byte[] keyValue = knownKeyValue == null && route.ids().followsKeys()
                ? keys.valueOf(in.key(), in.value(), in.headers())
                : knownKeyValue;
        Document document = in.value() == null ? null : check(in.key(), in.value(), in.headers());
        Decision decision = ids.decide(keyValue, document == null ? null : document.ownId(), in);
        ObjectId id = decision.id();

        byte[] key = in.key();
        if (route.outputKey() != null) {
            if (id == null) {
                requireNothingToDelete(decision);
                ids.accepted(keyValue);
                observer.passed(Outcome.DROPPED);
                return null;
            }
            key = route.outputKey().apply(id);
        }
        byte[] value = null;
        if (document != null) {
            value = id == null || decision.outcome() == Outcome.KEPT ? document.withOwnId() : document.withId(id);
        }
        // A record has its own copy of the headers.
        Record<byte[], byte[]> out = new Record<>(key, value, output.acceptable(in.timestamp(), nowMs), in.headers());
        rewriteHeaders(in, id, out.headers());
        if (out.timestamp() != in.timestamp() && in.timestamp() != IdPolicy.NO_TIMESTAMP) {
            out.headers().add(DeadLetters.text(DeadLetters.TIMESTAMP, in.timestamp()));
        }

        output.requireAccepts(key, value, out.headers());
        ids.accepted(keyValue);
        observer.passed(decision.outcome());
        if (!route.idsGiven() && !hasWarned) {
            warnOfTombstone(in, decision.outcome());
        }
        return out;
    }

    /** On a topic that is not compacted, only a tombstone hints that keys name documents. It passes, for readers that go by keys. */
    private void warnOfTombstone(Record<byte[], byte[]> in, Outcome outcome) {
        hasMinted |= outcome == Outcome.MINTED;
        if (hasMinted && outcome == Outcome.TOMBSTONE && in.key() != null) {
            hasWarned = true;
            String cure =
                    "Move to --ids key or --ids hash, or add --ids classic if each record is a document of its own.";
            observer.warnings().raise(Warning.TOMBSTONES_MISS, route.wording().of(cure));
        }
    }

    /** Whether a record that was read outside any topology gives a document, and not a tombstone. Throws as {@link #enrich} does. */
    public boolean givesDocument(ConsumerRecord<byte[], byte[]> record, boolean isInner) {
        var out = isInner
                ? enrich(
                        InnerRecord.of(record.key(), record.value(), record.headers())
                                .input(),
                        record.key(),
                        0)
                : enrich(new Record<>(record.key(), record.value(), 0, record.headers()), null, 0);
        return out != null && out.value() != null;
    }

    /** Null if the value stands for a tombstone. */
    @SuppressWarnings("ReferenceEquality") // One instance says so.
    private @Nullable Document check(byte @Nullable [] key, byte[] value, Headers headers) {
        try {
            return splicer.check(key, value, headers, route.ids().followsKeys());
        } catch (BadRecordException fault) {
            if (fault == BadRecordException.JSON_NULL && route.ids().followsKeys()) {
                return null;
            }
            throw ForeignFraming.explain(fault, value, headers, splicer);
        }
    }

    /** The output's key is made from an id, and this record has none. Only the tombstone of an unknown key may be dropped. */
    private void requireNothingToDelete(Decision decision) {
        if (decision.outcome() != Outcome.TOMBSTONE) {
            throw new BadRecordException(
                    Reason.BAD_ID,
                    "The document's own id is no ObjectId, so it cannot become the key. Send an ObjectId or no id.");
        }
        if (!route.hasKeyIds()) {
            throw new BadRecordException(
                    Reason.NO_ID,
                    "A tombstone has no id that could become its key. Use --ids key or --ids hash, which know each key's id.");
        }
    }

    private void rewriteHeaders(Record<byte[], byte[]> in, @Nullable ObjectId id, Headers headers) {
        boolean hasNewKey = route.outputKey() != null;
        // The old key's schema header would have deserializers misread a new key.
        for (Header header : headers.toArray()) {
            String name = header.key();
            if (DeadLetters.isErrorHeader(name)
                    || (name.equals(DeadLetters.TIMESTAMP) && in.headers().lastHeader(DeadLetters.REASON) != null)
                    || (in.value() != null && splicer.outdates(name))
                    || name.equals(route.idHeader())
                    || (hasNewKey && (name.equals(OLD_KEY_HEADER) || name.equals(KeyFraming.HEADER)))) {
                headers.remove(name);
            }
        }
        if (hasNewKey && in.key() != null) {
            headers.add(OLD_KEY_HEADER, in.key());
        }
        if (route.idHeader() != null && id != null) {
            headers.add(route.idHeader(), id.toHexBytes());
        }
    }
}
