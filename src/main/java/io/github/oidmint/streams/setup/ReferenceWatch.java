package io.github.oidmint.streams.setup;

import io.github.oidmint.format.debezium.TableColumns;
import io.github.oidmint.format.debezium.TableFormat;
import io.github.oidmint.kafka.ClusterClient;
import java.util.HashSet;
import java.util.Set;
import org.apache.kafka.common.errors.InterruptException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks each reference of a running route once both of its tables have an event. Start-up cannot while one is empty. */
public final class ReferenceWatch {
    private static final Logger LOG = LoggerFactory.getLogger(ReferenceWatch.class);

    private final ClusterClient cluster;
    private final RouteConfig route;
    private final Set<String> unchecked;

    public ReferenceWatch(ClusterClient cluster, RouteConfig route) {
        this.cluster = cluster;
        this.route = route;
        this.unchecked = new HashSet<>(TableRules.referencedNamespaces(route));
    }

    /** Throws what start-up would. */
    public void look() {
        for (String namespace : Set.copyOf(unchecked)) {
            TableColumns parent = columns(namespace);
            TableColumns own = parent.isKnown() ? columns(route.inputTopic()) : TableColumns.UNKNOWN;
            if (own.isKnown()) {
                TableRules.requireFits(route, namespace, parent, own);
                unchecked.remove(namespace);
            }
        }
    }

    private TableColumns columns(String topic) {
        try {
            return new NewestEvents(cluster, (TableFormat) route.format()).columns(topic);
        } catch (InterruptException stopping) {
            throw stopping;
        } catch (RuntimeException e) {
            LOG.debug("The newest event of {} cannot be read", topic, e);
            if (ClusterClient.isDenial(e)) {
                // A route needs no right to read its parents, and the brokers log each denial.
                unchecked.remove(topic);
            }
            return TableColumns.UNKNOWN;
        }
    }
}
