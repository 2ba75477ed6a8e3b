package io.github.oidmint.streams.reservations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.oidmint.id.Node;
import io.github.oidmint.id.ObjectId;
import io.github.oidmint.id.ObjectIdGenerator;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What one writer's entries cost, and which times its ids get. {@link ReserverPropertiesTest} has several writers. */
class ReserverTest {
    private static final long HOUR_MS = 3_600_000;
    private static final long DAY_MS = 24 * HOUR_MS;

    private MemoryLog log = new MemoryLog();
    private long now = 1_326_170_397_000L;
    private int processes;
    private final MemoryInput input = new MemoryInput();

    private Reserver newTask() {
        InstantSource clock = () -> Instant.ofEpochMilli(now);
        return new Reserver(
                log, input, new NextReservation(new ObjectIdGenerator(new Node(0, processes++), clock, 0), clock), 128);
    }

    @Test
    void anExpectedRecordsEntryIsSentAheadOnceAndThenUsed() {
        Reserver task = newTask();
        task.idFor(0, 0, now, now);
        task.expect(1, 0, now);
        assertThat(entries()).hasSize(1);

        now += HOUR_MS;
        task.expect(2, 0, now);
        task.expect(3, 0, now);
        assertThat(entries()).hasSize(2);

        assertThat(task.idFor(3, 0, now, now)).isEqualTo(entries().get(1).idAt(3));
        assertThat(entries()).hasSize(2);
    }

    @Test
    void aBusyPartitionsNextEntryIsSentBeforeThePresentOneRunsOut() {
        Reserver task = newTask();
        task.idFor(0, 0, now, now);
        long end = entries().get(0).end();
        task.expect(end / 2, 0, now);
        assertThat(entries()).hasSize(1);

        for (long offset = end * 3 / 4; offset < end; offset++) {
            task.expect(offset, 0, now);
            assertThat(entries()).map(Reservation::start).containsExactly(0L, end);
            assertThat(task.idFor(offset, 0, now, now))
                    .isEqualTo(entries().get(0).idAt(offset));
        }

        task.expect(end, 0, now);
        assertThat(task.idFor(end, 0, now, now)).isEqualTo(entries().get(1).first());
        assertThat(entries()).hasSize(2);
    }

    private List<Reservation> entries() {
        return log.read(log.start(), log.end()).stream()
                .map(ReservationLog.Entry::reservation)
                .toList();
    }

    @Test
    void oneLiveRecordAnHourGetsTheTimeOfItsArrivalAndWastesFewIds() {
        Reserver task = newTask();
        for (int offset = 0; offset < 100; offset++, now += HOUR_MS) {
            assertThat(task.idFor(offset, 0, now, now).time()).isEqualTo(Instant.ofEpochMilli(now));
        }

        assertThat(entries().subList(1, 100)).allMatch(entry -> entry.count() == 64);
    }

    @ParameterizedTest
    @CsvSource({"1, 12", "60, 25", "200, 40"})
    void aBusyPartitionWritesAFewEntriesASecond(int recordsEachMs, int mostEntries) {
        Reserver task = newTask();
        for (int offset = 0; offset < 10_000 * recordsEachMs; offset++) {
            now += offset % recordsEachMs == 0 ? 1 : 0;
            task.expect(offset, 0, now);
            task.idFor(offset, 0, now, now);
        }

        assertThat(entries()).hasSizeBetween(10, mostEntries).allMatch(entry -> entry.count() <= 65_536);
    }

    @Test
    void oldFutureAndMissingTimestampsNeedNoEntryEachAndKeepTheirIds() {
        Random random = new Random(1);
        List<Long> timestamps = Stream.generate(
                        () -> List.of(now - DAY_MS, now + DAY_MS, 0L, now).get(random.nextInt(4)))
                .limit(10_000)
                .toList();
        Supplier<List<ObjectId>> run = () -> {
            Reserver task = newTask();
            return IntStream.range(0, 10_000)
                    .mapToObj(offset -> task.idFor(offset, 0, timestamps.get(offset), now++))
                    .toList();
        };

        List<ObjectId> first = run.get();

        assertThat(first).doesNotHaveDuplicates().isEqualTo(run.get());
        assertThat(entries()).hasSizeLessThan(30);
    }

    @Test
    void timestampsThatRunAheadOfTheClockNeedNoEntryEach() {
        Reserver task = newTask();
        for (int offset = 0; offset < 10_000; offset++) {
            task.idFor(offset, 0, now + offset * HOUR_MS, now);
        }
        task.idFor(10_000, 0, Long.MAX_VALUE - 1, now);

        assertThat(entries()).hasSizeLessThan(30);
    }

    @ParameterizedTest
    @ValueSource(longs = {99_999_950, 50_000_000, 0})
    void aStartReadsFewOfAMillionEntries(long offset) {
        LongFunction<Reservation> entryAt =
                at -> new Reservation("in", 0, at * 100, 100, now, ObjectId.of(at, new Node(1, 1), 0), at, at * 100);
        log = new MemoryLog() {
            @Override
            public long end() {
                return 1_000_000;
            }

            @Override
            public List<Entry> read(long from, long to) {
                entriesRead += to - from;
                return LongStream.range(from, to)
                        .mapToObj(at -> new Entry(at, entryAt.apply(at)))
                        .toList();
            }
        };

        assertThat(newTask().idFor(offset, 0, now, now))
                .isEqualTo(entryAt.apply(offset / 100).idAt(offset));
        assertThat(log.entriesRead).isLessThan(300);
    }

    @Test
    void anAppendThatTimesOutAndIsStoredIsUsed() {
        log = new MemoryLog() {
            @Override
            public LongSupplier append(Reservation reservation) {
                super.append(reservation);
                return () -> {
                    throw new TimeoutException();
                };
            }
        };
        Reserver task = newTask();

        assertThatThrownBy(() -> task.idFor(7, 0, now, now)).isInstanceOf(TimeoutException.class);

        assertThat(task.idFor(7, 0, now, now)).isEqualTo(entries().get(0).first());
        assertThat(entries()).hasSize(1);
    }

    @Test
    void trimmingStopsAtTheFirstEntryThatTheInputStillNeeds() {
        ObjectId id = ObjectId.of(0, new Node(0, 0), 0);
        log.append(new Reservation("an earlier topic", 0, 900, 100, now, id, 0, 0));
        LongStream.of(0, 100, 0).forEach(start -> log.append(new Reservation("in", 0, start, 100, now, id, 0, 0)));

        input.start = 199;
        Trimmer.trim(log, input, 2);
        assertThat(log.start()).isEqualTo(2);

        input.start = 200;
        Trimmer.trim(log, input, 2);
        assertThat(log.start()).isEqualTo(4);
    }
}
