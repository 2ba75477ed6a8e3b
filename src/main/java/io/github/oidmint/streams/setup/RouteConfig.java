package io.github.oidmint.streams.setup;

import io.github.oidmint.format.DocumentFormat;
import io.github.oidmint.format.Splicer;
import io.github.oidmint.format.key.KeyOptions;
import io.github.oidmint.id.ObjectId;
import io.github.oidmint.streams.ids.HashIds;
import io.github.oidmint.streams.ids.IdKind;
import io.github.oidmint.streams.ids.IdPolicy;
import io.github.oidmint.streams.ids.KeyIds;
import io.github.oidmint.streams.ids.KeyMap;
import io.github.oidmint.streams.ids.RecordIds;
import io.github.oidmint.streams.reservations.ReservedIds;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;

/**
 * What one route does. The builder and the command line each make one, and start-up and the topology read nothing else
 * but Kafka's own settings. Immutable.
 *
 * @param inputTopic empty for a step in a user's own stream that does not name it; so is {@code outputTopic}
 * @param idsGiven whether the user chose the kind of id, which has no default where keys may name documents
 * @param normalizeOwnIds whether an own ObjectId is spelled as a new one would be
 * @param keys how keys are read, where they name documents
 * @param givenNamespace null if the user has left it to {@link #idNamespace}
 * @param acceptEnvelopes whether an envelope, such as Kafka Connect's or Debezium's, may pass as a document
 * @param outputKey makes the output's key from the id; null keeps the input's key
 * @param keysForMongodb whether that key is the one for MongoDB's sink, which shows where the documents go
 * @param idHeader the header for the id's digits, if there is one
 * @param startFrom where a group with no committed offsets begins; null leaves that to {@code auto.offset.reset}
 * @param stopAfterDeadLetters how many consecutive failures stop the route, or {@link #NEVER_STOP}
 * @param wording how messages name the options above
 */
public record RouteConfig(
        String inputTopic,
        String outputTopic,
        String deadLetterTopic,
        DocumentFormat format,
        String idField,
        IdKind ids,
        boolean idsGiven,
        boolean normalizeOwnIds,
        KeyOptions keys,
        @Nullable String givenNamespace,
        boolean acceptEnvelopes,
        @Nullable Function<ObjectId, byte[]> outputKey,
        boolean keysForMongodb,
        @Nullable String idHeader,
        @Nullable OffsetSpec startFrom,
        long stopAfterDeadLetters,
        Wording wording) {
    public static final long NEVER_STOP = Long.MAX_VALUE;

    /** The other way out of a failure that comes of the cluster or the account having no transactions. */
    public static final String WITHOUT_TRANSACTIONS =
            "Unless the route has key ids, it can also run without transactions, with processing.guarantee=at_least_once. A crash can then repeat records, under the same ids.";

    /** A topic's name has at most 249 characters, and {@code -ids-changelog} is the longest ending. */
    private static final int MAX_APPLICATION_ID_LENGTH = 235;

    private static final int MAX_NAMESPACE_LENGTH = 1000;

    public static String defaultDeadLetterTopic(String inputTopic) {
        return inputTopic + "-dlq";
    }

    /** Throws an {@link IllegalArgumentException} if hash ids cannot have this namespace. A zero byte ends it in the hash. */
    public static String requireNamespace(String namespace) {
        if (namespace.isEmpty()
                || namespace.length() > MAX_NAMESPACE_LENGTH
                || namespace.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException(
                    "A namespace has 1 to %s characters, and no control character.".formatted(MAX_NAMESPACE_LENGTH));
        }
        return namespace;
    }

    /** What sets this route's hash ids apart from another's. */
    public String idNamespace() {
        return Objects.requireNonNullElse(givenNamespace, inputTopic);
    }

    public boolean hasKeyIds() {
        return ids == IdKind.KEY;
    }

    /**
     * Where and how a key's id stands in its documents. A store takes the same digits in another form for another id. It is
     * empty where that does not matter: records name no earlier document, or MongoDB's sink takes the id from the key.
     */
    String idForm() {
        return !ids.followsKeys() || keysForMongodb
                ? ""
                : (format.writesObjectIds() ? "an ObjectId in " : "text in ") + idField;
    }

    /** The input, output and dead-letter topics, as far as they are named. */
    public List<String> topics() {
        return Stream.of(inputTopic, outputTopic, deadLetterTopic)
                .filter(name -> !name.isEmpty())
                .toList();
    }

    /** The topics that oidmint keeps for this route alone, and names after the application. */
    public List<String> internalTopics(String applicationId) {
        String route = RouteLog.topic(applicationId);
        String reservations = ReservedIds.topic(applicationId);
        return switch (ids) {
            case CLASSIC -> List.of(route, reservations);
            case KEY -> List.of(route, reservations, KeyMapTopic.name(applicationId), InnerTopic.name(applicationId));
            case OFFSET, HASH -> List.of(route);
        };
    }

    /**
     * Prepares the format for this route.
     *
     * @param dryRun whether the output is thrown away, so that nothing may be registered for it
     * @throws IllegalArgumentException if the format forbids the id field's name
     */
    public Splicer splicer(boolean dryRun) {
        return format.splicer(new Splicer.Target(
                idField,
                inputTopic.isEmpty() ? null : inputTopic,
                outputTopic.isEmpty() ? null : outputTopic,
                outputKey == null && !inputTopic.isEmpty() && !outputTopic.isEmpty(),
                dryRun,
                acceptEnvelopes,
                keysForMongodb));
    }

    /** One task's policy. Only key ids ask for the map, and hash ids for no new ids. */
    public IdPolicy idPolicy(LongFunction<ObjectId> newIds, Supplier<KeyMap> map) {
        return switch (ids) {
            case CLASSIC, OFFSET -> new RecordIds(newIds, normalizeOwnIds);
            case KEY -> new KeyIds(map.get(), newIds);
            case HASH -> new HashIds(idNamespace());
        };
    }

    /** Throws a {@link ConfigException} if this route cannot run in a Streams application with these settings. */
    public void requireRunsWith(StreamsConfig streams) {
        String applicationId = streams.getString(StreamsConfig.APPLICATION_ID_CONFIG);
        if (!applicationId.matches("(?!\\.\\.?$)[a-zA-Z0-9._-]+")
                || applicationId.length() > MAX_APPLICATION_ID_LENGTH) {
            throw new ConfigException(wording.of(
                    "The application id is part of the names of topics and folders, so it must be at most %s of a-z, A-Z, 0-9, '.', '_' and '-', and not '.' or '..'. Set another --application-id."
                            .formatted(MAX_APPLICATION_ID_LENGTH)));
        }
        if (hasKeyIds() && !isExactlyOnce(streams)) {
            throw new ConfigException(
                    "Key ids need processing.guarantee=exactly_once_v2. Otherwise a crash could give one key two ids.");
        }
        if (hasKeyIds()
                && !streams.getString(StreamsConfig.GROUP_PROTOCOL_CONFIG).equalsIgnoreCase("classic")) {
            throw new ConfigException(
                    "Key ids need group.protocol=classic. Otherwise the broker would make a deleted key map again, empty, and every key would get a second id.");
        }
    }

    public static boolean isExactlyOnce(StreamsConfig streams) {
        return streams.getString(StreamsConfig.PROCESSING_GUARANTEE_CONFIG).equals(StreamsConfig.EXACTLY_ONCE_V2);
    }
}
