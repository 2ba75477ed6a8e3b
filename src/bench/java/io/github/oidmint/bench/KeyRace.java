package io.github.oidmint.bench;

import java.io.IOException;
import java.util.List;

/** Key ids against a hand-written application on default RocksDB: first with new keys, then with mostly known ones. */
record KeyRace(Arena arena) {
    /** Cheap to decode, so that the ratio owes most to the store. */
    private static final Format FORMAT = Format.AVRO;

    void measure() throws IOException {
        List<byte[]> posts = Posts.usual(FORMAT);
        Keys keys = new Keys(Arena.PARTITIONS);
        Race fresh = new Race(arena, count -> keys.next(posts, count, 0));
        Race known = new Race(arena, count -> keys.next(posts, count, 0.9));
        Race.printHead();
        try (Lane oidmint = start(Checkout.THIS);
                Lane handWritten = start(Contender.HAND_WRITTEN)) {
            fresh.warmUp(oidmint, handWritten);
            fresh.print(FORMAT + ", new keys", 30, oidmint, handWritten);
            known.warmUp(oidmint, handWritten);
            known.print(FORMAT + ", 90% known keys", 22, oidmint, handWritten);
        }
    }

    private Lane start(Program program) throws IOException {
        return new Lane(arena, program, FORMAT, Arena.PARTITIONS, arena.keyIds()).start();
    }
}
