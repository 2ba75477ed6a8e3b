package io.github.oidmint.bench;

import java.time.Duration;

/** What a lane wrote in so much time, and the CPU time that its whole process took for that. */
record Lap(long documents, Duration time, CpuTime cpu) {
    /** Documents a second. */
    double rate() {
        return documents * 1e9 / time.toNanos();
    }

    String cpuMicros() {
        return cpu.microsEach(documents);
    }

    Lap plus(Lap other) {
        return new Lap(documents + other.documents, time.plus(other.time), cpu.plus(other.cpu));
    }
}
