package io.github.oidmint.config;

import static io.github.oidmint.config.Parsers.choice;
import static io.github.oidmint.config.Parsers.number;

import io.github.oidmint.claim.ClaimTopic;
import io.github.oidmint.streams.OutputKey;
import io.github.oidmint.streams.ids.IdKind;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.jspecify.annotations.Nullable;

/** Every option of every verb. */
public final class Options {
    private static final List<Option<?>> ALL = new ArrayList<>();
    private static final Function<String, Format> FORMATS = choice(Format.values());

    public static final Option<Path> COMMAND_CONFIG = option(
            "command-config", "FILE", Path::of, null, "A properties file of oidmint, Kafka and registry settings.");
    public static final Option<String> LOG_LEVEL = option(
            "log-level", "LEVEL", choice("error", "warn", "info", "debug"), "info", "error, warn, info or debug.");
    public static final Option<String> BOOTSTRAP_SERVER =
            option("bootstrap-server", "HOST:PORT", Parsers::addresses, null, "Kafka brokers, separated by commas.");
    public static final Option<String> SCHEMA_REGISTRY_URL = option(
            "schema-registry-url", "URL", String::valueOf, null, "The Schema Registry, if the format needs one.");
    public static final Option<Format> FORMAT = option("format", "FORMAT", FORMATS, null, Format.inWords() + ".");

    public static final Option<String> INPUT_TOPIC =
            option("input-topic", "TOPIC", Parsers::topic, null, "The topic to read the documents from.");
    public static final Option<String> OUTPUT_TOPIC = option(
            "output-topic",
            "TOPIC",
            Parsers::topic,
            null,
            "The topic to write the documents to, with their ids. It is created if it is missing.");
    public static final Option<String> DEAD_LETTER_TOPIC = option(
            "dead-letter-topic",
            "TOPIC",
            Parsers::topic,
            null,
            "The topic for records that cannot get an id. Default: <input>-dlq.");
    public static final Option<Long> STOP_AFTER_DEAD_LETTERS = option(
            "stop-after-dead-letters",
            "N",
            number(1, 1_000_000),
            null,
            "Stop when N records in a row become dead letters, and refuse to start if the next N records would.");
    public static final Option<String> APPLICATION_ID = option(
            "application-id",
            "ID",
            String::valueOf,
            null,
            "The Streams application id, which is also the consumer group. Instances with the same one share the work. Default: oidmint-<input>-<output>.");
    public static final Option<Format> OUTPUT_FORMAT = option(
            "output-format",
            "FORMAT",
            FORMATS,
            null,
            "Give bson to convert Avro input to BSON. Default: the input's format.");
    public static final Option<String> ID_FIELD =
            option("id-field", "NAME", String::valueOf, "_id", "The top-level field that holds the id.");
    public static final Option<String> JSON_ID = option(
            "json-id",
            "FORM",
            choice("oid", "hex"),
            "oid",
            "How a new id is written in JSON: oid for {\"$oid\":\"...\"}, or hex for a plain string.");
    public static final Option<Integer> ID_NUMBER = option(
            "id-number",
            "N",
            number(1, (1 << 29) - 1).andThen(Long::intValue),
            "2047",
            "The id's Protobuf field number.");
    public static final Option<IdKind> IDS = option(
            "ids",
            "KIND",
            choice(IdKind.values()),
            "classic",
            "The kind of id. With classic or offset, each record is a new document. With key or hash, records with the same key get the same id, so that updates and deletes find their document. You must give this option for a compacted topic, and for the format debezium.");
    public static final Option<String> KEY_FORMAT = option(
            "key-format",
            "FORMAT",
            choice("json", "registry", "bytes"),
            null,
            "How key ids and hash ids compare record keys: as json, by their schema in the registry, or as bytes. Give json, registry or bytes. Default: detected from the first key.");
    public static final Option<Boolean> ACCEPT_MIXED_KEYS = toggle(
            "accept-mixed-keys",
            "With key ids and hash ids, let a key whose fields or framing differ from the first key's name another document. Otherwise it becomes a dead letter.");
    public static final Option<String> ID_NAMESPACE = option(
            "id-namespace",
            "NAME",
            String::valueOf,
            null,
            "The name that is hashed with each key, so that equal keys of two topics get different hash ids. Default: the input topic's name.");
    public static final Option<String> REFERENCES = option(
            "references",
            "LIST",
            String::valueOf,
            null,
            "For the format debezium, the foreign keys to turn into hash ids, separated by commas. COLUMN=NAMESPACE replaces the column. COLUMN=NAMESPACE:FIELD adds a field, and A+B=NAMESPACE:FIELD does so for a composite key. NAMESPACE is that of the parent table's route, by default its input topic.");
    public static final Option<Boolean> ACCEPT_ENVELOPES = toggle(
            "accept-envelopes",
            "Treat Kafka Connect's envelopes, CloudEvents and Debezium's change events as documents. Otherwise they become dead letters.");
    public static final Option<OutputKey> OUTPUT_KEY = option(
            "output-key",
            "KEY",
            choice(OutputKey.values()),
            "keep",
            "The key of each output record: keep for the input's key, id for the id's 24 hex digits, or mongodb for the form that MongoDB's sink needs to delete documents. The format debezium uses mongodb unless you give another.");
    public static final Option<String> ID_HEADER = option(
            "id-header", "NAME", String::valueOf, null, "Also write the id's 24 hex digits to this record header.");
    public static final Option<String> OWN_IDS = option(
            "own-ids",
            "WAY",
            choice("keep", "normalize"),
            "keep",
            "What to do with an ObjectId that a document already has: keep it as it is, or normalize it to the form that new ids have.");
    public static final Option<OffsetSpec> START_FROM = option(
            "start-from",
            "POINT",
            Parsers::startingPoint,
            null,
            "Where to begin if the consumer group has no committed offsets: earliest, latest, or a time such as 2030-01-31T12:00:00Z.");
    public static final Option<List<String>> ROUTE = option(
            "route",
            "NAME",
            text -> List.of(text.split("\\s*,\\s*", -1)),
            null,
            "Use only this one of the routes that the settings name. May be repeated.");
    public static final Option<String> INSTANCE_NAME = option(
            "instance-name",
            "NAME",
            String::valueOf,
            null,
            "The name whose hash becomes the machine part of each id. Default: group.instance.id, else the host of application.server, else the host name.");
    public static final Option<String> CLAIM_TOPIC = option(
            "claim-topic",
            "TOPIC",
            Parsers::topic,
            ClaimTopic.DEFAULT_NAME,
            "The topic on which each process claims its node, which is the machine and process part of its ids, so that no id repeats.");
    public static final Option<Boolean> NO_CLAIM = toggle(
            "no-claim",
            "Start without claiming a node. Two instances with the same name and PID can then make the same id.");
    public static final Option<Integer> HTTP_PORT = option(
            "http-port", "PORT", Parsers::port, null, "Serve /health/live, /health/ready and /metrics on this port.");
    public static final Option<String> HTTP_HOST =
            option("http-host", "HOST", String::valueOf, "127.0.0.1", "The address that --http-port listens on.");

