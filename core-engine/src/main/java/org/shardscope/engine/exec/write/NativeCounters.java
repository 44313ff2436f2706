package org.shardscope.engine.exec.write;

import java.math.BigInteger;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.exec.ShardSession;

/**
 * AUTO_INCREMENT for a table on several shards that has no sequence. Each shard's own counter is past the ids that the
 * shard has seen, so the table's counter is the highest of them. Memory covers only the ids still on their way.
 */
final class NativeCounters {
    private static final Pattern COUNTER = Pattern.compile("(?m)^\\)[^'\\n]* AUTO_INCREMENT=(\\d+)");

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
    Counter hold(Table table, ShardSession session) {
        Counter counter = counters.computeIfAbsent(table, _ -> new Counter());
        counter.hold();
        try {
            for (ShardId shard : table.shards()) {
                Matcher found =
                        COUNTER.matcher(session.independently(shard, server -> Shards.definition(server, table)));
                if (found.find()) {
                    counter.advance(new BigInteger(found.group(1))::max);
                }
            }
            return counter;
        } catch (RuntimeException e) {
            counter.release();
            throw e;
        }
    }
}
