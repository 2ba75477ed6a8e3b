package io.github.oidmint.kafka;

import io.github.oidmint.SetupException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Makes Kafka's plain clients from the user's settings, each with those that oidmint needs on top. */
record Clients(Map<String, Object> settings) {
    String address() {
        return String.valueOf(settings.get("bootstrap.servers"));
    }

    Admin admin() {
        Map<String, Object> own = ClientSettings.of("admin.", settings);
        own.put("default.api.timeout.ms", (int) ClusterClient.TIMEOUT.toMillis());
        own.put("request.timeout.ms", (int) ClusterClient.TIMEOUT.toMillis() / 2);
        try {
            return Admin.create(own);
        } catch (KafkaException e) {
            throw cannotStart(e);
        }
    }

    /** Making a client sends nothing to a broker, so the fault is in the addresses or the security settings. */
    private RuntimeException cannotStart(KafkaException failure) {
        if (failure.getCause() instanceof ConfigException mistake) {
            var addresses = (List<?>)
                    ConfigDef.parseType("", settings.getOrDefault("bootstrap.servers", ""), ConfigDef.Type.LIST);
            return !addresses.isEmpty()
                            && addresses.stream()
                                    .map(each -> Utils.getHost(each.toString()))
                                    .allMatch(Clients::isUnknownHost)
                    ? new SetupException("No host in %s resolves. Check the address.".formatted(address()))
                    : mistake;
        }
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String why = root instanceof NoSuchFileException ? "there is no file " + root.getMessage() : root.getMessage();
        var mistake =
                new ConfigException("Kafka's client cannot start: " + why + ". Check the ssl.* and sasl.* settings.");
        mistake.initCause(failure);
        return mistake;
    }

    private static boolean isUnknownHost(@Nullable String host) {
        try {
            return InetAddress.getAllByName(host).length == 0;
        } catch (UnknownHostException e) {
            return true;
        }
    }

    Producer<byte[], byte[]> producer(Map<String, ?> overrides) {
        Map<String, Object> own = ClientSettings.of("producer.", settings);
        own.put("acks", "all");
        own.putAll(overrides);
        return new KafkaProducer<>(own, new ByteArraySerializer(), new ByteArraySerializer());
    }

    Consumer<byte[], byte[]> consumer(Map<String, ?> overrides) {
        return new KafkaConsumer<>(
                consumerSettings(overrides), new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    Consumer<byte[], byte[]> boundedConsumer(Map<String, ?> overrides) {
        return new BoundedConsumer(consumerSettings(overrides));
    }

    private Map<String, Object> consumerSettings(Map<String, ?> overrides) {
        Map<String, Object> own = ClientSettings.of("consumer.", settings);
        own.put("enable.auto.commit", false);
        own.put("allow.auto.create.topics", false);
        own.put("auto.offset.reset", "earliest");
        own.put("isolation.level", "read_committed");
        own.put("default.api.timeout.ms", (int) ClusterClient.TIMEOUT.toMillis());
        // Closing waits for the fetch in flight.
        own.put("fetch.max.wait.ms", 50);
        own.putAll(overrides);
        return own;
    }
}
