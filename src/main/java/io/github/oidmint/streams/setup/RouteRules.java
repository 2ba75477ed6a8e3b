package io.github.oidmint.streams.setup;

import io.github.oidmint.SetupException;
import io.github.oidmint.Warning;
import io.github.oidmint.kafka.ClusterClient;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.streams.ids.IdKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;

/** Start-up's rules for the route record: no start may give known documents other ids. */
record RouteRules(Draft draft) {
    String routeRecord() {
        String name = RouteLog.topic(draft.applicationId);
        Topic topic = draft.findOrCreate(name, "Read and Write");
        if (topic != null) {
            topic.require(AclOperation.READ, AclOperation.WRITE);
            topic.requireKeepsAll("route topic", "what the application is", draft.cluster.address());
        }
        draft.routeRecord = draft.cluster.routeRecord().get();
        RouteRecord known = draft.routeRecord.orElse(null);
        if (known != null) {
            requireSame(known, RouteRecord.of(draft.route, draft.routeRecord));
            if (!known.keyFormat().isEmpty()) {
                draft.route.keys().named(known.keyFormat());
            }
            if (hasLostOutput(known)) {
                draft.warn(Warning.OUTPUT_LOST, known.output());
            }
            return "%s has had %s ids, as now".formatted(draft.applicationId, known.ids());
        }
        if (!draft.route.hasKeyIds() && hasHadKeyIds()) {
            throw new SetupException(
                    "The application has the key map %s, so with other ids each update would become a new document. Add --ids key; or, to give key ids up, delete that topic."
                            .formatted(KeyMapTopic.name(draft.applicationId)));
        }
        if (draft.route.ids() == IdKind.HASH
                && !draft.mayBeStarting()
                && !draft.cluster.committed().get().isEmpty()
                && draft.cluster.hasHadRecords().test(draft.route.outputTopic())) {
            throw new SetupException(
                    "The application %s has written documents and has no route record, so it seems to be from 0.2.0, which had no hash ids. Known documents would get other ids. Give the kind of id that it had before, such as --ids classic. To switch to hash ids anyway, use a new --application-id. Hash ids do not depend on it."
                            .formatted(draft.applicationId));
        }
        draft.defaultId.ifPresent(this::requireNoPredecessor);
        if (draft.route.ids() == IdKind.HASH
                && draft.route.givenNamespace() == null
                && draft.cluster.hasHadRecords().test(draft.route.outputTopic())) {
            throw new SetupException(
                    "The application %s is new, but %s has had records, and hash ids depend on the input's name. If the input was renamed, give its old name as --id-namespace, so that known documents keep their ids. Otherwise add --id-namespace %s."
                            .formatted(draft.applicationId, draft.route.outputTopic(), draft.route.inputTopic()));
        }
        return "%s has no entry yet; run writes the first".formatted(name);
    }

    /** Someone else may have made it again, such as a broker that creates topics on demand. */
    private boolean hasLostOutput(RouteRecord known) {
        String output = draft.route.outputTopic();
        return known.hasRun()
                && known.output().equals(output)
                && draft.cluster.topic(output).map(known::hasLost).orElse(true);
    }

    /** Whether this is the first start of an application that a renamed output may have made, and whose ids are its own. */
    static boolean mayBeRenamed(
            RouteConfig route,
            Optional<DefaultId> defaultId,
            Supplier<Optional<RouteRecord>> routeRecord,
            Supplier<Map<TopicPartition, Long>> committed) {
        try {
            return defaultId.isPresent()
                    && route.ids().needsNode()
                    && routeRecord.get().isEmpty()
                    && committed.get().isEmpty();
        } catch (KafkaException noOffsets) {
            // The consumer group's rule refuses the start then, and knows the cure.
            return false;
        }
    }

