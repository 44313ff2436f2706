package org.shardscope.engine.exec.read;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.exec.shard.SideConnection;
import org.shardscope.engine.plan.operator.GatherInput;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** Runs {@link PlanOperator.Gather}. */
final class GatherCursor implements Cursor {

    private final SideConnection server;
    private final RowStream result;

    /** Whether the result's types are true, which they are not for a column that passed through as bytes. */
    private final boolean typed;

    private GatherCursor(SideConnection server, RowStream result, PlanOperator.Gather gather) {
        this.typed = gather.inputs().stream()
                .flatMap(input -> input.fields().stream())
                .noneMatch(field -> field.form() == GatherInput.Form.RAW);
        this.server = server;
        this.result = result;
    }

    static GatherCursor open(PlanOperator.Gather gather, Execution execution) {
        SideConnection server = execution.session().scratch(gather.keyspace().name());
        try {
            TemporaryTables tables = new TemporaryTables(server, execution);
            tables.fill(gather.inputs());
            return new GatherCursor(server, tables.query(gather.query()), gather);
        } catch (RuntimeException failure) {
            server.close();
            throw failure;
        }
    }

    @Override
    public List<ColumnDefinition> columns() {
        return typed ? result.columns() : List.of();
    }

    @Override
    public @Nullable Row next() {
        return result.next();
    }

    @Override
    public void close() {
        try (server) {
            result.close();
        }
    }
}
