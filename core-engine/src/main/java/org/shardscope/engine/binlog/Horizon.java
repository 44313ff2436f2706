package org.shardscope.engine.binlog;

import org.jspecify.annotations.Nullable;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerConnection;

/** The end of what readers of a server see at one moment. Its log runs further while commits wait for a replica. */
public sealed interface Horizon {
    static Horizon of(ServerConnection server) {
        if (server.kind() == ServerKind.MYSQL) {
            Row row =
                    server.query("SELECT @@global.gtid_owned, @@gtid_executed").getFirst();
            return new Executed(GtidSet.parse(String.valueOf(row.text(1))), row.length(0) == 0);
        }
        return new Offset(LogPlace.visible(server));
    }

    /** Whether the commit, which was read from the same server, lies before the horizon. */
    boolean covers(Commit commit);

    /** Whether nothing more lies before the horizon, for a follower that stands here. */
    boolean isReachedAt(Checkpoint checkpoint, @Nullable Commit last);

    /** Whether it is sure that readers see nothing beyond it. */
    boolean isSharp();

    /** MySQL shows a commit a moment before it counts it as executed, so {@code isSharp} needs none under way. */
    record Executed(GtidSet gtids, boolean isSharp) implements Horizon {
        @Override
        public boolean covers(Commit commit) {
            return gtids.includes(commit.checkpoint().delivered());
        }

        @Override
        public boolean isReachedAt(Checkpoint checkpoint, @Nullable Commit last) {
            return checkpoint.delivered().includes(gtids);
        }
    }

    /** MariaDB gives GTIDs for a place in its log only by reading the file. */
    record Offset(LogPlace end) implements Horizon {
        @Override
        public boolean covers(Commit commit) {
            return commit.end().compareTo(end) <= 0;
        }

        @Override
        public boolean isReachedAt(Checkpoint checkpoint, @Nullable Commit last) {
            return last != null && last.end().compareTo(end) >= 0;
        }

        @Override
        public boolean isSharp() {
            return true;
        }
    }
}
