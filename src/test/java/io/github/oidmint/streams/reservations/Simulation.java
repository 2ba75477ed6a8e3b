package io.github.oidmint.streams.reservations;

import io.github.oidmint.SetupException;
import io.github.oidmint.id.Node;
import io.github.oidmint.id.ObjectId;
import io.github.oidmint.id.ObjectIdGenerator;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * Several writers on one log. Each has a thread, but only one runs at a time, and the seed decides which, before and after
 * every request. So any interleaving can come, and a seed always gives the same one.
 */
final class Simulation {
    private static final int WRITERS = 3;
    private static final int STEPS = 300;
    /** So few that bisecting, and leaving entries out for want of room, happen in a short log. */
    private static final int ENTRIES_PER_READ = 2;

    private static final long DAY_MS = 86_400_000;

    /** Its number tells it from every other, also from one that has its offset and timestamp. */
    private record InputRecord(int number, long offset, int epoch, long timestamp) {}

    /** What has gone wrong. */
    final List<String> faults = new ArrayList<>();
    /** What has happened at least once. */
    final Set<String> events = new HashSet<>();

    private final Random random;
    private final boolean readsBack;
    private final MemoryLog log = new MemoryLog();
    private final List<Reservation> appendsUnderWay = new ArrayList<>();
    private final List<Writer> writers = new ArrayList<>();
    private final Map<InputRecord, ObjectId> ids = new HashMap<>();
    private final Map<ObjectId, InputRecord> records = new HashMap<>();

    private final List<InputRecord> input = new ArrayList<>();
    private int topicId;
    private int epoch;
    private long inputStart;
    private long inputEnd;
    private int produced;
    private int processes;
    private long now = 1_326_170_397_000L;

    /** Without the read-back, a writer takes its entry for the next in the log, wherever it has landed. */
    Simulation(long seed, boolean readsBack) {
        this.random = new Random(seed);
        this.readsBack = readsBack;
    }

    Simulation run() {
        produce(30);
        IntStream.range(0, WRITERS).forEach(unused -> writers.add(new Writer()));
        var running = writers.stream()
                .map(writer -> CompletableFuture.runAsync(writer::run, work -> new Thread(work).start()))
                .toList();
        writers.get(0).turn.release();
        running.forEach(CompletableFuture::join);
        return this;
    }

    private boolean oneIn(int chances) {
        return random.nextInt(chances) == 0;
    }

    private void produce(int count) {
        for (int i = 0; i < count; i++) {
            // Compaction and transaction markers leave gaps.
            inputEnd += oneIn(3) ? random.nextInt(100) : 0;
            long timestamp = oneIn(4) ? new long[] {0, now - DAY_MS, now + DAY_MS}[random.nextInt(3)] : now;
            input.add(new InputRecord(produced++, inputEnd++, epoch, timestamp));
        }
    }

    /** What the world does between two requests. */
    private void disturb() {
        now += random.nextInt(oneIn(10) ? 3000 : 20);
        if (oneIn(6)) {
            produce(1);
        }
        if (!appendsUnderWay.isEmpty() && oneIn(5)) {
            events.add("an append landed after its time-out");
            log.append(appendsUnderWay.remove(random.nextInt(appendsUnderWay.size())));
        }
        if (input.size() > 2 && oneIn(150)) {
            input.subList(0, 1 + random.nextInt(input.size() / 2)).clear();
            inputStart = input.get(0).offset();
        }
        if (input.size() > 2 && oneIn(400)) {
            events.add("the input was truncated");
            epoch++;
            comeAgain(input.size() / 2);
        }
        if (oneIn(1200)) {
            events.add("the input was made again");
            topicId++;
            now += 1001;
            comeAgain(0);
        }
    }

    /** Other records take the offsets and timestamps of those from this one on. */
    private void comeAgain(int from) {
        input.subList(from, input.size())
                .replaceAll(old -> new InputRecord(produced++, old.offset(), epoch, old.timestamp()));
    }

    private void note(InputRecord record, ObjectId id) {
        ObjectId earlier = ids.putIfAbsent(record, id);
        if (earlier != null) {
            events.add("a record was read again");
        }
        if (earlier != null && !earlier.equals(id)) {
            faults.add(record + " got two ids");
        }
        if (!records.computeIfAbsent(id, same -> record).equals(record)) {
            faults.add(id + " went to two records");
        }
    }

    /** A process with one task, which crashes and starts again now and then. */
    private final class Writer implements ReservationLog {
        final Semaphore turn = new Semaphore(0);
        private final Deque<InputRecord> fetched = new ArrayDeque<>();
        private Reserver reserver;
        private int topicIdAtStart;
        private long confirmedAt;
        private long position;
        private long fetchedAt;
        private long expected = Long.MAX_VALUE;
        private long pausedUntil;
        private boolean isDone;

