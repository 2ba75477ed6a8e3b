package io.github.oidmint.streams.setup;

import static java.util.stream.Collectors.joining;

import io.github.oidmint.SetupException;
import io.github.oidmint.format.key.KeyFormat;
import io.github.oidmint.kafka.FlatJson;
import io.github.oidmint.kafka.Topic;
import io.github.oidmint.streams.ids.IdKind;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * What an application is, as an entry of its {@link RouteLog} says. Every later release must still read this format.
 *
 * @param generation one more than that of the entry that it replaces; the first is 1
 * @param inputPartitions the input's count at the last start; 0 before the first
 * @param outputId the output's topic id at the last start; empty before the first
 * @param ids an {@link IdKind}'s spelling
 * @param keyFormat a {@code KeyFormat}'s label; empty if keys name no documents, or until the first key has decided
 * @param keyShape a {@code KeyShape}; empty until a key has fixed it, and while keys of several shapes are accepted
 * @param namespace of hash ids; else empty
 * @param idForm as {@link RouteConfig#idForm} gives it
 * @param mapId the key map's topic id, so that a topic which was made again does not pass for it; else empty
 * @param oldEnds for each partition of a map from 0.2.0, the offset from which its keys are values; else empty
 * @param hasRun whether its group has had committed offsets, so that a start which finds none knows that they were lost
 * @param unreserved the input's records that 0.2.0 gave classic ids
 */
public record RouteRecord(
        long generation,
        String input,
        int inputPartitions,
        String output,
        String outputId,
        String ids,
        String keyFormat,
        String keyShape,
        String namespace,
        String idForm,
        MapState map,
        String mapId,
        List<Long> oldEnds,
        boolean hasRun,
        Unreserved unreserved) {
    private static final int VERSION = 1;

    /** Whether a route may run on the key map. */
    public enum MapState {
        /** The route has no key ids. */
        NONE,
        READY,
        IMPORTING,
        MIGRATING
    }

    /** What these options describe, to follow the present record if there is one. It has no key map yet. */
    public static RouteRecord of(RouteConfig route, Optional<RouteRecord> present) {
        KeyFormat given = route.keys().given();
        String keyFormat = given != null
                ? given.label()
                : present.map(RouteRecord::keyFormat).orElse("");
        String keyShape = present.filter(known -> (known.keyFormat.isEmpty() || known.keyFormat.equals(keyFormat))
                        && !route.keys().acceptsMixed())
                .map(RouteRecord::keyShape)
                .orElse("");
        return new RouteRecord(
                present.map(RouteRecord::generation).orElse(0L) + 1,
                route.inputTopic(),
                present.filter(known -> known.input.equals(route.inputTopic()))
                        .map(RouteRecord::inputPartitions)
                        .orElse(0),
                route.outputTopic(),
                present.filter(known -> known.output.equals(route.outputTopic()))
                        .map(RouteRecord::outputId)
                        .orElse(""),
                route.ids().toString(),
                route.ids().followsKeys() ? keyFormat : "",
                route.ids().followsKeys() ? keyShape : "",
                route.ids() == IdKind.HASH ? route.idNamespace() : "",
                route.idForm(),
                MapState.NONE,
                "",
                List.of(),
                present.map(RouteRecord::hasRun).orElse(false),
                present.map(RouteRecord::unreserved).orElse(Unreserved.NONE));
    }

    /** The same in the next generation, to be changed further. */
    public RouteRecord next() {
        return with(copy -> copy.generation++);
    }

    /** The next key fixes the shape anew. */
    public RouteRecord withKeyFormat(String label) {
        return with(copy -> copy.keyFormat = label).withKeyShape("");
    }

    public RouteRecord withKeyShape(String shape) {
        return with(copy -> copy.keyShape = shape);
    }

    /** For a writer that makes no documents, and so has no say in their form. */
    public RouteRecord withIdFormOf(Optional<RouteRecord> present) {
        String kept = present.filter(known -> known.output.equals(output))
                .map(RouteRecord::idForm)
                .orElse("");
        return with(copy -> copy.idForm = kept);
    }

    public RouteRecord withMap(MapState state, Uuid topicId, List<Long> ends) {
        return with(copy -> {
            copy.map = state;
            copy.mapId = topicId.toString();
            copy.oldEnds = List.copyOf(ends);
        });
    }

    RouteRecord withTopics(Topic inputTopic, Topic outputTopic) {
        return with(copy -> {
            copy.inputPartitions = inputTopic.partitions();
            copy.outputId = outputTopic.id().toString();
        });
    }

    RouteRecord started() {
        return with(copy -> copy.hasRun = true);
    }

    RouteRecord upgraded(Unreserved records) {
        return with(copy -> copy.unreserved = records);
    }

    private RouteRecord with(Consumer<Copy> change) {
        Copy copy = new Copy();
        change.accept(copy);
        return copy.toRecord();
    }

    /** The fields that change from one entry to the next. */
    private final class Copy {
        long generation = generation();
        int inputPartitions = inputPartitions();
        String outputId = outputId();
        String keyFormat = keyFormat();
        String keyShape = keyShape();
        String idForm = idForm();
        MapState map = map();
        String mapId = mapId();
        List<Long> oldEnds = oldEnds();
        boolean hasRun = hasRun();
        Unreserved unreserved = unreserved();

        RouteRecord toRecord() {
            return new RouteRecord(
                    generation,
                    input,
                    inputPartitions,
                    output,
                    outputId,
                    ids,
                    keyFormat,
                    keyShape,
                    namespace,
                    idForm,
                    map,
                    mapId,
                    oldEnds,
                    hasRun,
                    unreserved);
        }
    }

    /** Whether this topic of the output's name is another one than the application has written to. */
    boolean hasLost(Topic outputTopic) {
        return !outputId.isEmpty() && !outputId.equals(outputTopic.id().toString());
    }

    public boolean has(IdKind kind) {
        return ids.equals(kind.toString());
    }

    byte[] toJson() {
        return new FlatJson()
                .with("version", VERSION)
                .with("generation", generation)
                .with("input", input)
                .with("inputPartitions", inputPartitions)
                .with("output", output)
                .with("outputId", outputId)
                .with("ids", ids)
                .with("keyFormat", keyFormat)
                .with("keyShape", keyShape)
                .with("namespace", namespace)
                .with("idForm", idForm)
                .with("map", map.name().toLowerCase(Locale.ROOT))
                .with("mapId", mapId)
                .with("oldEnds", text(oldEnds))
                .with("hasRun", hasRun ? "yes" : "no")
                .with("unreservedId", unreserved.topicId())
                .with("unreservedEnds", text(unreserved.ends()))
                .toBytes();
    }

    /** Empty for what is no entry. Throws for a later release's entry, which may forbid what this one would do. */
    static Optional<RouteRecord> fromJson(byte @Nullable [] value) {
        FlatJson json = FlatJson.read(value);
        try {
            long generation = json.number("generation");
            if (json.number("version") > VERSION) {
                throw new SetupException(
                        "A later release of oidmint has written this application's route record. Use that release.");
            }
            return Optional.of(new RouteRecord(
                    generation,
                    json.text("input"),
                    json.text("inputPartitions").isEmpty() ? 0 : (int) json.number("inputPartitions"),
                    json.text("output"),
                    json.text("outputId"),
                    json.text("ids"),
                    json.text("keyFormat"),
                    json.text("keyShape"),
                    json.text("namespace"),
                    json.text("idForm"),
                    MapState.valueOf(json.text("map").toUpperCase(Locale.ROOT)),
                    json.text("mapId"),
                    offsets(json.text("oldEnds")),
                    json.text("hasRun").equals("yes"),
                    new Unreserved(json.text("unreservedId"), offsets(json.text("unreservedEnds")))));
        } catch (IllegalArgumentException notAnEntry) {
            return Optional.empty();
        }
    }

    private static String text(List<Long> offsets) {
        return offsets.stream().map(String::valueOf).collect(joining(","));
    }

    private static List<Long> offsets(String text) {
        return Stream.of(text.split(",", -1))
                .filter(offset -> !offset.isEmpty())
                .map(Long::valueOf)
                .toList();
    }
}
