package io.github.oidmint.claim;

import io.github.oidmint.id.Node;
import java.util.HashSet;
import java.util.Set;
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

    Claimer(ClaimLog log, Claim wanted, RandomGenerator random) {
        this.log = log;
        this.wanted = wanted;
        this.random = random;
    }

    Node claim() {
        log.readUntil(log.end(), this::take);
        while (won == null) {
            long offset = log.append(wanted.withNode(freeNode()));
            log.readUntil(offset + 1, this::take);
        }
        return won;
    }

    private void take(Claim claim) {
        if (taken.add(claim.node()) && claim.token().equals(wanted.token())) {
            won = claim.node();
        }
    }

    /** The real process number if it is free. Else a random one, so that racing twins rarely meet again. */
    private Node freeNode() {
        for (int machine = wanted.node().machine(); ; machine = (machine + 1) & Node.MAX_MACHINE) {
            Node withRealPid = new Node(machine, wanted.node().process());
            if (!taken.contains(withRealPid)) {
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
                .filter(process -> !taken.contains(new Node(machine, process)))
                .toArray();
    }
}
