package io.github.oidmint.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.oidmint.Warnings;
import io.github.oidmint.format.DocumentFormat;
import io.github.oidmint.format.avro.AvroFormat;
import io.github.oidmint.format.bson.BsonFormat;
import io.github.oidmint.format.confluent.Framing;
import io.github.oidmint.format.connect.ConnectJsonFormat;
import io.github.oidmint.format.json.JsonFormat;
import io.github.oidmint.format.jsonschema.JsonSchemaFormat;
import io.github.oidmint.format.key.KeyFormat;
import io.github.oidmint.format.protobuf.ProtobufFormat;
import io.github.oidmint.id.Node;
import io.github.oidmint.id.ObjectIdGenerator;
import io.github.oidmint.registry.InMemorySchemaRegistry;
import io.github.oidmint.registry.RegistrySchema;
import io.github.oidmint.streams.setup.TopicLimits;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.Record;
import org.bson.RawBsonDocument;

/** Routes and values in any format, by its name, for tests that hold all formats to one rule. */
abstract class AnyFormat {
    final InMemorySchemaRegistry registry = new InMemorySchemaRegistry();
    final Headers headers = new RecordHeaders();

    Record<byte[], byte[]> enrich(Oidmint route, byte[] value) {
        return Enricher.standalone(
                        route.routeConfig(),
                        KeyFormat.bytes().reader("in"),
                        ObjectIdGenerator.shared(new Node(0, 0)),
                        TopicLimits.of(null),
                        Warnings::logged)
                .enrich(new Record<>(null, value, 0, headers), null, 0);
    }

    Oidmint route(String format) {
        DocumentFormat chosen = switch (format) {
            case "json" -> JsonFormat.hex();
            case "json-schema" -> JsonSchemaFormat.of(registry);
            case "connect-json" -> ConnectJsonFormat.of();
            case "avro" -> AvroFormat.of(registry);
            case "avro to bson" -> AvroFormat.of(registry).toBson();
            case "protobuf" -> ProtobufFormat.of(registry);
            default -> BsonFormat.of();
        };
        return Oidmint.of(chosen).outputTopic("out");
    }

    static byte[] json(String text) {
        return text.replace('\'', '"').getBytes(UTF_8);
    }

    byte[] framed(String type, String schema, byte[] payload) {
        return Framing.frame(
                registry.register("in-value", RegistrySchema.of(type, schema.replace('\'', '"'))), payload);
    }

    byte[] wrapped(String format, String document) {
        return switch (format) {
            case "json" -> json(document);
            case "json-schema" -> framed("JSON", "{}", json(document));
            case "connect-json" -> json("{'schema':null,'payload':" + document + "}");
            default -> {
                var buffer = RawBsonDocument.parse(document.replace('\'', '"')).getByteBuffer();
                byte[] bson = new byte[buffer.remaining()];
                buffer.get(bson);
                yield bson;
            }
        };
    }
}
