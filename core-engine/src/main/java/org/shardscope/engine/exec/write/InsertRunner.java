package org.shardscope.engine.exec.write;

import java.math.BigInteger;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.literal.ColumnValues;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.exec.read.Materializer;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.plan.read.ReadPlan;
import org.shardscope.engine.plan.write.InsertPlan;
import org.shardscope.engine.plan.write.Volatility;
import org.shardscope.engine.plan.write.WriteVerb;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Parameters;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement.Insert;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.Reply;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** Runs one INSERT or REPLACE: gets its rows, gives them ids, and words the reply. */
final class InsertRunner {
    private final InsertPlan plan;
    private final WriteScope scope;
    private final ShardSession session;
    private final AutoIds autoIds;
    private final ReplyTally tally = new ReplyTally(WriteVerb.INSERT);
    private final ReturnedRows returned = new ReturnedRows();
    private @Nullable Literal firstNewId;
    private @Nullable Expression lastGivenId;

    InsertRunner(InsertPlan plan, WriteScope scope, AutoIds autoIds) {
        this.plan = plan;
        this.scope = scope;
        this.session = scope.session();
        this.autoIds = autoIds;
    }

    Reply run() {
        Ok ok = write();
        Insert insert = plan.statement();
        return insert.returning().isEmpty()
                ? ok
                : returned.result(() -> session.describer()
                        .describe(
                                plan.target().table().keyspace().name(),
                                Printer.print(Query.Select.of(insert.returning(), List.of(insert.table())))));
    }

    private Ok write() {
        try (autoIds) {
            boolean reads = plan.input() != null || plan.subqueries() != null;
            return reads || mayDropNewIds() ? session.atomically(this::insertAll) : insertAll();
        }
    }

    private Ok insertAll() {
        Insert statement = withSubqueryValues();
        ReadPlan input = plan.input();
        if (input == null) {
            List<List<Expression>> rows = ((Query.Values) statement.source()).rows();
            insert(statement, rows);
            return reply(rows.size() > 1);
        }
        ShardCalls.coordinate(session, plan.target());
        try (RowStream source = Materializer.execute(input, session)) {
            CellLiterals cells = new CellLiterals(source.columns(), plan.target());
            if (cells.size() != statement.columns().size()) {
                throw InsertPlan.wrongWidth(1);
            }
            statement.columns().forEach(this::requireColumn);
            Batches.forEach(
                    source,
                    batch -> insert(
                            statement,
                            batch.stream()
                                    .map(row -> IntStream.range(0, cells.size())
                                            .<Expression>mapToObj(i -> cells.literal(row, i))
                                            .toList())
                                    .toList()));
        }
        return reply(true);
    }

    /** A server sees the column list only if the SELECT gives a row. */
    private void requireColumn(String name) {
        if (plan.target().table().columnsComplete() && plan.target().table().findColumn(name) == null) {
            throw new SqlError(ErrorCode.UNKNOWN_COLUMN, "Unknown column '%s' in 'field list'".formatted(name));
        }
    }

    private Insert withSubqueryValues() {
        ReadPlan subqueries = plan.subqueries();
        if (subqueries == null) {
            return plan.statement();
        }
        ShardCalls.coordinate(session, plan.target());
        try (RowStream result = Materializer.execute(subqueries, session)) {
            CellLiterals cells = new CellLiterals(result.columns(), plan.target());
            Row row = result.toList().getFirst();
            Map<String, Literal> values = new HashMap<>();
            for (int i = 0; i < cells.size(); i++) {
                values.put(Integer.toString(i), cells.literal(row, i));
            }
            return (Insert) Parameters.bindArguments(plan.statement(), values);
        }
    }

    private void insert(Insert statement, List<List<Expression>> rows) {
        try (IdsInFlight.Claim claim = scope.ids().claim(plan.target().table())) {
            AutoIds.Filled filled =
                    ReversedVindexes.fill(autoIds.fill(statement, rows), plan.target(), autoIds, session);
            claim.took(filled.generated());
            insert(filled);
        }
    }

    private void insert(AutoIds.Filled filled) {
        Insert form = filled.statement().withSource(filled.statement().columns(), Query.Values.of(List.of()));
        Column auto = plan.target().autoColumn();
        // IGNORE would cut an id that is too high down to one that a row may have.
        boolean newIds = auto != null
                && filled.generated().size() == filled.rows().size()
                && ColumnValues.of(auto).stored(filled.generated().getLast()) != null;
        Set<ShardId> written =
                new RowInserter(plan.target(), form, scope, newIds, returned).insert(filled.rows(), tally);
        if (auto != null) {
            lastGivenId = filled.rows().getLast().get(InsertPlan.positionOf(auto.name(), form));
            if (firstNewId == null && !filled.generated().isEmpty()) {
                firstNewId = mayDropNewIds()
                        ? firstStored(auto, filled.generated(), written)
                        : filled.generated().getFirst();
            }
        }
    }

    /** Whether a row may be left out although it was given an id. */
    private boolean mayDropNewIds() {
        return plan.target().autoColumn() != null
                && (plan.statement().modifiers().ignore()
                        || !plan.statement().onDuplicate().isEmpty());
    }

    private @Nullable Literal firstStored(Column auto, List<Literal> generated, Set<ShardId> shards) {
        WrittenTable target = plan.target();
        String sql = "select min(%s) from %s where %s for update"
                .formatted(
                        Printer.identifier(auto.name()),
                        Printer.identifier(target.table().name()),
                        KeyConditions.anyOf(
                                List.of(auto), generated.stream().map(List::of).toList()));
        return shards.stream()
                .flatMap(shard -> Stream.ofNullable(
                        ShardCalls.read(session, shard, sql).toList().getFirst().text(0)))
                .map(BigInteger::new)
                .min(Comparator.naturalOrder())
                .map(Literal::of)
                .orElse(null);
    }

    private Ok reply(boolean withCounts) {
        Ok sum = tally.reply();
        long id = sum.lastInsertId();
        if (firstNewId != null) {
            id = new BigInteger(firstNewId.value()).longValue();
            session.noteGeneratedId(id);
        } else if (id != 0
                && !mayDropNewIds()
                && lastGivenId instanceof Literal given
                && given.kind() == Literal.Kind.INTEGER
                && !Volatility.setsInsertId(plan.statement())) {
            id = new BigInteger(given.value()).longValue();
        }
        return new Ok(sum.affectedRows(), id, sum.warnings(), withCounts ? sum.info() : "");
    }
}
