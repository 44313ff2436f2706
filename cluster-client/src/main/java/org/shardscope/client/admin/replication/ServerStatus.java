package org.shardscope.client.admin.replication;

import java.time.Duration;
import java.util.Optional;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.client.gtid.GtidSet.Transactions;
import replicationdata.Replicationdata.FullStatus;
import replicationdata.Replicationdata.Status;

/** What a tablet says of its database server. */
public final class ServerStatus {
    private static final int THREAD_STOPPED = 1;
    private static final int THREAD_CONNECTING = 2;
    private static final int THREAD_RUNNING = 3;

    public enum Replication {
        /** The server has no source, as a primary should not. */
        NONE,
        RUNNING,
        CONNECTING,
        STOPPED,
        /** Stopped by an error. */
        FAILED,
        UNKNOWN
    }

    private final FullStatus status;
    private final Optional<GtidSet> position;

    public ServerStatus(FullStatus status) {
        this.status = status;
        position = GtidSet.decode(status.getPrimaryStatus().getPosition())
                .filter(logged -> !logged.toString().isEmpty() || !status.hasReplicationStatus())
                .or(() -> GtidSet.decode(status.getReplicationStatus().getPosition()));
    }

    public String version() {
        return status.getVersion();
    }

    public boolean readOnly() {
        return status.getReadOnly();
    }

    public boolean diskStalled() {
        return status.getDiskStalled();
    }

    /** Whether commits are waiting for a replica's acknowledgement that does not come. */
    public boolean commitsBlocked() {
        return status.getSemiSyncBlocked();
    }

    /** Whether a commit waits until a replica has it. */
    public boolean semiSyncSource() {
        return status.getSemiSyncPrimaryEnabled();
    }

    public boolean semiSyncReplica() {
        return status.getSemiSyncReplicaEnabled();
    }

    /** What the server has applied. */
    public Optional<GtidSet> position() {
        return position;
    }

    /** What it will have once it has applied its relay log, as it does before a promotion. */
    public Optional<GtidSet> received() {
        return GtidSet.decode(status.getReplicationStatus().getRelayLogPosition())
                .filter(relayed -> position.flatMap(relayed::beyond)
                        .filter(pending -> !pending.isEmpty())
                        .isPresent())
                .or(() -> position);
    }

    public Replication replication() {
        if (!status.hasReplicationStatus()) {
            return Replication.NONE;
        }
        int io = status.getReplicationStatus().getIoState();
        int sql = status.getReplicationStatus().getSqlState();
        if (io == THREAD_RUNNING && sql == THREAD_RUNNING) {
            return Replication.RUNNING;
        }
        if (io == THREAD_STOPPED || sql == THREAD_STOPPED) {
            return replicationError().isEmpty() ? Replication.STOPPED : Replication.FAILED;
        }
        return io == THREAD_CONNECTING ? Replication.CONNECTING : Replication.UNKNOWN;
    }

    public String replicationError() {
        Status replica = status.getReplicationStatus();
        return (replica.getLastSqlError() + " " + replica.getLastIoError()).strip();
    }

    /** In whole seconds. A server that is not receiving and applying cannot know its lag. */
    public Optional<Duration> lag() {
        Status replica = status.getReplicationStatus();
        return replication() == Replication.RUNNING && !replica.getReplicationLagUnknown()
                ? Optional.of(Duration.ofSeconds(Integer.toUnsignedLong(replica.getReplicationLagSeconds())))
                : Optional.empty();
    }

    /** {@code host:port} of the server that this one replicates from. */
    public Optional<String> source() {
        Status replica = status.getReplicationStatus();
        return replica.getSourceHost().isEmpty()
                ? Optional.empty()
                : Optional.of(replica.getSourceHost() + ":" + replica.getSourcePort());
    }

    /**
     * The transactions that this server has and its primary never had; empty if that cannot be told.
     *
     * @param primary read after this status, so that it holds all that this server could have got from it
     */
    Optional<Transactions> errantAgainst(ServerStatus primary) {
        if (primary.readOnly() || primary.replication() != Replication.NONE) {
            return Optional.empty(); // A reparent is under way, and the successor's writes are not errant.
        }
        if (position.isEmpty() || primary.position.isEmpty()) {
            return Optional.empty();
        }
        // With semi-sync, a replica applies the primary's own transactions before the primary counts them.
        GtidSet theirs = primary.position.get();
        GtidSet mine = position.get();
        return mine.withoutServer(primary.status.getServerUuid(), primary.serverId())
                .beyond(theirs)
                // On MariaDB a write of its own with a lower number may be errant, or date from its time as primary.
                .filter(extra -> !extra.isEmpty() || mine.equals(theirs) || !mine.endsWithWriteOf(serverId()));
    }

    private long serverId() {
        return Integer.toUnsignedLong(status.getServerId());
    }
}
