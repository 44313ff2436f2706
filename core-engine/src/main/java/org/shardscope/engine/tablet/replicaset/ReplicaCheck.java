package org.shardscope.engine.tablet.replicaset;

import static java.util.stream.Collectors.toMap;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.replication.Replication;
import org.shardscope.engine.tablet.server.ServerControl;

/**
 * Finds out whether a replica can no longer follow its primary.
 *
 * <p>Crashes bring that about. MariaDB does not write an XA transaction's state, binary log and replication position
 * in one step, so a replica may apply a step twice and stop, or hold a branch that its primary has forgotten.
 */
final class ReplicaCheck {
    /** Once proves nothing: a primary logs a branch an instant before it lists it. */
    private static final int SIGHTINGS = 2;

    private final Replication replication;
    private final ServerControl primary;
    private final ServerControl replica;
    /** How often each branch was seen on the replica but not on the primary, which was last at {@link #suspectedAt}. */
    private Map<String, Integer> suspects = Map.of();

    private String suspectedAt = "";

    ReplicaCheck(Replication replication, LocalTablet primary, LocalTablet replica) {
        this.replication = replication;
        this.primary = primary.control();
        this.replica = replica.control();
    }

    /** Why the replica must be rebuilt, if it must. */
    Optional<String> damage() {
        return replica.ask(replication::status).fatalError().or(this::orphanedBranch);
    }

    private Optional<String> orphanedBranch() {
        if (!suspects.isEmpty() && !replica.ask(server -> replication.hasApplied(server, suspectedAt))) {
            // If an orphan's locks are what holds the replica up, it stops with an error in the end.
            return Optional.empty();
        }
        Set<String> prepared = replica.ask(Replication::preparedBranches);
        if (prepared.stream().anyMatch(branch -> suspects.getOrDefault(branch, 0) >= SIGHTINGS)) {
            return Optional.of("it holds a prepared transaction that the primary does not");
        }
        if (!prepared.isEmpty()) {
            prepared.removeAll(primary.ask(Replication::preparedBranches));
            suspectedAt = primary.ask(replication::position);
        }
        suspects = prepared.stream().collect(toMap(branch -> branch, branch -> suspects.getOrDefault(branch, 0) + 1));
        return Optional.empty();
    }
}
