package org.shardscope.client;

import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a cluster or server can do. Every difference between Vitess, Shardscope's engine and a plain server has a method
 * here, named for the ability.
 *
 * @param sharded whether it has keyspaces, shards and tablets
 * @param managesServers whether it starts, stops and deletes its database servers itself, as Shardscope's engine does
 * @param vtgateSessions whether SQL sessions follow vtgate's rules, such as its workloads and its row limit
 * @param vitessRelease Vitess's major version, once vtgate has told it
 */
public record Capabilities(boolean sharded, boolean managesServers, boolean vtgateSessions, OptionalInt vitessRelease) {
    public static final Capabilities VITESS = new Capabilities(true, false, true, OptionalInt.empty());
    public static final Capabilities ENGINE = new Capabilities(true, true, false, OptionalInt.empty());
    public static final Capabilities PLAIN_SERVER = new Capabilities(false, false, false, OptionalInt.empty());

    private static final Pattern VTGATE_BUILD = Pattern.compile("Version: v?(\\d{1,3})?.*Git revision.*");

    /** Corrected by the gateway's {@code @@version} and {@code @@version_comment}. An operator may set the first. */
    Capabilities reportedAs(String version, String comment) {
        Matcher build = VTGATE_BUILD.matcher(comment);
        boolean vtgate = build.matches();
        return new Capabilities(
                sharded,
                managesServers,
                vtgate || version.contains("Vitess"),
                vtgate && build.group(1) != null
                        ? OptionalInt.of(Integer.parseInt(build.group(1)))
                        : OptionalInt.empty());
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

    /** Whether restoring a primary takes its whole shard back in time. Vitess refuses to restore one. */
    public boolean restoresPrimary() {
        return managesServers;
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

    /** Whether a running migration's cut-over can be held back. */
    public boolean postponesCutOver() {
        return since(23);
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

    /** A release that is not known counts as new: it refuses what it lacks by itself. */
    private boolean since(int release) {
        return sharded && vitessRelease.orElse(release) >= release;
    }
}
