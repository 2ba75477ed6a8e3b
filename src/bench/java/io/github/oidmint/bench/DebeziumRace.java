package io.github.oidmint.bench;

import io.github.oidmint.kafka.TopicAdmin;
import java.io.IOException;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.bson.RawBsonDocument;

/** {@code --format debezium} against {@link HandWrittenDebezium}. Both must write the same bytes. */
record DebeziumRace(Arena arena) {
    private static final Map<String, String> SETTINGS = Map.of(
            "oidmint.format",
            "debezium",
            "oidmint.ids",
            "hash",
            "oidmint.id.namespace",
            ChangeEvents.TABLE,
            "oidmint.references",
            ChangeEvents.FOREIGN_KEY + "=" + ChangeEvents.PARENT);

    void measure() throws IOException {
        new TopicAdmin(arena.cluster()).create(new NewTopic(ChangeEvents.PARENT, 1, (short) 1));
        ChangeEvents events = ChangeEvents.make();
        Race race = new Race(
                arena,
                count -> new Workload(
                        events.values(), count, document -> document % ChangeEvents.DISTINCT, events.keys()::get));
        FirstOutputs ofBoth = new FirstOutputs(
                output -> new RawBsonDocument(output.value()).getInt64("id").intValue());
        Race.printHead();
        try (Lane oidmint = start(Checkout.THIS, ofBoth);
                Lane handWritten = start(Contender.HAND_WRITTEN, ofBoth)) {
            race.warmUp(80, oidmint, handWritten);
            race.print(
                    "debezium, %s B".formatted(Math.round(Posts.meanBytes(events.values()))), 30, oidmint, handWritten);
        }
    }

    private Lane start(Program program, FirstOutputs ofBoth) throws IOException {
        Lane lane = new Lane(arena, program, Format.CONNECT_JSON, Arena.PARTITIONS, SETTINGS);
        lane.firstOutputs = ofBoth;
        return lane.start();
    }
}
