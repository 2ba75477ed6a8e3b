package io.github.oidmint.config;

import static java.util.stream.Collectors.joining;

import io.github.oidmint.SetupException;
import io.github.oidmint.format.DocumentFormat;
import io.github.oidmint.format.debezium.TableFormat;
import io.github.oidmint.format.key.KeyOptions;
import io.github.oidmint.registry.HttpSchemaRegistry;
import io.github.oidmint.streams.Enricher;
import io.github.oidmint.streams.OutputKey;
import io.github.oidmint.streams.setup.DefaultId;
import io.github.oidmint.streams.setup.RouteConfig;
import io.github.oidmint.streams.setup.TableRules;
import io.github.oidmint.streams.setup.Wording;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;

/**
 * A route of the service: what it does, and how it reaches Kafka and the registry. It is checked as far as can be without
 * a connection.
 *
 * @param name empty for the one route of a process that names none
 * @param defaultId empty if the application id was given
 * @param registry null unless the format needs one, or can use the one that is set
 */
public record Route(
        String name,
        RouteConfig config,
        StreamsSettings streams,
        Optional<DefaultId> defaultId,
        @Nullable HttpSchemaRegistry registry) {
    /** The options that describe a route. */
    public static final List<Option<?>> OPTIONS = List.of(
            Options.BOOTSTRAP_SERVER,
            Options.INPUT_TOPIC,
            Options.OUTPUT_TOPIC,
            Options.FORMAT,
            Options.SCHEMA_REGISTRY_URL,
            Options.DEAD_LETTER_TOPIC,
            Options.STOP_AFTER_DEAD_LETTERS,
            Options.APPLICATION_ID,
            Options.OUTPUT_FORMAT,
            Options.ID_FIELD,
            Options.JSON_ID,
            Options.ID_NUMBER,
            Options.IDS,
            Options.KEY_FORMAT,
            Options.ACCEPT_MIXED_KEYS,
            Options.ID_NAMESPACE,
            Options.REFERENCES,
            Options.ACCEPT_ENVELOPES,
            Options.OUTPUT_KEY,
            Options.ID_HEADER,
            Options.OWN_IDS,
            Options.START_FROM);

    /** Throws a {@link ConfigException} for a mistake in the settings. */
    public static Route of(Settings settings) {
        return of(settings, Set.of());
    }

    /** The same for one of the named routes, which have these application ids. */
    static Route of(Settings settings, Set<String> namedRoutes) {
        requireGiven(settings, Options.BOOTSTRAP_SERVER, Options.INPUT_TOPIC, Options.OUTPUT_TOPIC, Options.FORMAT);
        ChosenFormat format = ChosenFormat.of(settings);
        RouteConfig config = config(settings, format.withReferences(settings));
        requireConsistent(config, settings);
        String applicationId =
                settings.find(Options.APPLICATION_ID).orElse(DefaultId.of(config.inputTopic(), config.outputTopic()));
        StreamsSettings streams = new StreamsSettings(settings.kafka(), applicationId);
        config.requireRunsWith(streams.parsed());
        Optional<DefaultId> defaultId =
                settings.isSet(Options.APPLICATION_ID) ? Optional.empty() : Optional.of(new DefaultId(namedRoutes));
        return new Route(settings.routeName(), config, streams, defaultId, format.registry());
    }

    /** The one place where options become a route's configuration. */
    private static RouteConfig config(Settings settings, DocumentFormat format) {
        String input = settings.get(Options.INPUT_TOPIC);
        OutputKey outputKey = format instanceof TableFormat && !settings.isSet(Options.OUTPUT_KEY)
                ? OutputKey.MONGODB
                : settings.get(Options.OUTPUT_KEY);
        return new RouteConfig(
                input,
                settings.get(Options.OUTPUT_TOPIC),
                settings.find(Options.DEAD_LETTER_TOPIC).orElse(RouteConfig.defaultDeadLetterTopic(input)),
                format,
                settings.get(Options.ID_FIELD),
                settings.get(Options.IDS),
                settings.isSet(Options.IDS),
                settings.get(Options.OWN_IDS).equals("normalize"),
                keyOptions(settings, format).acceptingMixed(settings.get(Options.ACCEPT_MIXED_KEYS)),
                settings.find(Options.ID_NAMESPACE).orElse(null),
                settings.get(Options.ACCEPT_ENVELOPES),
                outputKey.fromId(),
                outputKey == OutputKey.MONGODB,
                settings.find(Options.ID_HEADER).orElse(null),
                settings.find(Options.START_FROM).orElse(null),
                settings.find(Options.STOP_AFTER_DEAD_LETTERS).orElse(RouteConfig.NEVER_STOP),
                Wording.FLAGS);
    }

    private static KeyOptions keyOptions(Settings settings, DocumentFormat format) {
        if (!settings.get(Options.IDS).followsKeys()) {
            return new KeyOptions(null, null, false);
        }
        if (format instanceof TableFormat table) {
            return new KeyOptions(table.keyFormat(), null, false);
        }
        String given = settings.find(Options.KEY_FORMAT).orElse("");
        boolean mayBeFramed =
                given.equals("registry") || (given.isEmpty() && settings.isSet(Options.SCHEMA_REGISTRY_URL));
        KeyOptions open = new KeyOptions(
                null, mayBeFramed ? settings.registry() : null, KeyOptions.hasTypeNames(settings.registrySettings()));
        return given.isEmpty()
                ? open
                : new KeyOptions(
                        open.named(given.equals("registry") && open.typeNames() ? "registry-with-type-names" : given),
                        open.registry(),
                        open.typeNames());
    }

    private static void requireGiven(Settings settings, Option<?>... options) {
        String missing = Stream.of(options)
                .filter(option -> !settings.isSet(option))
                .map(option -> option.flag() + " " + option.label())
                .collect(joining(" "));
        if (!missing.isEmpty()) {
            throw new ConfigException("Options are missing. Add " + missing + ".");
        }
    }

    private static void requireConsistent(RouteConfig config, Settings settings) {
        TableRules.refusal(config, settings.isSet(Options.KEY_FORMAT)).ifPresent(refusal -> {
            throw new ConfigException(refusal);
        });
        requireUsable(Options.ID_FIELD, () -> config.splicer(true));
        requireUsable(Options.ID_HEADER, () -> settings.find(Options.ID_HEADER).ifPresent(Enricher::requireFreeHeader));
        if (config.ids().followsKeys() && settings.isSet(Options.OWN_IDS) && !config.normalizeOwnIds()) {
            throw new ConfigException("--ids %s normalizes own ids. Leave out --own-ids keep.".formatted(config.ids()));
        }
        requireUsable(Options.ID_NAMESPACE, () -> RouteConfig.requireNamespace(config.idNamespace()));
    }

    private static void requireUsable(Option<?> option, Runnable trial) {
        try {
            trial.run();
        } catch (IllegalArgumentException e) {
            throw new ConfigException(option.flag() + " cannot be used: " + e.getMessage());
        }
    }

    public boolean isNamed() {
        return !name.isEmpty();
    }

    public String applicationId() {
        return streams.parsed().getString(StreamsConfig.APPLICATION_ID_CONFIG);
    }

    /** The failure, with the route's name if it has one. */
    public static RuntimeException withName(String name, Throwable failure) {
        if (name.isEmpty()) {
            return failure instanceof RuntimeException same ? same : new KafkaException(failure);
        }
        String message = "Route " + name + ": " + explain(name, failure);
        return Diagnosis.of(failure).isUsageError()
                ? new ConfigException(message)
                : new SetupException(message, failure);
    }

    /** Cause and cure for a named route. Cures speak of flags, which would reach every route, so its own keys follow. */
    public static String explain(String name, Throwable failure) {
        String message = Diagnosis.of(failure).message();
        List<String> words = List.of(message.split("[^\\w-]+", -1));
        String keys = OPTIONS.stream()
                .filter(option -> words.contains(option.flag()))
                .map(option -> option.key(name))
                .collect(joining(", "));
        return keys.isEmpty() ? message : message + " For this route alone: " + keys + ".";
    }
}
