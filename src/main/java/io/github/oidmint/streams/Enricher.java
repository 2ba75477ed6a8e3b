package io.github.oidmint.streams;

import io.github.oidmint.format.BadRecordException;
import io.github.oidmint.id.ObjectId;
import io.github.oidmint.registry.RegistryUnavailableException;
import io.github.oidmint.streams.Observer.Outcome;
import java.util.function.Supplier;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.jspecify.annotations.Nullable;

/**
 * One task's work on each record, and the place where the three kinds of failure part ways: a bad record becomes a dead
 * letter, an outage is waited out, and anything else stops the application before the record is committed.
 */
final class Enricher {
    private final Plan plan;
    private final ProcessingContext task;
    private final int partition;
    private final IdSource ids;
    private final Destination output;
    private final DeadLetters deadLetters;
    private final UnknownSchemaVerdicts.OfTask verdicts;
    private final Supplier<ObjectId> nextId = this::nextId;

    private long inputTimestamp;
    private Outcome outcome = Outcome.KEPT;

    Enricher(Plan plan, ProcessingContext task) {
        this.plan = plan;
        this.task = task;
        this.partition = task.taskId().partition();
        this.ids = plan.ids().forTask(task);
        this.verdicts = plan.verdicts().forTask(task);
        this.output = plan.output().through(task.appConfigs());
        this.deadLetters = new DeadLetters(plan.deadLetters().through(task.appConfigs()), task);
    }

    Outgoing enrich(byte @Nullable [] key, byte @Nullable [] value, Headers headers, long timestamp) {
        try {
            return attempt(key, value, headers, timestamp);
        } catch (RegistryUnavailableException | TimeoutException e) {
            return Outage.waitOut(e, plan.observer(), () -> attempt(key, value, headers, timestamp));
        }
    }

    private Outgoing attempt(byte @Nullable [] key, byte @Nullable [] value, Headers headers, long timestamp) {
        try {
            Outgoing passed = pass(key, value, headers, timestamp);
            plan.observer().passed(outcome);
            return passed;
        } catch (BadRecordException fault) {
            plan.observer().deadLettered(fault.reason());
            plan.log().report(fault, deadLetters.origin().orElse(null));
            return deadLetters.of(key, value, headers, timestamp, fault);
        }
    }

    private Outgoing pass(byte @Nullable [] key, byte @Nullable [] value, Headers headers, long timestamp) {
        inputTimestamp = timestamp;
        outcome = value == null ? Outcome.TOMBSTONE : Outcome.KEPT;
        Outgoing passed = new Outgoing(
                key,
                value == null ? null : addId(value, headers),
                headersToKeep(headers, value == null),
                output.acceptable(timestamp, task.currentSystemTimeMs()),
                partition,
                false);
        output.requireAccepts(key, passed.value(), passed.headers());
        return passed;
    }

    private byte[] addId(byte[] value, Headers headers) {
        verdicts.repeat(value);
        try {
            return plan.splicer().addId(value, headers, nextId);
        } catch (BadRecordException fault) {
            verdicts.remember(value, fault);
            throw fault;
        }
    }

    private ObjectId nextId() {
        outcome = Outcome.MINTED;
        return ids.next(inputTimestamp);
    }

    /** Copies the headers only if one must go; the originals may yet be needed for a dead letter. */
    private Headers headersToKeep(Headers headers, boolean tombstone) {
        Headers kept = headers;
        for (Header header : headers.toArray()) {
            if (DeadLetters.isErrorHeader(header.key())
                    || (!tombstone && plan.splicer().outdates(header.key()))) {
                kept = (kept == headers ? new RecordHeaders(headers) : kept).remove(header.key());
            }
        }
        return kept;
    }
}