        void run() {
            turn.acquireUninterruptibly();
            try {
                restart();
                for (int step = 0; step < STEPS; step++) {
                    try {
                        step();
                    } catch (TimeoutException | TrimmedException e) {
                        // A task tries the record again, and trimming is tried again later.
                    } catch (Reserver.RecordDeletedException e) {
                        events.add("a record was deleted after its fetch");
                        restart();
                    } catch (SetupException madeAgain) {
                        restart();
                    }
                }
            } finally {
                isDone = true;
                writers.stream().filter(other -> !other.isDone).findFirst().ifPresent(other -> other.turn.release());
            }
        }

        private void step() {
            pass();
            if (oneIn(40)) {
                restart();
            } else if (oneIn(40)) {
                Trimmer.trim(this, inputView(), ENTRIES_PER_READ);
            } else if (fetched.isEmpty()) {
                // A consumer steps back after a truncation.
                position -= oneIn(20) ? random.nextInt(200) : 0;
                input.stream()
                        .filter(record -> record.offset() >= position)
                        .limit(1 + random.nextInt(8))
                        .forEach(fetched::add);
                fetchedAt = now;
            } else {
                InputRecord record = fetched.peek();
                // Streams shows a record when it is fetched, or just before the one ahead of it is processed.
                fetched.stream().skip(random.nextInt(3)).limit(1).forEach(this::expect);
                // Dead letters, known keys and documents with their own id ask for none.
                if (!oneIn(5)) {
                    note(record, reserver.idFor(record.offset(), record.epoch(), record.timestamp(), fetchedAt));
                }
                position = fetched.remove().offset() + 1;
            }
        }

        private void expect(InputRecord soon) {
            expected = soon.offset();
            reserver.expect(soon.offset(), soon.epoch(), soon.timestamp());
            expected = Long.MAX_VALUE;
        }

        private void restart() {
            InstantSource clock = () -> Instant.ofEpochMilli(now);
            // Near the counter's end, so that reservations carry into the seconds.
            var generator =
                    new ObjectIdGenerator(new Node(0, processes++), clock, ObjectId.MAX_COUNTER - random.nextInt(1000));
            topicIdAtStart = topicId;
            confirmedAt = -1;
            fetched.clear();
            position = oneIn(2) ? random.nextLong(inputEnd) : inputEnd - random.nextInt(100);
            reserver = new Reserver(this, inputView(), new NextReservation(generator, clock), ENTRIES_PER_READ);
        }

        /** Lets the world move, and perhaps another writer. */
        private void pass() {
            disturb();
            pausedUntil = oneIn(200) ? now + 30_000 : pausedUntil;
            List<Writer> awake = writers.stream()
                    .filter(other -> !other.isDone && other.pausedUntil <= now)
                    .toList();
            if (!awake.isEmpty() && (oneIn(3) || !awake.contains(this))) {
                awake.get(random.nextInt(awake.size())).turn.release();
                turn.acquireUninterruptibly();
            }
        }

        private <T> T request(Supplier<T> answer) {
            pass();
            T result = answer.get();
            pass();
            if (oneIn(25)) {
                throw new TimeoutException();
            }
            return result;
        }

        @Override
        public long start() {
            return request(log::start);
        }

        @Override
        public long end() {
            return request(log::end);
        }

        @Override
        public List<Entry> read(long from, long to) {
            return request(() -> log.read(from, to));
        }

        @Override
        public LongSupplier append(Reservation reservation) {
            if (reservation.start() > expected) {
                events.add("an entry was sent before the last ran out");
            }
            if (oneIn(15)) {
                appendsUnderWay.add(reservation);
                return () -> {
                    throw new TimeoutException();
                };
            }
            pass();
            long landed = log.append(reservation).getAsLong();
            if (landed != reservation.seen()) {
                events.add("another entry came between");
            }
            return () -> request(() -> readsBack ? landed : reservation.seen());
        }

        @Override
        public void deleteBefore(long before) {
            events.add("the log was trimmed");
            request(() -> {
                log.deleteBefore(before);
                return before;
            });
        }

        private InputPartition inputView() {
            return new InputPartition() {
                @Override
                public String topicId() {
                    return "topic-" + topicIdAtStart;
                }

                @Override
                public void confirmTopicId(long sinceMs) {
                    long asked = now;
                    if (confirmedAt < sinceMs) {
                        if (request(() -> topicId) != topicIdAtStart) {
                            throw new SetupException("The input was made again.");
                        }
                        confirmedAt = asked;
                    }
                }

                @Override
                public void doubtTopicId() {
                    confirmedAt = -1;
                }

                @Override
                public long start() {
                    return request(() -> inputStart);
                }
            };
        }
    }
}
