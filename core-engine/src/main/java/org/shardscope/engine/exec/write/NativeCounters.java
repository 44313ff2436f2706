package org.shardscope.engine.exec.write;

import java.math.BigInteger;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.CreateTable;

/**
 * AUTO_INCREMENT for a table on several shards that has no sequence. Each shard's own counter is past the ids that the
 * shard has seen, so the table's counter is the highest of them. Memory covers only the ids still on their way.
 */
final class NativeCounters {

    /** A table's counter, which is held from before ids are taken until their rows are written. */
    static final class Counter {
        private int holders;
        private BigInteger next = BigInteger.ONE;

        /** Runs {@code work} with the next free id, and keeps the one that it returns as the next. */
        synchronized void advance(UnaryOperator<BigInteger> work) {
            next = work.apply(next);
        }

        private synchronized void hold() {
            holders++;
        }

        synchronized void release() {
            if (--holders == 0) {
                next = BigInteger.ONE;
            }
        }
    }

    private final Map<Table, Counter> counters = new ConcurrentHashMap<>();

    /** The caller must release the counter. */
    Counter hold(WrittenTable target, ShardSession session) {
        Table table = target.table();
        Counter counter = counters.computeIfAbsent(table, _ -> new Counter());
        counter.hold();
        try {
            for (ShardId shard : table.shards()) {
                CreateTable definition = session.independently(
                        shard,
                        server -> ShardCalls.definition(
                                server, table, target.catalog().server()));
                counter.advance(definition.counter()::max);
            }
            return counter;
        } catch (RuntimeException e) {
            counter.release();
            throw e;
        }
    }
}
