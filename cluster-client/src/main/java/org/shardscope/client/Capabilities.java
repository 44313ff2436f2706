package org.shardscope.client;

import java.util.List;
import java.util.OptionalInt;

/**
 * What a cluster or server can do. Every difference between Vitess, Shardscope's engine and a plain server has a method
 * here, named for the ability.
 *
 * @param sharded whether it has keyspaces, shards and tablets
 * @param managesServers whether it starts, stops and deletes its database servers itself, as Shardscope's engine does
 * @param vitessRelease Vitess's major version, once vtgate has told it
 */
public record Capabilities(boolean sharded, boolean managesServers, OptionalInt vitessRelease) {
    public static final Capabilities VITESS = new Capabilities(true, false, OptionalInt.empty());
    public static final Capabilities ENGINE = new Capabilities(true, true, OptionalInt.empty());
    public static final Capabilities PLAIN_SERVER = new Capabilities(false, false, OptionalInt.empty());

    Capabilities withRelease(OptionalInt release) {
        return new Capabilities(sharded, managesServers, release);
    }

    /** Whether it answers SQL, and takes VSchemas, that Vitess refuses. */
    public boolean plansBeyondVitess() {
        return managesServers;
    }

    /** Whether a statement or VSchema has to keep within what Vitess can plan. */
    public boolean hasVitessLimits() {
        return sharded && !plansBeyondVitess();
    }

    /** The planners that differ, the default first. Vitess takes any other name, v3 too, to mean its default. */
    public List<String> planners() {
        return plansBeyondVitess() ? List.of("gen4", "v3", "left2right") : List.of("gen4", "left2right", "greedy");
    }

    /** Whether the backup of one shard brings backups of the others that serve, all of one moment. */
    public boolean backsUpKeyspaceAtOnce() {
        return managesServers;
    }

    /** Whether restoring a primary takes its whole keyspace back in time. Vitess refuses to restore one. */
    public boolean restoresPrimary() {
        return managesServers;
    }

    /** Whether reads can be switched back before writes were ever switched. */
    public boolean reversesReadsAlone() {
        return since(20);
    }

    /** Whether {@code LAST_INSERT_ID()} surely gives an id that a sequence made. Early builds of 22 and 23 miss it. */
    public boolean surelyReportsSequenceIds() {
        return !since(22) || since(24);
    }

    /** Whether a workflow can be told which cells and tablets to use, and what to do on DDL. */
    public boolean takesCopyOptions() {
        return !managesServers;
    }

    /** Whether routing rules also turn DDL to another keyspace. */
    public boolean routesDdl() {
        return !managesServers;
    }

    public boolean deniesTables() {
        return !managesServers;
    }

    /** Whether cancelling a reshard is known to empty its targets, rather than delete them. */
    public boolean surelyKeepsCancelledShards() {
        return vitessRelease.isPresent() && since(22);
    }

    public boolean switchesReshardReadsAlone() {
        return !managesServers;
    }

    /** Whether heartbeats come so often that the time between them does not show as lag. */
    public boolean hasFastHeartbeat() {
        return managesServers;
    }

    /** Whether an unused throttler stops its heartbeats, so that the first checks see a lag that is not there. */
    public boolean throttlerSleeps() {
        return sharded && !managesServers;
    }

    /** Whether the throttler has {@code history_list_length} even while it is off, and so lists no metrics. */
    public boolean alwaysHasHistoryLength() {
        return managesServers;
    }

    /** Whether vtgate tells of replication without checking the throttlers, which would start heartbeats. */
    public boolean showsReplicationPassively() {
        return since(21);
    }

    /** Whether the gateway can count what each operator of a plan did. */
    public boolean tracesPlans() {
        return since(21);
    }

    /** Whether a running migration's cut-over can be held back. */
    public boolean postponesCutOver() {
        return since(23);
    }

    /** Whether a migration can be for one shard of a keyspace. */
    public boolean migratesOneShard() {
        return sharded && !managesServers;
    }

    /** Whether a completed migration can be undone. */
    public boolean revertsMigrations() {
        return !managesServers;
    }

    /** Whether writes wait through a planned reparent. vtgate fails them unless it was started with buffering. */
    public boolean alwaysHoldsWrites() {
        return managesServers;
    }

    /** Whether concluding a transaction carries out a decision to commit. Vitess rolls it back. */
    public boolean concludesAsDecided() {
        return managesServers;
    }

    /** Whether the HTTP pages take the gateway's account. Nothing else may be sent its password. */
    boolean pagesTakeGatewayAccount() {
        return managesServers;
    }

    /** Whether a shard target can name one tablet. */
    public boolean targetsOneTablet() {
        return !managesServers && since(24);
    }

    /** Whether a schema change waits for transactions in the gateway, where no server sees it. */
    public boolean locksTablesInGateway() {
        return managesServers;
    }

    /** A release that is not known counts as new: it refuses what it lacks by itself. */
    private boolean since(int release) {
        return sharded && vitessRelease.orElse(release) >= release;
    }
}