    /** Only the user knows whether another application on the same input is this route under its old name. In a rolling update, that one still runs. */
    private void requireNoPredecessor(DefaultId defaultId) {
        // A map with entries is from 0.2.0, whose offsets may have expired.
        if (!mayBeRenamed(draft.route, draft.defaultId, draft.cluster.routeRecord(), draft.cluster.committed())
                || hasHadKeyIds()) {
            return;
        }
        List<String> others = draft.cluster.predecessors().get().stream()
                .filter(id -> !id.equals(draft.applicationId)
                        && !defaultId.ofSameFile().contains(id))
                .toList();
        if (!others.isEmpty()) {
            throw new SetupException(
                    ("The topic %s has been read by %s. The default application id holds the output's name, so this route would be a new application,"
                                    + " and give known documents other ids. If you have renamed the output, add --application-id %s to go on with the same ids."
                                    + " If this is a second pipeline, add --application-id %s.")
                            .formatted(
                                    draft.route.inputTopic(),
                                    String.join(" and ", others),
                                    others.size() == 1 ? others.get(0) : "with the right one of those",
                                    draft.applicationId));
        }
    }

    private void requireSame(RouteRecord known, RouteRecord wanted) {
        // With only one of the two changed, the route has moved, unless it still runs where it was.
        boolean hasOtherInput = !known.input().equals(wanted.input());
        boolean hasOtherOutput = !known.output().equals(wanted.output());
        if (hasOtherInput != hasOtherOutput && draft.cluster.groupHasMembers().get()) {
            throw new SetupException(
                    "The application %s is running from %s to %s, and two routes must not share a group. Give this one its own --application-id. To move the route, stop all its instances first."
                            .formatted(draft.applicationId, known.input(), known.output()));
        }
        if (hasOtherInput && hasOtherOutput) {
            throw new SetupException(
                    "The application id %s belongs to the route from %s to %s, and two routes must not share a group. Give this one its own --application-id."
                            .formatted(draft.applicationId, known.input(), known.output()));
        }
        if (!known.ids().equals(wanted.ids())) {
            throw changed(
                    "--ids",
                    known.ids(),
                    wanted.has(IdKind.KEY)
                            ? "To move to key ids and keep the ids, run 'oidmint keys import --from-output'."
                            : anew());
        }
        if (!known.keyFormat().isEmpty() && !known.keyFormat().equals(wanted.keyFormat())) {
            throw changed(
                    "--key-format",
                    known.keyFormat(),
                    known.has(IdKind.KEY)
                            ? "To change it, export the keys, and import them in their new form, as docs/keys.md says."
                            : anew());
        }
        if (!known.namespace().equals(wanted.namespace())) {
            throw changed("--id-namespace", known.namespace(), anew());
        }
        if (!hasOtherOutput && !known.idForm().isEmpty() && !wanted.idForm().isEmpty()) {
            requireSameForm(known, wanted.idForm());
        }
    }

    private void requireSameForm(RouteRecord known, String form) {
        if (known.idForm().equals(form)) {
            return;
        }
        if (draft.cluster.hasHadRecords().test(known.output()) || hasLostOutput(known)) {
            throw new SetupException(
                    "The application %s has written each id as %s, and would now write it as %s. A store would take each update for a new document. Give the earlier options again, or write to another output topic under this --application-id."
                            .formatted(draft.applicationId, known.idForm(), form));
        }
        // It has written only dead letters so far, as under a wrong --format.
        if (draft.cluster.groupHasMembers().get()) {
            throw new SetupException(
                    "The application %s is running, and would write each id as %s, where this instance would write it as %s. Stop its other instances first."
                            .formatted(draft.applicationId, known.idForm(), form));
        }
    }

    private SetupException changed(String option, String before, String wayToMove) {
        return new SetupException(
                "The application %s has run with %s %s, and known documents would get other ids without that. Give it again. %s"
                        .formatted(draft.applicationId, option, before, wayToMove));
    }

    private String anew() {
        return "To give them other ids anyway, use a new --application-id.";
    }

    /** An application from 0.2.0 has no route record, so its key map must tell. */
    private boolean hasHadKeyIds() {
        try {
            return draft.cluster.hasHadRecords().test(KeyMapTopic.name(draft.applicationId));
        } catch (SetupException e) {
            if (!ClusterClient.isDenial(e)) {
                throw e;
            }
            // Only an application with key ids is given permissions on that topic.
            return false;
        }
    }
}
