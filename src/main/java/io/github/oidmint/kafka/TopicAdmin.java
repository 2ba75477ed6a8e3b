package io.github.oidmint.kafka;

import static io.github.oidmint.kafka.ClusterClient.await;

import io.github.oidmint.Internal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.utils.Utils;

/** Creates and changes topics. Several instances may ask for the same change at once. */
@Internal
public record TopicAdmin(ClusterClient cluster) {
    /** Creates a topic, unless someone else just has, and returns it once the brokers know of it. */
    public Topic create(NewTopic topic) {
        requestCreation(topic, false);
        return awaitTopic(topic.name(), found -> true);
    }

    /** The same for several, which the cluster then makes side by side. */
    public List<Topic> create(List<NewTopic> topics) {
        topics.forEach(topic -> requestCreation(topic, false));
        return topics.stream()
                .map(topic -> awaitTopic(topic.name(), found -> true))
                .toList();
    }

    /** Turns a topic's retention and compaction off, and returns it once the brokers know of that. */
    public Topic keepAll(String name) {
        List<AlterConfigOp> changes = Topic.KEEPS_ALL.entrySet().stream()
                .map(setting -> new AlterConfigOp(
                        new ConfigEntry(setting.getKey(), setting.getValue()), AlterConfigOp.OpType.SET))
                .toList();
        await(cluster.admin()
                .incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.TOPIC, name), changes))
                .all());
        return awaitTopic(name, Topic::keepsAll);
    }

    /** Gives a topic so many partitions, unless someone else just has, and returns it once the brokers know of them. */
    public Topic grow(String name, int partitions) {
        try {
            if (cluster.require(name).partitions() < partitions) {
                await(cluster.admin()
                        .createPartitions(Map.of(name, NewPartitions.increaseTo(partitions)))
                        .all());
            }
        } catch (InvalidPartitionsException hasThemAlready) {
            // Another instance was quicker, which is as good.
        } catch (AuthorizationException e) {
            throw ClusterClient.denied("Alter", "topic " + name + ", which needs " + partitions + " partitions");
        }
        return awaitTopic(name, found -> found.partitions() >= partitions);
    }

    private Topic awaitTopic(String name, Predicate<Topic> isAsAsked) {
        Instant deadline = Instant.now().plus(ClusterClient.TIMEOUT);
        while (Instant.now().isBefore(deadline)) {
            Optional<Topic> topic = cluster.describe(name).filter(isAsAsked);
            if (topic.isPresent()) {
                return topic.get();
            }
            Utils.sleep(50);
        }
        throw new TimeoutException("The change to the topic " + name + " did not reach the brokers.");
    }

    /** Throws what {@link #create} would, and creates nothing. */
    public void rehearseCreation(NewTopic topic) {
        requestCreation(topic, true);
    }

    private void requestCreation(NewTopic topic, boolean validateOnly) {
        try {
            await(cluster.admin()
                    .createTopics(List.of(topic), new CreateTopicsOptions().validateOnly(validateOnly))
                    .all());
        } catch (TopicExistsException e) {
            // Another instance was quicker, which is as good.
        } catch (AuthorizationException e) {
            throw ClusterClient.denied("Create", "topic " + topic.name() + ", which does not exist yet");
        }
    }
}
