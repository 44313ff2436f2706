package org.shardscope.engine.tablet;

import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Rebuilds a replica that can no longer follow its primary.
 *
 * <p>Crashes bring that about. MariaDB does not write an XA transaction's state, binary log and replication position
 * in one step, so a replica may apply a step twice and stop, or hold a branch that its primary has forgotten.
 */
final class ReplicaMender {
    private static final System.Logger LOG = System.getLogger(ReplicaMender.class.getName());
    /** A rebuild pauses the primary, so a fault that keeps returning must not cause one after another. */
    private static final Duration REST = Duration.ofSeconds(2);

    /** Once proves nothing: a primary logs a branch an instant before it lists it. */
    private static final int SIGHTINGS = 2;

    record Member(Tablet tablet, ControlConnection connection) {}

    private final Replication replication;
    private final Member primary;
    private final Member replica;
    /** How often each branch was seen on the replica but not on the primary, which was last at {@link #suspectedAt}. */
    private Map<String, Integer> suspects = Map.of();

    private String suspectedAt = "";
    private long restUntil = System.nanoTime();

    ReplicaMender(Replication replication, Member primary, Member replica) {
        this.replication = replication;
        this.primary = primary;
        this.replica = replica;
    }

    void check() {
        if (System.nanoTime() - restUntil >= 0) {
            replica.connection()
                    .use(replication::fatalError)
                    .or(this::orphanedBranch)
                    .ifPresent(this::rebuild);
        }
    }

    private Optional<String> orphanedBranch() {
        if (!suspects.isEmpty() && !replica.connection().use(server -> replication.hasApplied(server, suspectedAt))) {
            // If an orphan's locks are what holds the replica up, it stops with an error in the end.
            return Optional.empty();
        }
        Set<String> prepared = replica.connection().use(Replication::preparedBranches);
        if (prepared.stream().anyMatch(branch -> suspects.getOrDefault(branch, 0) >= SIGHTINGS)) {
            return Optional.of("it holds a prepared transaction that the primary does not");
        }
        if (!prepared.isEmpty()) {
            prepared.removeAll(primary.connection().use(Replication::preparedBranches));
            suspectedAt = primary.connection().use(replication::position);
        }
        suspects = prepared.stream().collect(toMap(branch -> branch, branch -> suspects.getOrDefault(branch, 0) + 1));
        return Optional.empty();
    }

    private void rebuild(String reason) {
        LOG.log(Level.WARNING, "Rebuilding " + replica.tablet().spec().alias() + " from its primary: " + reason);
        ServerKeeper keeper = replica.tablet().keeper();
        try {
            replication.copy(primary.tablet().server(), keeper.folder());
            keeper.adoptDraft(replication.statementsForCopy());
        } catch (IOException e) {
            throw new ClusterException("Cannot copy the primary's files: " + e, e);
        } finally {
            suspects = Map.of();
            restUntil = System.nanoTime() + REST.toNanos();
        }
    }
}
