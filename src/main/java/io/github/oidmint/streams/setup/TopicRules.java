package io.github.oidmint.streams.setup;

import io.github.oidmint.SetupException;
import io.github.oidmint.Warning;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.streams.ids.IdKind;
import io.github.oidmint.streams.ids.OffsetIds;
import io.github.oidmint.streams.reservations.ReservedIds;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;

/** Start-up's rules for the input, the topics that a route writes documents to, and the reservations. */
record TopicRules(Draft draft) {
    String input() {
        String name = draft.route.inputTopic();
        Topic input = draft.find(name);
        if (input == null) {
            throw ClusterClient.missing(name, draft.cluster.address());
        }
        input.require(AclOperation.READ);
        if (input.isCompacted()) {
            requireIdsGiven(
                    name,
                    "With classic ids, each update would become another document, and a tombstone would delete none.");
        }
        boolean hasId = !Uuid.ZERO_UUID.equals(input.id());
        if (draft.route.ids() == IdKind.OFFSET) {
            OffsetIds.requireFits(name, input.partitions());
            if (!hasId) {
                draft.warn(Warning.NO_TOPIC_ID, name);
            }
        } else if (draft.route.ids().needsNode() && !hasId) {
            throw new SetupException(
                    "The brokers give %s no topic id, so reserved ids could go to other records if it were deleted and made again. Use brokers of Kafka 2.8 or later, --ids hash or --ids offset."
                            .formatted(name));
        }
        return summary(input);
    }

    /** The output or the dead-letter topic. */
    String target(String name) {
        Topic input = draft.input().orElse(null);
        Topic topic = draft.find(name);
        if (topic == null) {
            return input == null
                    ? name + " is missing; run creates it once the input topic exists"
                    : newTarget(name, input);
        }
        topic.require(AclOperation.WRITE);
        if (name.equals(draft.route.deadLetterTopic())) {
            TopicLimits.ofDeadLetters(topic);
        } else if (topic.isCompacted() && draft.route.outputKey() == null) {
            requireIdsGiven(
                    name,
                    "With classic ids, records that share a key are several documents, and compaction would leave only the last.");
        }
        return summary(topic);
    }

    private void requireIdsGiven(String compacted, String harm) {
        if (!draft.route.idsGiven()) {
            throw new SetupException(
                    "The topic %s is compacted, so its keys seem to name documents. %s Add --ids key or --ids hash to give each key one id, or --ids classic if each record is a document of its own."
                            .formatted(compacted, harm));
        }
    }

    private String newTarget(String name, Topic input) {
        long maxBytes = draft.create(name).maxBytes();
        if (maxBytes < NewTopics.wantedBytes(input)) {
            draft.warn(Warning.SMALL_TOPIC, name, maxBytes);
        }
        return "%s is missing; run creates it with %s partition(s), for records of up to %s bytes"
                .formatted(name, input.partitions(), maxBytes);
    }

    String reservations(Topic input) {
        String name = ReservedIds.topic(draft.applicationId);
        Topic topic =
                draft.findOrCreate(name, "Read and Write; Delete to be trimmed; and Alter to grow with the input");
        draft.upgradesClassicIds = draft.route.ids() == IdKind.CLASSIC && hasWrittenWithoutReserving(name);
        if (topic == null) {
            if (StartUp.hasOffsets(draft.cluster.committed().get(), input.name())) {
                draft.warn(Warning.NEW_RESERVATIONS, draft.applicationId, name);
            }
            return name + " is missing; run creates it";
        }
        int needed = NewTopics.taskPartitions(draft.route, draft.applicationId, input, draft.cluster::topic);
        boolean grows = topic.partitions() < needed;
        if (grows) {
            topic.require(AclOperation.READ, AclOperation.WRITE, AclOperation.ALTER);
            draft.newPartitions.put(name, needed);
        } else {
            topic.require(AclOperation.READ, AclOperation.WRITE);
        }
        if (!topic.keepsAll() && topic.allows(AclOperation.ALTER_CONFIGS)) {
            // A broker that creates topics on demand makes a deleted one again, with its default retention.
            draft.keepAll.add(name);
            draft.warn(Warning.NEW_RESERVATIONS, draft.applicationId, name);
        } else {
            ReservedIds.requireKeepsAll(topic, draft.cluster.address());
        }
        if (!topic.allows(AclOperation.DELETE)) {
            draft.warn(Warning.RESERVATIONS_GROW, name);
        }
        topic.requireAsDurableAs(input, "reservations topic");
        return grows
                ? "%s has %s partition(s); run gives it %s".formatted(name, topic.partitions(), needed)
                : name + " keeps each reservation while the input has its records";
    }

    /** As release 0.2.0 did. An application that has only lost its route record still has its reservations. */
    private boolean hasWrittenWithoutReserving(String reservations) {
        return draft.routeRecord.isEmpty()
                && !draft.mayBeStarting()
                && StartUp.hasOffsets(draft.cluster.committed().get(), draft.route.inputTopic())
                && draft.cluster.hasHadRecords().test(draft.route.outputTopic())
                && !draft.cluster.hasHadRecords().test(reservations);
    }

    private static String summary(Topic topic) {
        return "%s has %s partition(s), and takes records of up to %s bytes"
                .formatted(topic.name(), topic.partitions(), topic.maxMessageBytes());
    }
}
