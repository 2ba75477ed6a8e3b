package io.github.oidmint.faults;

import io.github.oidmint.kafka.Cluster;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;

/**
 * When in an instance's work a fault lands. An instance sends little before it commits, so a fault at a random moment
 * would mostly find no transaction open, and prove little.
 */
enum Moment {
    /** The broker holds uncommitted output. */
    IN_TRANSACTION(Rig.OUTPUT),

    /** The broker holds the input's offsets too, and only the commit itself is missing. */
    BEFORE_COMMIT("__consumer_offsets");

    private final String topic;

    Moment(String topic) {
        this.topic = topic;
    }

    /** Pauses and resumes an instance until it is caught at this moment, and leaves it paused. */
    void pause(Rig rig, Instance instance) {
        if (!rig.usesTransactions()) {
            instance.pause();
            return;
        }
        // A static member's transactional id has no client id in it, but it only ever runs alone here.
        String prefix = rig.instances.size() == 1 ? Rig.APPLICATION : instance.clientId();
        rig.await("an open transaction", Duration.ofMillis(1), () -> {
            instance.pause();
            // The second look rules out a commit that was on its way.
            boolean caught = IntStream.range(0, 2).allMatch(look -> isNow(rig.cluster.admin(), prefix));
            if (!caught) {
                instance.resume();
            }
            return caught;
        });
    }

    private boolean isNow(Admin admin, String prefix) {
        var ongoing = new ListTransactionsOptions().filterStates(List.of(TransactionState.ONGOING));
        List<String> open = Cluster.await(admin.listTransactions(ongoing).all()).stream()
                .map(TransactionListing::transactionalId)
                .filter(id -> id.startsWith(prefix))
                .toList();
        return Cluster.await(admin.describeTransactions(open).all()).values().stream()
                .filter(transaction -> transaction.state() == TransactionState.ONGOING)
                .flatMap(transaction -> transaction.topicPartitions().stream())
                .anyMatch(partition -> partition.topic().equals(topic));
    }
}
