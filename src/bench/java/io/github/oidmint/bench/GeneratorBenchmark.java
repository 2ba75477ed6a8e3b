package io.github.oidmint.bench;

import io.github.oidmint.id.Node;
import io.github.oidmint.id.ObjectIdGenerator;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Threads;

/** One id from oidmint's generator, and from the MongoDB driver's. */
@State(Scope.Benchmark)
public class GeneratorBenchmark {
    private final ObjectIdGenerator generator = ObjectIdGenerator.shared(Node.of("app", 1));

    @Benchmark
    public Object oidmint() {
        return generator.next();
    }

    @Benchmark
    public Object driver() {
        return new org.bson.types.ObjectId();
    }

    @Benchmark
    @Threads(2)
    public Object oidmintOnTwoThreads() {
        return oidmint();
    }

    @Benchmark
    @Threads(2)
    public Object driverOnTwoThreads() {
        return driver();
    }
}
