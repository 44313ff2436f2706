package org.shardscope.engine.gateway.shard;

import org.jspecify.annotations.Nullable;
import org.shardscope.engine.exec.shard.SideConnection;
import org.shardscope.engine.wire.Reply;

/** A connection outside the client's transaction. Its queries are the engine's own, so no tablet counts them. */
final class SideBranch implements SideConnection {
    private final ShardLink link;
    private final Branch branch;
    private final @Nullable Diagnostics diagnostics;
    private boolean closed;

    /** With {@code diagnostics} it is a scratch connection: its reads warn the client, and closing wipes it. */
    SideBranch(ShardLink link, Branch branch, @Nullable Diagnostics diagnostics) {
        this.link = link;
        this.branch = branch;
        this.diagnostics = diagnostics;
    }

    @Override
    public Reply execute(String sql) {
        if (closed) {
            throw new IllegalStateException("the connection was closed");
        }
        link.checkInterrupt();
        branch.send(sql, null);
        boolean answersClient = diagnostics != null
                && !sql.regionMatches(true, 0, "insert", 0, 6)
                && !sql.regionMatches(true, 0, "create", 0, 6);
        return branch.receive(answersClient ? diagnostics : null);
    }

    @Override
    public void post(String sql) {
        branch.post(sql);
    }

    @Override
    public long firstUnusedId(String sequence, long stored) {
        return link.coordinator.sequenceMarks.firstUnused(sequence, branch.tablet.history(), stored);
    }

    @Override
    public void noteIdsUsed(String sequence, long end) {
        link.coordinator.sequenceMarks.note(sequence, end);
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        branch.closeRows();
        branch.settle();
        if (diagnostics != null) {
            branch.connection.resetUnawaited();
        }
        link.loans.giveBack(branch);
    }
}
