package org.shardscope.engine.exec.write;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.exec.shard.SideConnection;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;

/** Hands out the ids of sequence tables from blocks that it has reserved in them. A restart loses the rest of a block. */
final class Sequences {
    private static final class Block {
        long next;
        long end;
    }

    private final Map<Table, Block> blocks = new ConcurrentHashMap<>();

    /** Returns the first of {@code count} consecutive ids that nobody else gets. */
    long reserve(Table sequence, long count, ShardSession session) {
        Block block = blocks.computeIfAbsent(sequence, _ -> new Block());
        synchronized (block) {
            if (block.end - block.next < count) {
                Block longer = session.independently(
                        sequence.shards().getFirst(), server -> extend(block, count, sequence, server));
                block.next = longer.next;
                block.end = longer.end;
            }
            block.next += count;
            return block.next - count;
        }
    }

    /** Drops the block in memory, so that the next id comes from the table. */
    void forget(Table sequence) {
        blocks.remove(sequence);
    }

    private static Block extend(Block block, long count, Table sequence, SideConnection server) {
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
        stored = server.firstUnusedId(sequence.toString(), stored);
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
