package org.shardscope.app.health.data;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import org.shardscope.client.ClusterException;
import org.shardscope.engine.catalog.Table;

/**
 * What a scan has seen, until the primaries confirm it. Shards have no common snapshot, and a lock would hold writers
 * up. So a suspect must be the very same at each of ten looks in two seconds, which no write under way is.
 */
final class Suspects<S> {
    /** With this many confirmed, the scan of a table stops. */
    static final int MOST = 500;

    private static final int FURTHER_LOOKS = 9;

    interface Look<S> {
        List<S> stillWrong(List<S> suspects) throws ClusterException;
    }

    private final ShardReader reader;
    private final List<Table> tables;
    private final Look<S> look;
    private final List<S> pending = new ArrayList<>();
    private final List<S> confirmed = new ArrayList<>();

    Suspects(ShardReader reader, List<Table> tables, Look<S> look) {
        this.reader = reader;
        this.tables = tables;
        this.look = look;
    }

    /** Whether more are wanted. */
    boolean add(List<S> seen) throws ClusterException {
        for (List<S> some : Lists.partition(seen, MOST)) {
            if (confirmed.size() < MOST) {
                pending.addAll(look.stillWrong(some));
                if (confirmed.size() + pending.size() >= MOST) {
                    settle();
                }
            }
        }
        return confirmed.size() < MOST;
    }

    List<S> confirmed() throws ClusterException {
        settle();
        if (!confirmed.isEmpty()) {
            reader.requireUnmoved(tables);
        }
        return confirmed.stream().limit(MOST).toList();
    }

    private void settle() throws ClusterException {
        List<S> left = List.copyOf(pending);
        pending.clear();
        // Each pause is twice the last, so most suspects are cleared at once.
        for (int halvings = FURTHER_LOOKS; halvings > 0 && !left.isEmpty(); halvings--) {
            reader.rest(reader.patience().dividedBy(1L << halvings));
            left = look.stillWrong(left);
        }
        confirmed.addAll(left);
    }
}
