package io.github.oidmint.bench;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a contender's thread is for, told by the 15 characters of its name that Linux keeps. */
enum ThreadKind {
    /** Streams starts its threads' names with the application id, which {@link Arena} takes from a topic. */
    STREAM("topic-"),
    PRODUCER("kafka-producer-"),
    COMPILER("C[12] Compiler"),
    COLLECTOR("GC Thread|G1 |VM Thread"),
    OTHER("");

    private final Pattern start;

    ThreadKind(String start) {
        this.start = Pattern.compile(start);
    }

    static ThreadKind of(String threadName) {
        return Stream.of(values())
                .filter(kind -> kind.start.matcher(threadName).lookingAt())
                .findFirst()
                .orElseThrow();
    }
}
