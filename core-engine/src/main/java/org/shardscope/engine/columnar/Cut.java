package org.shardscope.engine.columnar;

import java.util.Map;
import org.shardscope.engine.binlog.Horizon;

/**
 * A read index for the applier: what each primary had committed at a moment when no commit across shards was half
 * done. Learners stop only at cuts, so no snapshot of the store holds part of a transaction.
 */
record Cut(long number, Map<Feed, Horizon> horizons) {}
