package org.shardscope.engine.exec.read;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.wire.Row;

/**
 * Picks the first of each set of equal rows. While their keys fit in memory it decides at once; after that it puts
 * new rows aside, and gives the unique ones among them at the end.
 */
final class UniqueRows implements AutoCloseable {
    private static final int ENTRY_OVERHEAD = 96;

    private final RowOrder order;
    private final Set<String> seen = new HashSet<>();
    private final Sorter deferred;
    private long room;
    private @Nullable Row lastDeferred;

    UniqueRows(RowOrder order, long memory) {
        this.order = order;
        this.room = memory / 2;
        this.deferred = new Sorter(order, memory / 2, Long.MAX_VALUE);
    }

    /** Says whether the row is already known to be the first of its kind. */
    boolean offer(Row row) {
        String key = order.equalityKey(row);
        if (room > 0) {
            boolean first = seen.add(key);
            room -= first ? ENTRY_OVERHEAD + key.length() : 0;
            return first;
        }
        if (!seen.contains(key)) {
            deferred.add(row);
        }
        return false;
    }

    /** After the last offer: the next unique row among those put aside. */
    @Nullable
    Row nextDeferred() {
        for (Row row = deferred.next(); row != null; row = deferred.next()) {
            if (lastDeferred == null || order.compare(lastDeferred, row) != 0) {
                lastDeferred = row;
                return row;
            }
        }
        return null;
    }

    @Override
    public void close() {
        deferred.close();
    }
}
