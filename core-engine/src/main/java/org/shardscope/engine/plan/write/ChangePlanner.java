package org.shardscope.engine.plan.write;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.read.ReadPlanner;
import org.shardscope.engine.plan.route.Routing;
import org.shardscope.engine.plan.write.FromClause.Source;
import org.shardscope.engine.sql.Assignment;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Plans an UPDATE or DELETE: sent to the shards as it is where they need no help, and otherwise done by key. */
final class ChangePlanner {
    /** A table that the statement changes, with its own assignments. */
    record Target(Source source, WrittenTable table, List<Assignment> assignments, Set<Column> changed) {
        boolean needsEngine() {
            return assignments.isEmpty()
                    ? !table.table().ownedVindexes().isEmpty()
                            || !table.foreignKeys().shardsCanDelete()
                    : table.watches(changed) || !table.foreignKeys().shardsCanUpdate(changed);
        }
    }

    private final RowSelection rows;
    private final PlanContext context;
    private final TableNames names;
    private final FromClause from;

    ChangePlanner(RowSelection rows, PlanContext context) {
        this.rows = rows;
        this.context = context;
        this.names = new TableNames(rows.statement(), context);
        this.from = new FromClause(rows.select().from(), names);
    }

    WritePlan plan() {
        WritePlanner.checkSupported(rows.statement());
        List<Target> targets = targets();
        WrittenTable first = targets.getFirst().table();
        Keyspace keyspace = first.table().keyspace();
        Routing routing = null;
        boolean needsEngine = targets.stream().anyMatch(Target::needsEngine);
        if (targets.stream().anyMatch(target -> target.table().copied())) {
            if (!needsEngine
                    && names.count() == 1
                    && rows.select().limit() == null
                    && !Volatility.affects(rows.statement(), first.table())) {
                return onEachCopy(first);
            }
        } else if (names.allIn(keyspace)) {
            if (!keyspace.sharded() && !needsEngine) {
                return onEachCopy(first);
            }
            RowSelection local = RowSelection.of(names.localTo(keyspace));
            routing = routing(local);
            if (routing != null
                    && !needsEngine
                    && (routing.isSingleShard() || !Volatility.carriesOverRows(rows.statement()))) {
                return new RoutedWrite(
                        rows.verb(), first.table(), routing, Printer.print(local.statement()), context.catalog());
            }
        }
        return new KeyedWritePlanner(rows, from, context).plan(targets, targets.size() == 1 ? routing : null);
    }

    private @Nullable Routing routing(RowSelection local) {
        Routing routing = local.with().list().isEmpty() ? ReadPlanner.colocate(local.reads(), context) : null;
        return routing != null && (local.select().limit() == null || routing.isSingleShard()) ? routing : null;
    }

    private FixedWrite onEachCopy(WrittenTable target) {
        List<FixedWrite.ShardQuery> queries = new ArrayList<>();
        for (Table copy : target.copies()) {
            String sql = Printer.print(names.localTo(copy.keyspace()));
            copy.shards().forEach(shard -> queries.add(new FixedWrite.ShardQuery(shard, sql)));
        }
        return new FixedWrite(rows.verb(), target.table(), List.copyOf(queries));
    }

    private List<Target> targets() {
        Map<Source, List<Assignment>> bySource = new LinkedHashMap<>();
        for (Assignment assignment : rows.assignments()) {
            bySource.computeIfAbsent(from.assigned(assignment.column()), _ -> new ArrayList<>())
                    .add(assignment);
        }
        if (rows.statement() instanceof Statement.Delete delete) {
            for (TableName name : delete.targets()) {
                Source source = from.named(name.name());
                if (source == null) {
                    throw new SqlError(
                            ErrorCode.UNKNOWN_TARGET_TABLE,
                            "Unknown table '%s' in MULTI DELETE".formatted(name.name()));
                }
                bySource.put(source, List.of());
            }
            if (bySource.isEmpty()) {
                bySource.put(from.sources().getFirst(), List.of());
            }
        }
        return bySource.entrySet().stream()
                .map(entry -> target(entry.getKey(), entry.getValue()))
                .toList();
    }

    private Target target(Source source, List<Assignment> assignments) {
        if (!(source.expression() instanceof TableExpression.Table named) || names.isCte(named.name())) {
            throw new SqlError(
                    ErrorCode.TABLE_NOT_UPDATABLE,
                    "The target table %s of the %s is not updatable".formatted(source.name(), rows.verb()));
        }
        WrittenTable table = names.written(named.name());
        List<Assignment> changing = assignments.stream()
                .filter(set -> !repeatsCondition(set, table))
                .toList();
        return new Target(source, table, assignments, table.changedBy(changing));
    }

    /** Whether it is the {@code id = 5} of {@code SET id = 5, ... WHERE id = 5}, as many ORMs write. */
    private boolean repeatsCondition(Assignment assignment, WrittenTable table) {
        return assignment.value() instanceof Expression.Literal value
                && value.kind() == Expression.Literal.Kind.INTEGER
                && TypeFamily.of(table.table().column(assignment.column().name())) == TypeFamily.INTEGER
                && Expressions.conjuncts(rows.select().where()).contains(Expressions.equal(assignment.column(), value));
    }
}
