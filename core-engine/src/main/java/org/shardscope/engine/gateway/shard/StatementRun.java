package org.shardscope.engine.gateway.shard;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Reply;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** Ties a statement's use of the shards to its reply: it ends with the OK, the last row, or the first failure. */
final class StatementRun implements RowStream {
    private final StatementShards shards;
    private final RowStream rows;
    private boolean ended;

    private StatementRun(StatementShards shards, RowStream rows) {
        this.shards = shards;
        this.rows = rows;
    }

    static Reply of(StatementShards shards, Function<StatementShards, Reply> work) {
        try {
            Reply reply = work.apply(shards);
            if (reply instanceof RowStream rows) {
                return new StatementRun(shards, rows);
            }
            shards.finish();
            return reply;
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            throw shards.fail(Failures.toSqlError(e));
        }
    }

    @Override
    public List<ColumnDefinition> columns() {
        return rows.columns();
    }

    @Override
    public @Nullable Row next() {
        if (ended) {
            return null;
        }
        try {
            shards.checkCancelled();
            Row row = rows.next();
            if (row == null) {
                ended = true;
                rows.close();
                shards.finish();
            }
            return row;
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            ended = true;
            throw giveUp(Failures.toSqlError(e));
        }
    }

    /** A write whose rows were not all read does not count as done. */
    @Override
    public void close() {
        if (!ended) {
            ended = true;
            var _ = giveUp(Failures.interrupted());
        }
    }

    private SqlError giveUp(SqlError cause) {
        SqlError error = shards.fail(cause);
        rows.close();
        return error;
    }
}
