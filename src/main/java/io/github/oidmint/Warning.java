package io.github.oidmint;

import java.util.Locale;

/**
 * Something that does not stop oidmint, and yet is probably not what its user wants. Each text names cause and cure,
 * and is given nothing from a document and no secret.
 */
@Internal
public enum Warning {
    THROTTLED("Kafka throttles oidmint's writes, so records pass slowly. Raise the producer quota. Unless you have set"
            + " transaction.timeout.ms, oidmint now raises it to fit, which also lengthens the pause after a crash."),
    SMALL_HEAP("The heap may be too small for %s stream thread(s), since each holds whole batches, as large as %s"
            + " allows. Give the route %s MB more with -Xmx in JAVA_OPTS, or lower num.stream.threads."),
    OUTPUT_GROWS("The input is compressed and the output will not be, so it takes at least %s times the space. Set"
            + " compression.type to a codec that all its consumers have, such as lz4, or to none."),
    OUTPUT_LOST(
            "The output topic %s was deleted, and the new one lacks the earlier documents. To write them again, stop the route, and reset its offsets in the input."),
    INNER_TOPIC_LOST(
            "The topic %s was deleted, and is created again. Records that were waiting in it are lost. To get them back, stop the route, and reset its offsets in the input to before the deletion."),
    AT_LEAST_ONCE("processing.guarantee is at_least_once, so a crash can repeat records, with %s."),
    NO_CLAIM(
            "With --no-claim, instances with equal name and PID can repeat ids. Leave it out if their ids may end up in the same collection."),
    CLAIMS_LOST(
            "This application has written documents, but the claim topic %s is missing or empty, so the earlier claims are gone. From now on, the process number in ids is drawn at random. Do not delete that topic."),

    NEW_RESERVATIONS(
            "The group %s has offsets, but the topic %s is missing or new, and is set up again. That is expected once, after an upgrade from 0.2.0; otherwise it was deleted. No id repeats, but earlier records get new ids if they are read again."),
    RESERVATIONS_GROW(
            "oidmint may not delete old entries from %s, so it grows by about 20 MB a day for each busy partition. Grant Delete on that topic."),
    SMALL_TOPIC(
            "The cluster allows %s only records of up to %s bytes, so larger documents become dead letters. Raise the cluster's limit if you have such documents."),
    SETTINGS_REFUSED(
            "The cluster refuses to create %s with the input's %s, so the topic gets the cluster's defaults. If those do not fit, create it yourself."),
    NO_TOPIC_ID(
            "The brokers give %s no topic id, so offset ids would repeat if it were deleted and made again. Never do that, or use other ids."),
    INPUT_LOST(
            "Up to %s record(s) of %s were deleted before they were read. Produce them again, and raise the topic's retention."),
    OFFSETS_LOST(
            "The group %s has lost its offsets, and the oldest records of %s have been deleted, so some may never have been read. If the route stopped before the oldest record that is left, produce the missing ones again."),
    PARTITIONS_ADDED(
            "%s has gained partitions, and has unread records that may be from before that. A key's older update could then overwrite its newer one. Once the route has caught up, have the producers send each key's present value again, as with a new snapshot."),
    TOMBSTONES_MISS(
            "The input has tombstones, so its keys may name documents. With classic ids, each update is another document, and a tombstone has no id to delete. %s"),
    NOTHING_PASSES("No document has passed since the start, and %s became dead letters, most as %s. Check --format, and"
            + " the permission to read the input's subjects: some registries say \"not found\" for what they deny.");

    @SuppressWarnings("InlineFormatString") // Not a constant.
    private final String text;

    Warning(String text) {
        this.text = text;
    }

    /** The spelling in logs and metrics, such as {@code small-heap}. Alerts depend on it, so it never changes. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    String describe(Object... details) {
        return "[" + label() + "] " + text.formatted(details);
    }
}
