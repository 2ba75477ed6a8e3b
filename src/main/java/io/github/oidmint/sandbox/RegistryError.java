package io.github.oidmint.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;

/** A refusal with one of Confluent's error codes, whose first three digits are the HTTP status. */
final class RegistryError extends RuntimeException {
    private final int code;

    RegistryError(int code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    int status() {
        return code < 1000 ? code : code / 100;
    }

    JsonNode toJson() {
        return JsonNodeFactory.instance.objectNode().put("error_code", code).put("message", getMessage());
    }
}
