package io.github.oidmint.tools.files;

import static io.github.oidmint.tools.files.print.JsonText.base64;
import static io.github.oidmint.tools.files.print.JsonText.quoted;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.github.oidmint.config.Format;
import io.github.oidmint.format.Utf8;
import io.github.oidmint.id.ObjectId;
import io.github.oidmint.registry.SchemaRegistry;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Gives one line of JSON for each record of a topic. No value makes it fail; a registry that will not answer does. */
public final class RecordPrinter {
    private final List<ValuePrinter> printers;
    private final boolean mayBeKeyMap;

    /**
     * Prepares for one topic.
     *
     * @param format the only format to read, or null to try all in turn
     * @param registry without one, the formats that need it are not tried
     */
    public RecordPrinter(@Nullable Format format, @Nullable SchemaRegistry registry, String topic) {
        this.mayBeKeyMap = topic.endsWith("-changelog");
        this.printers = (format == null ? List.of(Format.values()) : List.of(format))
                .stream()
                        .filter(each -> registry != null || !each.needsRegistry())
                        .map(each -> ValuePrinter.of(each, () -> requireNonNull(registry), topic))
                        .toList();
    }

    /** The value alone, with no line break. The headers may name its schema. */
    public String line(byte @Nullable [] value, Headers headers) {
        if (value == null) {
            return "null";
        }
        // Before JSON, which would take some ids for numbers.
        if (mayBeKeyMap && ObjectId.readHex(value, 0, value.length) != null) {
            return text(value);
        }
        for (ValuePrinter printer : printers) {
            Optional<String> text = printer.print(value, headers);
            if (text.isPresent()) {
                return text.get();
            }
        }
        return base64(value);
    }

    /** The value with its key, headers, partition and offset. */
    public String lineWithHeaders(ConsumerRecord<byte[], byte[]> record) {
        return "{\"key\":" + text(record.key())
                + ",\"headers\":" + headers(record.headers())
                + ",\"value\":" + line(record.value(), record.headers())
                + ",\"partition\":" + record.partition()
                + ",\"offset\":" + record.offset() + "}";
    }

    /** The whole record with its bytes as they are, which {@code produce --records} reads back. */
    public static String exactLine(ConsumerRecord<byte[], byte[]> record) {
        String headers = Arrays.stream(record.headers().toArray())
                .map(header -> "[" + quoted(header.key()) + "," + text(header.value()) + "]")
                .collect(joining(","));
        return "{\"key\":%s,\"value\":%s,\"headers\":[%s],\"timestamp\":%s,\"partition\":%s,\"offset\":%s}"
                .formatted(
                        text(record.key()),
                        text(record.value()),
                        headers,
                        record.timestamp(),
                        record.partition(),
                        record.offset());
    }

    private static String headers(Headers headers) {
        Map<String, List<String>> byName = Arrays.stream(headers.toArray())
                .collect(
                        groupingBy(Header::key, LinkedHashMap::new, mapping(header -> text(header.value()), toList())));
        return byName.entrySet().stream()
                .map(entry -> quoted(entry.getKey()) + ":" + oneOrArray(entry.getValue()))
                .collect(joining(",", "{", "}"));
    }

    private static String oneOrArray(List<String> values) {
        return values.size() == 1 ? values.get(0) : "[" + String.join(",", values) + "]";
    }

    /** Bytes as JSON: a string if they are UTF-8, and otherwise their Base64 in an object. */
    public static String text(byte @Nullable [] bytes) {
        if (bytes == null) {
            return "null";
        }
        return Utf8.isValid(bytes, 0, bytes.length) ? quoted(new String(bytes, UTF_8)) : base64(bytes);
    }
}
