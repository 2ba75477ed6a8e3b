package io.github.oidmint.cli.read;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The ways to read one JSON value as a union: first as it stands, then as Avro's own <code>{"branch":value}</code>. */
final class UnionChoice {
    private final Schema union;
    private final List<Candidate> candidates = new ArrayList<>(2);
    private @Nullable Misfit closest;

    record Candidate(int index, Schema branch, JsonNode value, boolean wrapped) {}

    UnionChoice(JsonNode value, Schema union) {
        this.union = union;
        List<Schema> branches = union.getTypes();
        for (int i = 0; i < branches.size(); i++) {
            Schema branch = branches.get(i);
            if ((branch.getType() == Schema.Type.NULL) == value.isNull()) {
                candidates.add(new Candidate(i, branch, value, false));
            }
            if (value.size() == 1) {
                JsonNode inner = value.get(value.has(branch.getFullName()) ? branch.getFullName() : branch.getName());
                if (inner != null) {
                    candidates.add(new Candidate(i, branch, inner, true));
                }
            }
        }
        candidates.sort(Comparator.comparingInt(UnionChoice::rank));
    }

    /** Lower goes first: the branches that keep a value as it was written. */
    private static int rank(Candidate candidate) {
        if (candidate.wrapped()) {
            return 5;
        }
        return switch (candidate.branch().getType()) {
            case STRING, ENUM -> 0;
            case INT, LONG -> candidate.value().isIntegralNumber() ? 0 : 4;
            case DOUBLE -> 2;
            case FLOAT -> 3;
            default -> 1;
        };
    }

    List<Candidate> candidates() {
        return candidates;
    }

    /** Keeps the failure of the branch that the writer most likely meant. */
    void failed(Candidate candidate, Misfit misfit) {
        if (candidates.size() == 1 || candidate.wrapped() || misfit.depth() > (closest == null ? 0 : closest.depth())) {
            closest = misfit;
        }
    }

    /** What to say once all candidates have failed. */
    Misfit failure() {
        String names = union.getTypes().stream().map(Schema::getName).collect(joining(", "));
        return closest != null
                ? closest
                : new Misfit("fits none of its types (" + names + "). Correct it, or the schema");
    }
}
