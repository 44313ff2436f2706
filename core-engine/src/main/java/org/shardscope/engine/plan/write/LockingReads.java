package org.shardscope.engine.plan.write;

import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;

/** Whatever a write reads, a server locks, and so sees its latest committed state rather than the snapshot. */
final class LockingReads extends Rewriter {
    static Query of(Query query) {
        return new LockingReads().query(query);
    }

    @Override
    public Query query(Query query) {
        Query rewritten = super.query(query);
        return rewritten instanceof Query.Select select
                        && select.lock() == null
                        && !select.from().isEmpty()
                ? select.withLock("lock in share mode")
                : rewritten;
    }
}
