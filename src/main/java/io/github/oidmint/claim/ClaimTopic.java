package io.github.oidmint.claim;

import static org.apache.kafka.common.config.TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG;

import io.github.oidmint.Internal;
import io.github.oidmint.SetupException;
import io.github.oidmint.Warning;
import io.github.oidmint.Warnings;
import io.github.oidmint.id.Node;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.kafka.TopicAdmin;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The topic that holds the claims. It keeps the promise only while it has one order and forgets nothing. */
@Internal
public record ClaimTopic(ClusterClient cluster, String name) {
    public static final String DEFAULT_NAME = "oidmint-nodes";

    private static final Logger LOG = LoggerFactory.getLogger(ClaimTopic.class);
    private static final short REPLICAS = 3;

    /**
     * Claims the wanted node, or another if it is taken. Creates the topic if it is missing.
     *
     * @param input the claims must be as durable as this topic, if one is known
     * @param hasMadeIds whether the application has written documents before, and so must have claimed
     */
    public Node claim(Claim wanted, @Nullable Topic input, BooleanSupplier hasMadeIds, Warnings warnings) {
        try {
            Topic topic = cluster.describe(name).orElseGet(() -> new TopicAdmin(cluster).create(plan()));
            try (KafkaClaimLog log = new KafkaClaimLog(cluster, name)) {
                verify(topic, log, input);
                return new Claimer(log, wanted, new SecureRandom()).claim(() -> {
                    boolean wereLost = hasMadeIds.getAsBoolean();
                    if (wereLost) {
                        warnings.raise(Warning.CLAIMS_LOST, name);
                    }
                    return wereLost;
                });
            }
        } catch (ApiException e) {
            throw new SetupException(
                    "Cannot claim a node on the topic %s (%s). It needs Read, Write and DescribeConfigs, and the topic needs enough in-sync replicas."
                            .formatted(name, e.getMessage()),
                    e);
        }
    }

    /**
     * Throws what {@link #claim} would for an unfit topic or a missing permission, and changes nothing.
     *
     * @return whether the topic exists
     */
    public boolean check(@Nullable Topic input) {
        Optional<Topic> topic = cluster.describe(name);
        if (topic.isEmpty()) {
            new TopicAdmin(cluster).rehearseCreation(plan());
            return false;
        }
        try (KafkaClaimLog log = new KafkaClaimLog(cluster, name)) {
            verify(topic.get(), log, input);
            return true;
        }
    }

    /** The first claim of each of these nodes that has one. */
    public Map<Node, Claim> owners(Set<Node> nodes) {
        Map<Node, Claim> owners = new HashMap<>();
        if (cluster.find(name).isEmpty()) {
            LOG.warn("The claim topic {} does not exist, so no node is claimed there.", name);
            return owners;
        }
        try (KafkaClaimLog log = new KafkaClaimLog(cluster, name)) {
            log.readUntil(log.end(), claim -> {
                if (nodes.contains(claim.node())) {
                    owners.putIfAbsent(claim.node(), claim);
                }
            });
        }
        return owners;
    }

    /**
     * As durable as the cluster allows, since a broker's defaults are often not; those only where it insists on them.
     * The count of brokers would not do: it lacks those that are down, on which Kafka can place replicas all the same.
     */
    private NewTopic plan() {
        for (short replicas = REPLICAS; ; replicas--) {
            Map<String, String> durable = new HashMap<>(Topic.KEEPS_ALL);
            durable.put(MIN_IN_SYNC_REPLICAS_CONFIG, replicas == REPLICAS ? "2" : "1");
            durable.put(UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG, "false");
            NewTopic replicated = new NewTopic(name, 1, replicas).configs(durable);
            try {
                new TopicAdmin(cluster).rehearseCreation(replicated);
                return replicated;
            } catch (InvalidReplicationFactorException tooFewBrokers) {
                if (replicas == 1) {
                    throw tooFewBrokers;
                }
            } catch (PolicyViolationException | InvalidConfigurationException e) {
                return new NewTopic(name, Optional.of(1), Optional.empty()).configs(Topic.KEEPS_ALL);
            }
        }
    }

    private void verify(Topic topic, KafkaClaimLog log, @Nullable Topic input) {
        topic.require(AclOperation.READ, AclOperation.WRITE);
        if (topic.partitions() > 1) {
            throw beyondRepair("has " + topic.partitions() + " partitions, so its claims have no single order");
        }
        if (log.start() > 0) {
            throw beyondRepair("has lost its claims before offset " + log.start());
        }
        topic.requireKeepsAll("claim topic", "claims", cluster.address());
        int replicas = input == null ? 1 : Math.min(REPLICAS, input.replicationFactor());
        long inSync = input == null ? 1 : Math.max(1, Math.min(replicas - 1, input.minInSyncReplicas()));
        if (topic.isWeakerThan(replicas, inSync) && (input == null || topic.isWeakerThan(input))) {
            throw new SetupException(
                    "The claim topic %s could lose claims when a broker fails, and ids could then repeat. Give it %s replica(s) with kafka-reassign-partitions.sh, and min.insync.replicas=%s and unclean.leader.election.enable=false with kafka-configs.sh."
                            .formatted(name, replicas, inSync));
        }
    }

    private SetupException beyondRepair(String fault) {
        return new SetupException("The claim topic " + name + " " + fault + ". Stop every instance that uses it, and"
                + " let oidmint create it again after you have run: kafka-topics.sh --bootstrap-server "
                + cluster.address()
                + " --delete --topic " + name);
    }
}
