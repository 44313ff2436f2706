package org.shardscope.engine.exec.write;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.exec.shard.SideConnection;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;

/**
 * Hands out the ids of sequence tables from blocks that it has reserved in them. A restart loses the rest of a block.
 *
 * <p>No id is one that a table of the sequence has. An INSERT tells of the ids that it names. The tables themselves are
 * asked only when ids may have come unseen: after a start, a change of the catalog, or an {@link UnseenIds} write.
 */
final class Sequences {
    private static final class Block {
        /** All ids below it may be in a table. It is raised without the block's lock. */
        final AtomicLong floor = new AtomicLong();

        long next;
        long end;

        @Nullable
        Catalog askedUnder;

        long askedAfterWrites;
    }

    private final Map<Table, Block> blocks = new ConcurrentHashMap<>();
    private final AtomicInteger unseenWritesRunning = new AtomicInteger();
    private final AtomicLong unseenWritesEnded = new AtomicLong();

    /** Returns the first of {@code count} consecutive ids that nobody else gets. */
    long reserve(Table sequence, long count, Catalog catalog, ShardSession session) {
        Block block = block(sequence);
        synchronized (block) {
            boolean running = unseenWritesRunning.get() > 0;
            long ended = unseenWritesEnded.get();
            if (running || ended != block.askedAfterWrites || !catalog.equals(block.askedUnder)) {
                catalog.tablesNumberedBy(sequence).forEach(table -> passHighestId(table, block, session));
                block.askedUnder = catalog;
                block.askedAfterWrites = ended;
            }
            long floor = block.floor.get();
            block.next = Math.clamp(floor, block.next, block.end);
            if (block.end - block.next < count) {
                Block longer = session.independently(
                        sequence.shards().getFirst(), server -> extend(block, floor, count, sequence, server));
                block.next = longer.next;
                block.end = longer.end;
            }
            block.next += count;
            return block.next - count;
        }
    }

    /** Makes all later ids higher than this one. It asks no server. */
    void pass(Table sequence, String id) {
        pass(block(sequence), id);
    }

    private static void pass(Block block, String id) {
        if (!id.isEmpty() && CharMatcher.inRange('0', '9').matchesAllOf(id)) {
            long next = new BigInteger(id)
                    .add(BigInteger.ONE)
                    .min(BigInteger.valueOf(Long.MAX_VALUE))
                    .longValue();
            block.floor.accumulateAndGet(next, Math::max);
        }
    }

    UnseenIds expectUnseenIds() {
        unseenWritesRunning.incrementAndGet();
        return () -> {
            unseenWritesEnded.incrementAndGet();
            unseenWritesRunning.decrementAndGet();
        };
    }

    private Block block(Table sequence) {
        return blocks.computeIfAbsent(sequence, _ -> new Block());
    }

    /** Rows that are not committed yet count too. */
    private static void passHighestId(Table table, Block block, ShardSession session) {
        String sql = "select cast(max(%s) as decimal(30)) from %s"
                .formatted(
                        Printer.identifier(requireNonNull(table.autoIncrement()).column()),
                        Printer.identifier(table.name()));
        for (ShardId shard : table.shards()) {
            try {
                pass(block, session.independently(shard, server -> {
                    server.execute("rollback");
                    server.execute("set transaction isolation level read uncommitted");
                    return requireNonNullElse(
                            ShardCalls.rows(server.execute(sql))
                                    .toList()
                                    .getFirst()
                                    .text(0),
                            "");
                }));
            } catch (SqlError e) {
                if (!e.is(ErrorCode.NO_SUCH_TABLE, ErrorCode.UNKNOWN_COLUMN)) {
                    throw e;
                }
            }
        }
    }

    /** Drops the block in memory, so that the next id comes from the table. */
    void forget(Table sequence) {
        blocks.remove(sequence);
    }

    private static Block extend(Block block, long floor, long count, Table sequence, SideConnection server) {
        String table = Printer.identifier(sequence.name());
        List<Row> rows = ShardCalls.rows(
                        server.execute("select next_id, cache from " + table + " where id = 0 for update"))
                .toList();
        long stored = rows.isEmpty() ? 0 : positive(rows.getFirst().text(0));
        long cache = rows.isEmpty() ? 0 : positive(rows.getFirst().text(1));
        if (stored == 0 || cache == 0) {
            throw SqlError.general(
                    "The sequence %s needs one row with a positive next_id and cache: INSERT INTO %s (id, next_id, cache) VALUES (0, 1, 1000)"
                            .formatted(sequence, table));
        }
        stored = Math.max(floor, server.firstUnusedId(sequence.toString(), stored));
        Block longer = new Block();
        longer.next = stored == block.end ? block.next : stored;
        try {
            long missing = count - (stored - longer.next);
            longer.end = Math.addExact(stored, Math.multiplyExact(Math.ceilDiv(missing, cache), cache));
        } catch (ArithmeticException e) {
            throw new SqlError(ErrorCode.OUT_OF_IDS, "The sequence %s has run out of ids".formatted(sequence));
        }
        server.noteIdsUsed(sequence.toString(), longer.end);
        server.execute("update " + table + " set next_id = " + longer.end + " where id = 0");
        return longer;
    }

    /** Zero if the cell is no positive BIGINT. */
    private static long positive(@Nullable String cell) {
        return cell != null && cell.matches("[0-9]+") && new BigInteger(cell).bitLength() < Long.SIZE
                ? Long.parseLong(cell)
                : 0;
    }
}
