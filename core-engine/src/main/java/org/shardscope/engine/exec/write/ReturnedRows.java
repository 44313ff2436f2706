package org.shardscope.engine.exec.write;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.Reply;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** The result of an INSERT ... RETURNING. A batch may be tried several times, and only its last attempt counts. */
final class ReturnedRows {
    private final List<Row> rows = new ArrayList<>();
    private List<Row> attempt = List.of();
    private @Nullable List<ColumnDefinition> columns;

    /** Takes what a server replied to a whole batch. */
    Ok ofBatch(Reply reply) {
        if (reply instanceof Ok ok) {
            return ok;
        }
        attempt = read(reply);
        return new Ok(attempt.size(), 0, 0, "");
    }

    /** Has each shard run its part of a batch, which must give a row for each row, and puts those in the batch's order. */
    List<Ok> ofShards(
            List<List<Expression>> batch,
            Map<ShardId, List<List<Expression>>> placed,
            BiFunction<ShardId, List<List<Expression>>, Reply> send) {
        IdentityHashMap<List<Expression>, Iterator<Row>> sources = new IdentityHashMap<>();
        placed.forEach((shard, part) -> {
            Iterator<Row> result = read(send.apply(shard, part)).iterator();
            part.forEach(row -> sources.put(row, result));
        });
        attempt = batch.stream()
                .map(row -> requireNonNull(sources.get(row)).next())
                .toList();
        return List.of(new Ok(attempt.size(), 0, 0, ""));
    }

    void keepAttempt() {
        rows.addAll(attempt);
        attempt = List.of();
    }

    /** {@code described} is asked only if no server was given a row. */
    RowStream result(Supplier<List<ColumnDefinition>> described) {
        return RowStream.of(columns != null ? columns : described.get(), rows);
    }

    private List<Row> read(Reply reply) {
        RowStream result = ShardCalls.rows(reply);
        columns = result.columns();
        return result.toList();
    }
}
