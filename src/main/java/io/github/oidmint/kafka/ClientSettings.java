package io.github.oidmint.kafka;

import io.github.oidmint.Internal;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;

/** Derives one client's settings from those of a Streams application, where a prefix picks the client. */
@Internal
public final class ClientSettings {
    /** Settings that would make a side client join the application's group, or act on its behalf. */
    private static final Set<String> TOPOLOGY_ONLY = Set.of(
            "client.id", "group.id", "group.instance.id", "group.protocol", "transactional.id", "interceptor.classes");

    private ClientSettings() {}

    /** Copies a map, or a {@link Properties} with its defaults. */
    public static Map<String, Object> copyOf(Map<?, ?> settings) {
        Map<String, Object> copy = new HashMap<>();
        if (settings instanceof Properties properties) {
            properties.stringPropertyNames().forEach(key -> copy.put(key, properties.getProperty(key)));
        }
        settings.forEach((key, value) -> copy.put(key.toString(), value));
        return copy;
    }

    /** The plain settings, overridden by those with a prefix such as {@code producer.}. */
    public static Map<String, Object> of(String prefix, Map<String, ?> settings) {
        Map<String, Object> client = new HashMap<>(settings);
        settings.forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                client.put(key.substring(prefix.length()), value);
            }
        });
        client.keySet().removeAll(TOPOLOGY_ONLY);
        return client;
    }

    /** A numeric setting, which may be given as a number or as text. */
    public static long number(Map<String, ?> settings, String key, long fallback) {
        Object value = settings.get(key);
        return value == null ? fallback : Long.parseLong(value.toString().strip());
    }
}
