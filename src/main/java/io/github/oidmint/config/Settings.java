package io.github.oidmint.config;

import static java.util.stream.Collectors.toCollection;

import io.github.oidmint.Warnings;
import io.github.oidmint.id.InstanceName;
import io.github.oidmint.registry.HttpSchemaRegistry;
import io.github.oidmint.registry.Placeholders;
import io.github.oidmint.streams.setup.DefaultId;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigException;

/**
 * What the user has set. Weakest first: defaults, the properties file, the environment, {@code --command-property},
 * flags. Every mistake here is a {@link ConfigException}.
 */
public final class Settings {
    /** Options that are the same setting as a client's. */
    private static final Map<String, Option<?>> ALIASES = Map.of(
            "bootstrap.servers", Options.BOOTSTRAP_SERVER,
            "application.id", Options.APPLICATION_ID,
            "schema.registry.url", Options.SCHEMA_REGISTRY_URL);

    /** To Kafka, an empty value of these means something other than the default. */
    private static final Pattern MAY_BE_EMPTY =
            Pattern.compile(".*(ssl\\.endpoint\\.identification\\.algorithm|metric\\.reporters|password)");

    enum Origin {
        /** The file, or {@code --command-property}. */
        PROPERTY,
        VARIABLE,
        FLAG
    }

    /** @param source where the user wrote it, for messages */
    record Setting(String key, String value, String source, Origin origin) {
        /** Whether it is under an option's key, and not under a client's. */
        boolean isOption() {
            return (key.startsWith(RouteKey.PREFIX) ? RouteKey.of(key, source).key() : key)
                    .startsWith(Option.KEY_PREFIX);
        }
    }

    private final Map<String, String> values = new HashMap<>();
    /** Where each value comes from. */
    private final Map<String, Setting> given = new HashMap<>();

    /** The refusal of each key whose empty value hides another. It is thrown when the key is used. */
    private final Map<String, String> cancelled = new TreeMap<>();

    private final List<String> unknownVariables = new ArrayList<>();

    /** Each named route's own settings. Their placeholders are resolved only in a process that runs the route. */
    private final Map<String, Settings> routes = new TreeMap<>(RouteKey.NAME_ORDER);

    /** The routes' names as they are written in keys. A variable does not tell a hyphen from an underscore. */
    private final Map<String, String> spellings = new TreeMap<>(RouteKey.NAME_ORDER);

    private final Map<String, String> providers = new HashMap<>();
    private final String routeName;
    private final Warnings warnings;

    private Settings(String routeName, Warnings warnings) {
        this.routeName = routeName;
        this.warnings = warnings;
    }

    /**
     * Reads the settings file, if one is named, and resolves config providers.
     *
     * @param flags the options on the command line
     * @param properties the {@code --command-property} pairs
     */
    public Settings(Map<Option<?>, String> flags, Map<String, String> properties, Map<String, String> environment) {
        this("", Warnings.logged());
        Stream.of(
                        flags.get(Options.COMMAND_CONFIG),
                        properties.get(Options.COMMAND_CONFIG.key()),
                        environment.get(Options.COMMAND_CONFIG.variable()))
                .filter(file -> file != null && !file.isBlank())
                .findFirst()
                .ifPresent(file -> putFile(Path.of(file)));
        Environment variables = new Environment(
                environment,
                Stream.of(values, properties, flags)
                        .flatMap(layer -> layer.values().stream())
                        .collect(toCollection(this::routeValues)));
        unknownVariables.addAll(variables.unknownToKafka());
        putAll(variables.settings().stream());
        putAll(properties, "in --command-property");
        flags.forEach((option, value) -> put(new Setting(option.key(), value, option.flag(), Origin.FLAG)));
        providers.putAll(values);
        providers.keySet().removeIf(key -> !key.startsWith(AbstractConfig.CONFIG_PROVIDERS_CONFIG));
        Placeholders.resolve(values);
    }

    private List<String> routeValues() {
        return routes.values().stream()
                .flatMap(route -> route.values.values().stream())
                .collect(toCollection(ArrayList::new));
    }

    private void putFile(Path file) {
        // Overriding a client's key further down is common practice in a file that other programs share.
        Map<String, String> read =
                PropertiesFile.read(file, key -> key.startsWith(Option.KEY_PREFIX) || ALIASES.containsKey(key));
        if (!read.getOrDefault(Options.COMMAND_CONFIG.key(), "").isBlank()) {
            throw new ConfigException("%s names another file in %s, but only one is read. Join the two."
                    .formatted(file, Options.COMMAND_CONFIG.key()));
        }
        putAll(read, "in " + file);
    }

    private void putAll(Map<String, String> layer, String where) {
        putAll(layer.entrySet().stream()
                .map(entry ->
                        new Setting(entry.getKey(), entry.getValue(), entry.getKey() + " " + where, Origin.PROPERTY)));
    }

    private void putAll(Stream<Setting> layer) {
        // Where one layer has a setting under both its names, oidmint's own wins.
        layer.sorted(Comparator.comparing(Setting::isOption)).forEach(this::put);
    }

