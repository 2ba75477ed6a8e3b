package io.github.oidmint.format.key;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;

/** Reads a key's value as a JSON tree. An ObjectMapper is slow to load and few keys need it, so it has a class of its own. */
final class KeyTrees {
    private static final ObjectReader JSON = new ObjectMapper().reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private KeyTrees() {}

    /** Missing unless it is an object or an array. */
    static JsonNode read(byte[] value) {
        try {
            return value[0] == '{' || value[0] == '[' ? JSON.readTree(value) : MissingNode.getInstance();
        } catch (IOException noJson) {
            return MissingNode.getInstance();
        }
    }
}
