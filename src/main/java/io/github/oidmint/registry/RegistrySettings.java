package io.github.oidmint.registry;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Settings under Confluent's names. No error shows a value, since a slip in a file can put a secret under any key. */
final class RegistrySettings {
    static final String PREFIX = "schema.registry.";

    private static final Logger LOG = LoggerFactory.getLogger(RegistrySettings.class);

    /** Keys that need no prefix. Kafka's own clients have none of them. */
    private static final Set<String> PLAIN_KEYS = Set.of(
            "auto.register.schemas",
            "context.name.strategy",
            "http.connect.timeout.ms",
            "http.read.timeout.ms",
            "id.compatibility.strict",
            "key.subject.name.strategy",
            "latest.cache.size",
            "latest.cache.ttl.sec",
            "latest.compatibility.strict",
            "max.retries",
            "max.schemas.per.subject",
            "normalize.schemas",
            "proxy.host",
            "proxy.port",
            "retries.max.wait.ms",
            "retries.wait.ms",
            "use.latest.version",
            "use.latest.with.metadata",
            "use.schema.guid",
            "use.schema.id",
            "value.subject.name.strategy");

    private static final Set<String> PLAIN_FAMILIES = Set.of("basic.auth.", "bearer.auth.", "request.header.");

    private final Map<String, String> values = new HashMap<>();

    /** Drops the prefix from each key. Where a key comes in both spellings, the prefixed one wins. */
    RegistrySettings(Map<?, ?> settings) {
        resolved(settings).forEach((key, value) -> {
            if (key.startsWith(PREFIX)) {
                values.put(key.substring(PREFIX.length()), value);
            } else {
                values.putIfAbsent(key, value);
            }
        });
        refuseWhatWouldBeSilentlyWrong();
        values.keySet().stream()
                .filter(key -> !isSetting(key) && !TlsSettings.isKey(key) && !KafkaLogin.isKey(key))
                .filter(key -> !key.equals("url") && !key.equals("url.randomize"))
                .forEach(key -> LOG.warn("Ignoring {}{}: the registry client has no such setting", PREFIX, key));
    }

    private static Map<String, String> resolved(Map<?, ?> settings) {
        Map<String, String> texts = new HashMap<>();
        if (settings instanceof Properties properties) {
            // As a map, they leave out their defaults.
            properties.stringPropertyNames().forEach(key -> texts.put(key, properties.getProperty(key)));
        }
        settings.forEach((key, value) -> {
            if (value != null && key instanceof String name) {
                texts.put(name, asText(value));
            }
        });
        Map<String, String> used = resolved(texts, RegistrySettings::isSetting);
        // Kafka's login is none of this client's business, unless it inherits it.
        if (used.entrySet().stream()
                .anyMatch(setting -> setting.getKey().endsWith(".credentials.source")
                        && setting.getValue().contains("_INHERIT"))) {
            used.putAll(resolved(texts, KafkaLogin::isKey));
        }
        return used;
    }

    private static Map<String, String> resolved(Map<String, String> texts, Predicate<String> wanted) {
        Map<String, String> part = new HashMap<>(texts);
        part.keySet().removeIf(key -> !wanted.test(key) && !key.startsWith(Placeholders.PROVIDERS));
        Placeholders.resolve(part);
        return part;
    }

    static boolean isSetting(String key) {
        return key.startsWith(PREFIX)
                || PLAIN_KEYS.contains(key)
                || PLAIN_FAMILIES.stream().anyMatch(key::startsWith);
    }

    /** The value without surrounding space, unless that leaves nothing. */
    Optional<String> text(String key) {
        return Optional.ofNullable(values.get(key)).map(String::strip).filter(value -> !value.isEmpty());
    }

    String required(String key, String askedBy) {
        return text(key)
                .orElseThrow(() -> new ConfigException("%s is not set, but %s asks for it.".formatted(key, askedBy)));
    }

    void fillIn(String key, String value) {
        values.put(key, text(key).orElse(value));
    }

    /** The settings whose keys start with this text, exactly as given. */
    Map<String, String> family(String start) {
        Map<String, String> family = new HashMap<>(values);
        family.keySet().removeIf(key -> !key.startsWith(start));
        return family;
    }

    boolean flag(String key, boolean fallback) {
        String value = text(key).orElse(Boolean.toString(fallback));
        if (!value.matches("(?i)true|false")) {
            throw new ConfigException(key + " must be true or false.");
        }
        return Boolean.parseBoolean(value);
    }

    int number(String key, int fallback, int min, int max) {
        String value = text(key).orElse(Integer.toString(fallback));
        if (!value.matches("-?\\d{1,10}") || Long.parseLong(value) < min || Long.parseLong(value) > max) {
            throw new ConfigException("%s must be a whole number from %s to %s.".formatted(key, min, max));
        }
        return Integer.parseInt(value);
    }

    Duration millis(String key, int fallback, int min) {
        return Duration.ofMillis(number(key, fallback, min, Integer.MAX_VALUE));
    }

    /** The simple name of a class, from either of its names. */
    Optional<String> className(String key) {
        return text(key).map(name -> name.substring(name.lastIndexOf('.') + 1));
    }

    private void refuseWhatWouldBeSilentlyWrong() {
        String oneSchema = "each input schema has its own output schema, and any other would misread the bytes";
        if (flag("use.latest.version", false)) {
            throw refusal("use.latest.version", oneSchema);
        }
        if (text("use.schema.id").filter(id -> !id.equals("-1")).isPresent()) {
            throw refusal("use.schema.id", oneSchema);
        }
        for (String key : new String[] {"use.schema.guid", "use.latest.with.metadata"}) {
            if (text(key).isPresent()) {
                throw refusal(key, oneSchema);
            }
        }
        if (className("context.name.strategy")
                .filter(name -> !name.equals("NullContextNameStrategy"))
                .isPresent()) {
            throw refusal("context.name.strategy", "to use a context, end schema.registry.url in /contexts/.NAME");
        }
        for (String key : family("request.header.").keySet()) {
            throw refusal(key, "oidmint sends no headers besides those for basic and bearer authentication");
        }
    }

    static ConfigException refusal(String key, String why) {
        return new ConfigException("%s is not supported: %s. Remove the setting.".formatted(key, why));
    }

    private static String asText(Object value) {
        if (value instanceof Collection<?> list) {
            return list.stream().map(String::valueOf).collect(Collectors.joining(","));
        }
        if (value instanceof Class<?> type) {
            return type.getName();
        }
        return value instanceof Password password ? password.value() : value.toString();
    }
}
