package io.github.oidmint.claim;

import io.github.oidmint.id.Node;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rule: the first claim of a node in the log owns it for good. All claimers read the same order, so they agree on
 * who was first; and one that loses a round has lost it to another that won, so the race ends.
 */
final class Claimer {
    private final ClaimLog log;
    private final Claim wanted;
    private final RandomGenerator random;
    private final Set<Node> taken = new HashSet<>();
    private @Nullable Node won;
    private boolean followsLoss;

    Claimer(ClaimLog log, Claim wanted, RandomGenerator random) {
        this.log = log;
        this.wanted = wanted;
        this.random = random;
    }

    /** The test is asked only if the log is empty, and says whether there should have been claims. */
    Node claim(BooleanSupplier wereClaimsLost) {
        log.readUntil(log.end(), this::take);
        followsLoss |= taken.isEmpty() && wereClaimsLost.getAsBoolean();
        while (won == null) {
            long offset = log.append(wanted.withNode(freeNode()));
            log.readUntil(offset + 1, this::take);
        }
        return won;
    }

    private void take(Claim claim) {
        // Only after a loss is the log's first claim not that of the real process number.
        // So later starts learn of the loss too.
        followsLoss |= taken.isEmpty() && claim.pid() > 0 && claim.node().process() != (claim.pid() & Node.MAX_PROCESS);
        if (taken.add(claim.node()) && claim.token().equals(wanted.token())) {
            won = claim.node();
        }
    }

    /** The real process number if it is known to be free. Else a random one, so that racing twins rarely meet again. */
    private Node freeNode() {
        for (int machine = wanted.node().machine(); ; machine = (machine + 1) & Node.MAX_MACHINE) {
            Node withRealPid = new Node(machine, wanted.node().process());
            if (!followsLoss && !taken.contains(withRealPid)) {
                return withRealPid;
            }
            int[] free = freeProcesses(machine);
            if (free.length > 0) {
                return new Node(machine, free[random.nextInt(free.length)]);
            }
        }
    }

    private int[] freeProcesses(int machine) {
        return IntStream.rangeClosed(0, Node.MAX_PROCESS)
                .filter(process -> process != wanted.node().process() && !taken.contains(new Node(machine, process)))
                .toArray();
    }
}
