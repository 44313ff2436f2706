package org.shardscope.engine.exec.read;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.exec.ShardSession;
import org.shardscope.engine.plan.read.ReadPlan;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** Reads a whole result before giving its first row, so that the shards' connections are free for other work. */
public final class Materializer {
    private Materializer() {}

    /** Rows that do not fit in memory wait in a temporary file. */
    public static RowStream execute(ReadPlan plan, ShardSession session) {
        try (RowStream result = ReadExecutor.execute(plan, session)) {
            Cursor input = Cursor.over(result);
            RowBuffer first = new RowBuffer(Execution.memory());
            boolean more = first.fill(input);
            Iterator<Row> held = first.drain().iterator();
            Cursor rest = more ? SpillFile.of(input) : Cursor.over(List.<Row>of());
            List<ColumnDefinition> columns = result.columns();
            return new RowStream() {
                @Override
                public List<ColumnDefinition> columns() {
                    return columns;
                }

                @Override
                public @Nullable Row next() {
                    return held.hasNext() ? held.next() : rest.next();
                }

                @Override
                public void close() {
                    rest.close();
                }
            };
        }
    }
}
