package org.shardscope.engine.tablet.replication;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.shardscope.client.gtid.GtidSet;

/** The readers of a shard's binary logs, other than its replicas, and how much of the logs they still need. */
public final class BinlogFollowers {
    private final Map<String, GtidSet> needs = new ConcurrentHashMap<>();
    private final Runnable store;

    /** Only names are stored, so after a restart each keeps everything until it says how far it has come. */
    public BinlogFollowers(Set<String> names, Runnable store) {
        names.forEach(name -> needs.put(name, GtidSet.NONE));
        this.store = store;
    }

    /**
     * Keeps all that comes after {@code position} on every server of the shard, across restarts, until it is released.
     * Only the first call for a name writes to the disk. A tablet that is rebuilt gets its primary's logs.
     *
     * @param position GTIDs in the server's own text, or empty for all that the logs have now
     */
    public void keep(String name, String position) {
        if (needs.put(name, GtidSet.parse(position)) == null) {
            store.run();
        }
    }

    public void release(String name) {
        if (needs.remove(name) != null) {
            store.run();
        }
    }

    public Set<String> names() {
        return Set.copyOf(needs.keySet());
    }

    boolean haveReached(GtidSet position) {
        return needs.values().stream().allMatch(reached -> reached.includes(position));
    }
}
