package io.github.oidmint.streams.setup;

import java.util.Set;

/**
 * Says that a route's application id was not given. It is made of the topics' names then, so it changes with them.
 *
 * @param ofSameFile the application ids of all named routes in the same settings, whichever process runs them
 */
public record DefaultId(Set<String> ofSameFile) {
    public static String of(String inputTopic, String outputTopic) {
        return prefix(inputTopic) + outputTopic;
    }

    static String prefix(String inputTopic) {
        return "oidmint-" + inputTopic + "-";
    }
}
