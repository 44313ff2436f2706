package org.shardscope.engine.exec.read;

import java.util.List;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.plan.read.ReadPlan;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.RowStream;

/** Reads a whole result before giving its first row, so that the shards' connections are free for other work. */
public final class Materializer {
    private Materializer() {}

    /** Rows that do not fit in memory wait in a temporary file. */
    public static RowStream execute(ReadPlan plan, ShardSession session) {
        try (RowStream result = ReadExecutor.execute(plan, session)) {
            RowStream rows = ReadExecutor.stream(whole(Cursor.over(result)), result.columns());
            try {
                session.requireCleanInput();
            } catch (SqlError e) {
                rows.close();
                throw e;
            }
            return rows;
        }
    }

    /** The same for rows that are already on their way. */
    public static RowStream whole(RowStream rows) {
        return ReadExecutor.stream(whole(Cursor.over(rows)), rows.columns());
    }

    /** Reads the input to its end, and closes it. */
    static Cursor whole(Cursor input) {
        try (input) {
            RowBuffer first = new RowBuffer(Execution.memory());
            boolean more = first.fill(input);
            Cursor held = Cursor.over(first.drain());
            return more ? ChainCursor.of(List.of(held, SpillFile.of(input))) : held;
        }
    }
}