    private void put(Setting setting) {
        String key = setting.key();
        if (key.startsWith(RouteKey.PREFIX) && routeName.isEmpty()) {
            RouteKey own = RouteKey.of(key, setting.source());
            if (setting.origin() != Origin.VARIABLE) {
                requireOneSpelling(own.route(), setting.source());
            }
            routes.computeIfAbsent(own.route(), name -> new Settings(name, warnings))
                    .put(new Setting(own.key(), setting.value(), setting.source(), setting.origin()));
            return;
        }
        if (Options.all().stream().noneMatch(known -> known.key().equals(key))) {
            refuseIfMeantForOidmint(setting);
        }
        set(
                ALIASES.containsKey(key) ? ALIASES.get(key).key() : key,
                setting.value().strip(),
                setting);
    }

    private void requireOneSpelling(String name, String source) {
        String known = spellings.putIfAbsent(name, name);
        if (known != null && !known.equals(name)) {
            throw new ConfigException(
                    "The routes %s and %s would have the same environment variables. Spell the name one way, or rename one of them, as in %s."
                            .formatted(known, name, source));
        }
    }

    private void refuseIfMeantForOidmint(Setting setting) {
        // A line of a shell script has its verb where the key should be.
        String key = setting.key().matches("(?i)export|set") ? setting.value().split("=", 2)[0] : setting.key();
        Optional<String> name = Spelling.afterProduct(key);
        Optional<String> meant = name.isPresent()
                ? Spelling.keyFor(name.get())
                : Spelling.optionLike(key).filter(option -> !Spelling.isClientSetting(key));
        if (name.isPresent() || meant.isPresent()) {
            throw Spelling.unknown(setting.source(), meant.map(this::spelt));
        }
    }

    /** The key as it is written here: for a named route, its own. */
    private String spelt(String key) {
        return routeName.isEmpty() ? key : new RouteKey(routeName, key).toString();
    }

    private void set(String key, String value, Setting setting) {
        if (!value.isEmpty()) {
            cancelled.remove(key);
        } else if (!values.getOrDefault(key, "").isEmpty() && !mayCancel(key, setting)) {
            cancelled.put(
                    key,
                    "%s is empty, and so would cancel %s. Give it a value, or remove one of the two."
                            .formatted(setting.source(), sourceOf(key)));
        }
        values.put(key, value);
        given.put(key, setting);
    }

    /**
     * An empty value is mostly a variable that was not set. But it is also a route's only way to do without something
     * that the other routes have, such as a header or a login.
     */
    private boolean mayCancel(String key, Setting empty) {
        if (MAY_BE_EMPTY.matcher(key).matches() || key.endsWith("group.instance.id")) {
            return true;
        }
        return !routeName.isEmpty()
                && empty.origin() == Origin.PROPERTY
                && !key.equals(Options.IDS.key())
                && !key.equals(Options.APPLICATION_ID.key())
                && Options.all().stream().noneMatch(option -> option.key().equals(key) && option.fallback() != null);
    }

    private String sourceOf(String key) {
        Setting setting = given.get(key);
        return setting == null ? key : setting.source();
    }

    /** Those of the process, and not of a named route. */
    public Warnings warnings() {
        return warnings;
    }

    /** Empty, unless these come from {@link #ofRoute}. */
    public String routeName() {
        return routeName;
    }

    /** The names of the routes, in order. Throws if one has an option that is not among those allowed. */
    public List<String> routeNames(List<Option<?>> allowed) {
        for (Settings route : routes.values()) {
            for (Option<?> option : Options.all()) {
                if (route.values.containsKey(option.key()) && !allowed.contains(option)) {
                    throw new ConfigException(
                            "%s is no option of a route. Check its spelling, or set %s for the whole process."
                                    .formatted(route.sourceOf(option.key()), option.key()));
                }
            }
        }
        return routes.keySet().stream()
                .map(name -> spellings.getOrDefault(name, name))
                .toList();
    }

    /** Whether any named route gives the option this value, even one that another process runs. */
    boolean isSetInAnyRoute(Option<String> option, String value) {
        return routes.values().stream().anyMatch(route -> value.equals(route.values.get(option.key())));
    }

    /** Those of all named routes, even of one that another process runs, and whose settings may not resolve here. */
    Set<String> applicationIds() {
        Set<String> ids = new HashSet<>();
        for (Settings route : routes.values()) {
            Function<Option<?>, String> value =
                    option -> route.values.getOrDefault(option.key(), values.getOrDefault(option.key(), ""));
            String given = value.apply(Options.APPLICATION_ID);
            ids.add(
                    given.isEmpty()
                            ? DefaultId.of(value.apply(Options.INPUT_TOPIC), value.apply(Options.OUTPUT_TOPIC))
                            : given);
        }
        return ids;
    }

