package org.shardscope.engine.exec;

import com.fasterxml.jackson.databind.util.RawValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.columnar.ColumnStore;
import org.shardscope.engine.exec.read.ReadExecutor;
import org.shardscope.engine.exec.read.Trace;
import org.shardscope.engine.exec.shard.IdSteps;
import org.shardscope.engine.exec.shard.ShardQuery;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.exec.shard.SideConnection;
import org.shardscope.engine.plan.Plan;
import org.shardscope.engine.plan.context.Describer;
import org.shardscope.engine.plan.read.ReadPlan;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.ColumnType;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.Reply;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** Runs a statement for VEXPLAIN QUERIES, ALL or TRACE, noting what it sends to the shards. */
final class VexplainRunner implements ShardSession {
    private final PlanExecutor executor;
    private final ShardSession session;
    private final List<ShardQuery> sent = new ArrayList<>();
    private final List<Row> log = new ArrayList<>();
    private int round;

    VexplainRunner(PlanExecutor executor, ShardSession session) {
        this.executor = executor;
        this.session = session;
    }

    static RowStream oneCell(String column, String text) {
        return RowStream.of(List.of(ColumnDefinition.computed(column, ColumnType.TEXT)), List.of(Row.ofText(text)));
    }

    RowStream observe(Plan.Observed observed) {
        Trace trace = new Trace();
        ReadPlan read = observed.subject() instanceof Plan.Read(ReadPlan plan) ? plan : null;
        discard(read == null ? executor.execute(observed.subject(), this) : ReadExecutor.execute(read, this, trace));
        return switch (observed.kind()) {
            case TRACE ->
                oneCell(
                        "Trace",
                        (read != null
                                        ? trace.withCounts(read.catalog())
                                        : observed.describe()
                                                .with("NoOfCalls", 1)
                                                .with("ShardsQueried", sent.size()))
                                .toJson());
            case ALL ->
                oneCell(
                        "VExplain",
                        (read != null ? trace.withServerPlans(read.catalog(), this::serverPlan) : observed.describe())
                                .toJson());
            default ->
                RowStream.of(
                        List.of(
                                ColumnDefinition.computed("#", ColumnType.BIGINT),
                                ColumnDefinition.computed("keyspace", ColumnType.TEXT),
                                ColumnDefinition.computed("shard", ColumnType.TEXT),
                                ColumnDefinition.computed("query", ColumnType.TEXT)),
                        log);
        };
    }

    private static void discard(Reply reply) {
        if (reply instanceof RowStream rows) {
            try (rows) {
                Row row = rows.next();
                while (row != null) {
                    row = rows.next();
                }
            }
        }
    }

    private Object serverPlan(ShardQuery query) {
        ShardQuery explain = new ShardQuery(query.shard(), "explain format=json " + query.sql());
        return new RawValue(String.valueOf(
                session.read(List.of(explain)).getFirst().toList().getFirst().text(0)));
    }

    /** Queries that leave together share a number. */
    private void note(List<ShardQuery> queries) {
        for (ShardQuery query : queries) {
            log.add(Row.ofText(
                    Integer.toString(round),
                    query.shard().keyspace(),
                    query.shard().name(),
                    query.sql()));
        }
        sent.addAll(queries);
        round++;
    }

    @Override
    public List<RowStream> read(List<ShardQuery> queries) {
        note(queries);
        return session.read(queries);
    }

    @Override
    public List<Ok> write(List<ShardQuery> queries) {
        note(queries);
        return session.write(queries);
    }

    @Override
    public List<Reply> writeReturning(List<ShardQuery> queries) {
        note(queries);
        return session.writeReturning(queries);
    }

    @Override
    public void coordinate(Collection<ShardId> shards) {
        session.coordinate(shards);
    }

    @Override
    public <T> T atomically(Supplier<T> work) {
        return session.atomically(work);
    }

    @Override
    public <T> T independently(ShardId shard, Function<SideConnection, T> work) {
        return session.independently(shard, work);
    }

    @Override
    public SideConnection scratch(String keyspace) {
        return session.scratch(keyspace);
    }

    @Override
    public @Nullable RowStream peek(ShardQuery query) {
        note(List.of(query));
        return session.peek(query);
    }

    @Override
    public boolean checksForeignKeys() {
        return session.checksForeignKeys();
    }

    @Override
    public boolean hasKeysAboveInnoDb(String keyspace) {
        return session.hasKeysAboveInnoDb(keyspace);
    }

    @Override
    public <T> T withoutForeignKeys(Supplier<T> work) {
        return session.withoutForeignKeys(work);
    }

    @Override
    public void warn(SqlError ignored) {
        session.warn(ignored);
    }

    @Override
    public ColumnStore columns() {
        return session.columns();
    }

    @Override
    public Describer describer() {
        return session.describer();
    }

    @Override
    public boolean safeUpdates() {
        return session.safeUpdates();
    }

    @Override
    public IdSteps idSteps() {
        return session.idSteps();
    }

    @Override
    public void noteGeneratedId(long id) {
        session.noteGeneratedId(id);
    }

    @Override
    public void noteDivisionByZero() {
        session.noteDivisionByZero();
    }

    @Override
    public void requireCleanInput() {
        session.requireCleanInput();
    }

    @Override
    public void checkCancelled() {
        session.checkCancelled();
    }

    @Override
    public <T> T quietly(Supplier<T> work) {
        return session.quietly(work);
    }
}