    public static final Option<Integer> PORT =
            option("port", "PORT", Parsers::port, "9092", "The broker's port; 0 picks a free one.");
    public static final Option<Integer> REGISTRY_PORT =
            option("registry-port", "PORT", Parsers::port, "8081", "The registry's port; 0 picks a free one.");
    public static final Option<String> HOST =
            option("host", "HOST", String::valueOf, "127.0.0.1", "The address to listen on.");
    public static final Option<String> ADVERTISED_HOST =
            option("advertised-host", "HOST", String::valueOf, null, "The name that clients reach the broker by.");
    public static final Option<Path> DATA_DIR =
            option("data-dir", "DIR", Path::of, null, "Keep the data here, and not in a temporary folder.");

    public static final Option<String> TOPIC = option("topic", "TOPIC", Parsers::topic, null, "The topic.");
    public static final Option<Path> SCHEMA =
            option("schema", "FILE", Path::of, null, "An Avro schema (.avsc): send the JSON documents as Avro.");
    public static final Option<Integer> PARTITIONS = option(
            "partitions",
            "N",
            number(1, 100_000).andThen(Long::intValue),
            "1",
            "The number of partitions, if the topic has to be created.");
    public static final Option<Integer> MAP_PARTITIONS = option(
            "map-partitions",
            "N",
            number(1, 100_000).andThen(Long::intValue),
            null,
            "The key map's number of partitions. Default: as many as it had before, or else as many as the input has.");
    public static final Option<Boolean> FROM_OUTPUT = toggle(
            "from-output", "Take each key's latest id from the output topic. With a FILE, complete that with them.");
    public static final Option<Boolean> PARTIAL = toggle(
            "partial",
            "Go on even if the FILE is older than the output, or some of the output's records were deleted or cannot be read. The keys that are left out get new ids.");
    public static final Option<Boolean> UNTIL_END =
            toggle("until-end", "Stop at the topic's current end, instead of waiting for new records.");
    public static final Option<Boolean> HEADERS =
            toggle("headers", "Print key, headers, partition and offset with each value.");
    public static final Option<Boolean> RECORDS =
            toggle("records", "Each line is a whole record, byte for byte, with key, headers and timestamp.");
    public static final Option<Boolean> SKIP_BAD =
            toggle("skip-bad", "Report each bad document and go on. The exit code is then 2.");
    public static final Option<Boolean> JSON = toggle("json", "Print JSON, with one object on each line.");
    public static final Option<Long> WAIT = option(
            "wait", "SECONDS", number(0, 1_000_000), "0", "Wait up to this many seconds for every route to catch up.");
    public static final Option<Long> COUNT =
            option("count", "N", number(0, Long.MAX_VALUE), "1", "How many ids to print.");

    public static final Option<Instant> AT = option(
            "at",
            "TIME",
            Parsers::idTime,
            null,
            "Print the lowest id of this second, such as 2030-01-31T12:00:00Z, for a range query.");
    public static final Option<OffsetSpec> LETTERS_FROM = option(
            "letters-from",
            "POINT",
            Parsers::firstLetter,
            null,
            "Where to begin if Kafka has no offsets of an earlier resend or skip: earliest, or the time at which the first letter that you want was written, such as 2030-01-31T12:00:00Z.");
    public static final Option<Path> MENDED = option(
            "mended",
            "FILE",
            Path::of,
            null,
            "Edited lines of 'dead-letters list --records', which are sent in place of their letters.");
    public static final Option<Boolean> DRY_RUN = toggle("dry-run", "Say what would happen, and change nothing.");

    private Options() {}

    public static List<Option<?>> all() {
        return List.copyOf(ALL);
    }

    private static <T> Option<T> option(
            String name, String label, Function<String, T> parser, @Nullable String fallback, String help) {
        Option<T> option = new Option<>(name, label, help, parser, fallback);
        ALL.add(option);
        return option;
    }

    private static Option<Boolean> toggle(String name, String help) {
        return option(name, "", choice(true, false), "false", help);
    }
}
