package io.github.oidmint.streams.setup;

import io.github.oidmint.SetupException;

/** How a message names an option. Messages are written with flags, and a library's user reads the builder's methods. */
public enum Wording {
    FLAGS,
    BUILDER;

    /** Tried in this order, so a flag with its value comes before the flag alone. */
    private static final String[][] METHODS = {
        {"--format avro, protobuf or json-schema", "AvroFormat, ProtobufFormat or JsonSchemaFormat"},
        {"--format avro", "AvroFormat"},
        {"--format bson", "BsonFormat"},
        {"--format connect-json", "ConnectJsonFormat"},
        {"--format debezium", "DebeziumFormat"},
        {"--format json-schema", "JsonSchemaFormat"},
        {"--format json", "JsonFormat"},
        {"--format protobuf", "ProtobufFormat"},
        {"--format", "the format"},
        {"--application-id", "application.id"},
        {"--id-field", "idField()"},
        {"--json-id hex", "JsonFormat.hex()"},
        {"--id-number", "withIdNumber()"},
        {"--accept-envelopes", "acceptEnvelopes()"},
        {"--accept-mixed-keys", "acceptMixedKeys()"},
        {"--id-namespace", "hashIds() with"},
        {"--ids classic", "classicIds()"},
        {"--ids hash", "hashIds()"},
        {"--ids key", "keyIds()"},
        {"--ids offset", "offsetIds()"},
        {"--key-format bytes", "KeyFormat.bytes()"},
        {"--key-format json", "KeyFormat.json()"},
        {"--key-format registry", "KeyFormat.registry()"},
        {"--key-format", "keyFormat()"},
        {"--references", "withReferences()"},
        {"--schema-registry-url", "schema.registry.url"},
        {"--output-key id", "outputKey(OutputKey.ID)"},
        {"--own-ids normalize", "normalizeOwnIds()"},
        {"--start-from earliest", "startFrom(OffsetSpec.earliest())"},
        {"--start-from latest", "startFrom(OffsetSpec.latest())"},
        {"--start-from", "startFrom()"}
    };

    public String of(String message) {
        String text = message;
        if (this == BUILDER) {
            for (String[] method : METHODS) {
                text = text.replace(" " + method[0], " " + method[1]);
            }
        }
        return text;
    }

    public SetupException of(SetupException failure) {
        String message = String.valueOf(failure.getMessage());
        return of(message).equals(message) ? failure : new SetupException(of(message), failure);
    }
}
