package io.github.oidmint.streams.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateDirTest {
    @TempDir
    private Path state;

    private final DescribedCluster cluster = new DescribedCluster();
    private Instant now = Instant.parse("2012-01-10T04:39:57Z");

    private StateDir start() {
        cluster.topic("map", 2, "delete.retention.ms=86400000");
        return new StateDir(cluster.topics.get("map"), state, "app", () -> now);
    }

    private Path copyOf(int partition) throws IOException {
        Path copy = state.resolve("app/1_" + partition);
        Path table = Files.createDirectories(copy.resolve("rocksdb/ids")).resolve(now.getEpochSecond() + ".sst");
        Files.setLastModifiedTime(Files.write(table, new byte[0]), FileTime.from(now));
        return copy;
    }

    @Test
    void trustsNoCopyThatAKillHasTakenBackToAnOldFlush() throws IOException {
        StateDir running = start();
        Path busy = copyOf(0);
        Path quiet = copyOf(1);
        now = now.plus(Duration.ofHours(13));
        copyOf(0);
        running.markCurrent(0);
        running.markCurrent(1);

        start();

        assertThat(busy).exists();
        assertThat(quiet).doesNotExist();
    }

    @Test
    void trustsACopyForHalfTheTimeThatTombstonesLastHoweverFreshItsFilesLook() throws IOException {
        StateDir first = start();
        Path marked = copyOf(0);
        Path unmarked = copyOf(1);
        first.markCurrent(0);

        now = now.plus(Duration.ofHours(11));
        start();
        assertThat(marked).exists();
        assertThat(unmarked).doesNotExist();

        now = now.plus(Duration.ofHours(2));
        copyOf(0);
        start();
        assertThat(marked).doesNotExist();
    }

    @Test
    void trustsNoCopyOfAnEarlierTopic() throws IOException {
        start().markCurrent(0);
        Path copy = copyOf(0);

        cluster.topicIds = Uuid.randomUuid();
        start();

        assertThat(copy).doesNotExist();
    }

    @Test
    void anInstanceThatWasOutOfTouchForTooLongUsesNoCopyAndRestoresAnew() throws IOException {
        StateDir running = start();
        Path copy = copyOf(0);
        running.inContact();
        now = now.plus(Duration.ofHours(11));
        running.inContact();
        running.requireCurrent();

        now = now.plus(Duration.ofHours(13));
        running.inContact();
        running.markCurrent(0);

        assertThatThrownBy(running::requireCurrent).hasMessageContaining("may have missed deletes");
        start();
        assertThat(copy).doesNotExist();
    }
}