    /** These settings, under those of the named route. */
    public Settings ofRoute(String name) {
        Settings own = Objects.requireNonNull(routes.get(name));
        Map<String, String> resolved = new HashMap<>(providers);
        resolved.putAll(own.values);
        Placeholders.resolve(resolved);
        Settings merged = new Settings(name, warnings);
        merged.values.putAll(values);
        merged.given.putAll(given);
        merged.cancelled.putAll(cancelled);
        merged.unknownVariables.addAll(unknownVariables);
        // Clients of one JVM must differ in their ids.
        merged.values.computeIfPresent("client.id", (key, id) -> id.isEmpty() ? id : id + "-" + name);
        resolved.forEach((key, value) ->
                merged.set(key, value, own.given.getOrDefault(key, new Setting(key, value, key, Origin.PROPERTY))));
        merged.cancelled.putAll(own.cancelled);
        return merged;
    }

    /** The option's value, or else its default. An empty value counts as none. */
    public <T> Optional<T> find(Option<T> option) {
        return Optional.ofNullable(isSet(option) ? values.get(option.key()) : option.fallback())
                .map(text -> {
                    Setting setting = given.get(option.key());
                    if (setting != null) {
                        Parsers.strayText(text, setting.origin() == Origin.FLAG).ifPresent(fault -> {
                            throw new ConfigException(setting.source() + " " + fault);
                        });
                    }
                    try {
                        return option.parser().apply(text);
                    } catch (IllegalArgumentException e) {
                        throw new ConfigException("%s cannot be '%s'. It must be %s."
                                .formatted(sourceOf(option.key()), text, e.getMessage()));
                    }
                });
    }

    /** The value of an option that is required or has a default. */
    public <T> T get(Option<T> option) {
        return find(option)
                .orElseThrow(() -> new ConfigException("%s is missing. Add %s %s, or set %s."
                        .formatted(option.flag(), option.flag(), option.label(), option.variable())));
    }

    /** Whether the user gave the option a value. */
    public boolean isSet(Option<?> option) {
        refuseCancelled(option.key()::equals);
        return !values.getOrDefault(option.key(), "").isEmpty();
    }

    private void refuseCancelled(Predicate<String> used) {
        cancelled.forEach((key, refusal) -> {
            if (used.test(key)) {
                throw new ConfigException(refusal);
            }
        });
    }

    /** {@code --instance-name}, or else the Streams instance's own name. */
    public InstanceName instanceName() {
        return find(Options.INSTANCE_NAME)
                .map(name -> new InstanceName(name, Options.INSTANCE_NAME.flag()))
                .orElseGet(() -> InstanceName.of(values));
    }

    /** The settings for Kafka's clients, in a new map. Needs {@code --bootstrap-server}. */
    public Map<String, Object> kafka() {
        Map<String, Object> kafka = clientSettings(key -> !HttpSchemaRegistry.isSetting(key));
        // An unset variable gives an empty value.
        // Streams would make "-1" of an empty group.instance.id, in every replica.
        kafka.entrySet()
                .removeIf(setting -> setting.getValue().equals("")
                        && Spelling.isClientSetting(setting.getKey())
                        && !MAY_BE_EMPTY.matcher(setting.getKey()).matches());
        kafka.put("bootstrap.servers", get(Options.BOOTSTRAP_SERVER));
        Librdkafka.refuse(kafka.keySet());
        Secrets.checkLoginSyntax(kafka);
        refuseMistyped(kafka.keySet());
        OAuthAllowLists.admit(kafka);
        return kafka;
    }

    /** Kafka would pass over these. Where the right key is set too, the other is taken for another program's. */
    private void refuseMistyped(Set<String> keys) {
        Predicate<String> isUnset = key ->
                !values.containsKey(ALIASES.containsKey(key) ? ALIASES.get(key).key() : key);
        for (String key : keys) {
            if (!Spelling.isClientSetting(key)) {
                Spelling.clientKeyLike(key).filter(isUnset).ifPresent(meant -> {
                    throw Spelling.unknown(sourceOf(key), Optional.of(meant));
                });
            }
        }
        for (String variable : unknownVariables) {
            Spelling.clientKeyLike(variable).filter(isUnset).ifPresent(meant -> {
                throw Spelling.unknown(variable, Optional.of(Environment.variableOf(meant)));
            });
        }
    }

    /** A client of the registry. Needs {@code --schema-registry-url}. */
    public HttpSchemaRegistry registry() {
        Map<String, Object> registry = registrySettings();
        registry.put("schema.registry.url", get(Options.SCHEMA_REGISTRY_URL));
        return HttpSchemaRegistry.of(registry);
    }

    /** With Kafka's too, whose login the registry may inherit. */
    Map<String, Object> registrySettings() {
        return clientSettings(key -> true);
    }

    private Map<String, Object> clientSettings(Predicate<String> wanted) {
        refuseCancelled(key -> !key.startsWith(Option.KEY_PREFIX) && wanted.test(key) && Spelling.isClientSetting(key));
        Map<String, Object> client = new HashMap<>(values);
        client.keySet().removeIf(key -> key.startsWith(Option.KEY_PREFIX) || !wanted.test(key));
        return client;
    }
}
