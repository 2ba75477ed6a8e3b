package io.github.oidmint.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.cli.Cli;
import io.github.oidmint.format.debezium.Events;
import io.github.oidmint.testing.TestCluster;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** A route holds each reference against the newest key in its parent's topic. */
class ParentKeysIT {
    private final long now = System.currentTimeMillis();
    private final String lines = TestCluster.newTopic(2);
    private final String returns = TestCluster.newTopic(1);

    private void send(int partition, int later, byte[] key, byte[] value) {
        TestCluster.send(Stream.of(new ProducerRecord<>(lines, partition, now + later, key, value)));
    }

    private Cli start(String verb, String columns) {
        return Cli.start(List.of(
                verb,
                "--bootstrap-server=" + TestCluster.address(),
                "--input-topic=" + returns,
                "--output-topic=" + returns + "-out",
                "--format=debezium",
                "--ids=hash",
                "--references=" + columns + "=" + lines + ":line_id"));
    }

    private String checked(String columns) {
        Cli check = start("check", columns).awaitExit();
        assertThat(check.exitCode()).as(check::out).isZero();
        return check.out().replaceAll("\\s+", " ");
    }

    @Test
    void aReferenceWithOtherColumnsThanTheParentsKeyIsRefused() {
        assertThat(checked("line+order")).contains("is not checked");

        send(1, 0, Events.json("{'_id':7}"), Events.json("{'_id':7}"));
        assertThat(checked("line+order")).as("with no change event").contains("is not checked");

        byte[] key = Events.key("order int32; line int32", "'order':1,'line':2");
        send(1, 1, Events.key("id int32", "'id':7"), Events.insert("id int32", "'id':7"));
        send(0, 2, key, Events.insert("order int32; line int32", "'order':1,'line':2"));
        IntStream.range(0, 5).forEach(more -> {
            send(0, 3, key, null);
            send(1, 3, key, null);
        });
        send(0, 4, null, Events.event("order int32; line int32", "t", "null", "null"));

        assertThat(checked("order+line")).contains("which is order+line");
        Cli refused = start("run", "line+order").awaitExit();
        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(refused.err()).contains("would name no row or a wrong one", "is order+line");
        assertThat(TestCluster.cluster().find(returns + "-out")).isEmpty();
    }

    @Test
    void aRunningRouteStopsWhenItsParentsFirstRowShowsAKeyOfAnotherType() {
        try (Cli run = start("run", "email")) {
            TestCluster.send(Stream.of(new ProducerRecord<>(
                    returns,
                    Events.key("id int32", "'id':1"),
                    Events.insert("id int32; email string; line int64", "'id':1,'email':null,'line':null"))));
            TestCluster.read(returns + "-out", 1);
            send(0, 0, Events.key("id int32", "'id':7"), Events.insert("id int32", "'id':7"));

            assertThat(run.awaitExit().exitCode()).isEqualTo(1);
            assertThat(run.err()).contains("email is text, and the column id of the key of " + lines + " is not");
        }
        assertThat(start("check", "email").awaitExit().out()).contains("NOT OK");
        assertThat(checked("line")).contains("which is id");
    }
}
