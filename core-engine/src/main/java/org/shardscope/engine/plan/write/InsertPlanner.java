package org.shardscope.engine.plan.write;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.TableRule;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.read.ReadPlan;
import org.shardscope.engine.plan.read.ReadPlanner;
import org.shardscope.engine.sql.Assignment;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.SelectItem;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Statement.Insert;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Plans an INSERT or REPLACE. */
final class InsertPlanner {
    private final Insert insert;
    private final PlanContext context;
    private final TableNames names;
    private final WrittenTable target;
    private final InputList subqueries = new InputList();

    InsertPlanner(Insert insert, PlanContext context) {
        this.insert = insert;
        this.context = context;
        Insert inspected = withoutConstantRows(insert);
        WritePlanner.checkSupported(inspected);
        this.names = new TableNames(inspected, context);
        this.target = names.written(insert.table().name());
    }

    /** A bulk insert is nearly all literals, and no walk of the tree needs to see those. */
    private static Insert withoutConstantRows(Insert insert) {
        if (!(insert.source() instanceof Query.Values values)) {
            return insert;
        }
        List<List<Expression>> rows =
                values.rows().stream().filter(row -> !isConstant(row)).toList();
        return insert.withSource(insert.columns(), Query.Values.of(rows));
    }

    private static boolean isConstant(List<Expression> row) {
        for (Expression value : row) {
            if (!(value instanceof Expression.Literal)) {
                return false;
            }
        }
        return true;
    }

    WritePlan plan() {
        Table table = target.table();
        TableExpression.Table named = insert.table().withName(TableName.of(table.name()));
        if (target.inOnePlace()
                && target.autoColumn() == null
                && target.foreignKeys().shardsCanRun(insert)
                && isLocal()) {
            Insert local = (Insert) new TableNames(insert, context).localTo(table.keyspace());
            String sql = Printer.print(InsertPlan.withColumnList(local.withTable(named), table));
            return new FixedWrite(
                    WriteVerb.INSERT,
                    table,
                    List.of(new FixedWrite.ShardQuery(table.shards().getFirst(), sql)));
        }
        List<String> columns = columns();
        ReadPlan input = null;
        Query source;
        List<Assignment> onDuplicate = insert.onDuplicate();
        if (insert.source() instanceof Query.Values values) {
            source = Query.Values.of(rows(values, target.columns(columns)));
        } else {
            InsertSource select = new InsertSource(insert.source(), names);
            source = select.query(target.columns(columns));
            input = ReadPlanner.plan(source, context);
            onDuplicate = select.asInsertedValues(onDuplicate, table, columns);
        }
        Insert statement = new Insert(
                insert.replace(),
                new Statement.Modifiers(List.of(), insert.modifiers().ignore() ? List.of("ignore") : List.of()),
                named,
                columns,
                source,
                insert.rowAlias(),
                onDuplicate.stream().map(this::local).toList(),
                returning());
        ReadPlan values = subqueries.size() == 0
                ? null
                : ReadPlanner.plan(LockingReads.of(Query.Select.of(subqueries.items(), List.of())), context);
        return new InsertPlan(target, statement, input, values, sequence());
    }

    /** The star is spelt out, as a rehearsal's table has a column more. */
    private List<SelectItem> returning() {
        List<SelectItem> items = new ArrayList<>();
        for (SelectItem entry : insert.returning()) {
            if (!(entry instanceof SelectItem.Item item)) {
                target.table()
                        .visibleColumnNames()
                        .forEach(name -> items.add(SelectItem.of(Expression.Column.of(name))));
            } else if (Rewriter.find(item.expression(), TableExpression.Table.class)
                    .isEmpty()) {
                items.add(item.withExpression(Expressions.transform(
                        item.expression(),
                        part -> part instanceof Expression.Column column ? unqualified(column) : part)));
            } else {
                throw SqlError.unsupported("a subquery in the RETURNING of an INSERT into a sharded table");
            }
        }
        return items;
    }

    private boolean isLocal() {
        Keyspace keyspace = target.table().keyspace();
        return keyspace.sharded() ? names.count() <= 1 : names.allIn(keyspace);
    }

    private List<String> columns() {
        boolean onlyDefaults = insert.source() instanceof Query.Values values
                && values.rows().getFirst().isEmpty();
        if (!insert.columns().isEmpty() || onlyDefaults) {
            return insert.columns();
        }
        if (!target.table().columnsComplete()) {
            throw SqlError.general(
                    "The columns of %s are unknown, so the INSERT must list them".formatted(target.table()));
        }
        return target.table().visibleColumnNames();
    }

    private List<List<Expression>> rows(Query.Values values, List<Column> columns) {
        List<List<Expression>> rows = new ArrayList<>(values.rows().size());
        for (List<Expression> row : values.rows()) {
            if (row.size() != columns.size()) {
                throw InsertPlan.wrongWidth(rows.size() + 1);
            }
            rows.add(
                    isConstant(row)
                            ? row
                            : IntStream.range(0, row.size())
                                    .mapToObj(i -> local(row.get(i), columns.get(i)))
                                    .toList());
        }
        return rows;
    }

    private Assignment local(Assignment assignment) {
        return new Assignment(
                unqualified(assignment.column()),
                local(
                        assignment.value(),
                        target.table().column(assignment.column().name())));
    }

    private Expression local(Expression value, Column destination) {
        UnaryOperator<Expression> asRead =
                part -> ExactValues.of(uncorrelated(part), new FromClause(List.of(), names), destination);
        return Expressions.transform(
                subqueries.hoist(value, InputList::isSubquery, asRead),
                part -> part instanceof Expression.Column column ? unqualified(column) : part);
    }

    private Expression uncorrelated(Expression subquery) {
        try {
            ReadPlanner.plan(Query.Select.of(List.of(SelectItem.of(subquery)), List.of()), context);
        } catch (SqlError e) {
            boolean readsRow = e.is(ErrorCode.UNKNOWN_COLUMN)
                    && Rewriter.find(subquery, Expression.Column.class).stream()
                            .anyMatch(column -> target.table().findColumn(column.name()) != null
                                    && e.getMessage().contains(column.name()));
            throw readsRow
                    ? SqlError.unsupported("a subquery that reads the row being inserted into a sharded table")
                    : e;
        }
        if (Rewriter.find(subquery, Expression.Call.class).stream()
                .anyMatch(call -> call.name().equals("values"))) {
            throw SqlError.unsupported("VALUES() in a subquery of an INSERT into a sharded table");
        }
        return subquery;
    }

    private Expression.Column unqualified(Expression.Column column) {
        return insert.table().name().name().equals(column.table()) ? Expression.Column.of(column.name()) : column;
    }

    private @Nullable Table sequence() {
        TableRule.AutoIncrement auto = target.table().autoIncrement();
        return auto == null
                ? null
                : WritePlanner.requireSequence(context.catalog()
                        .resolve(auto.sequence(), target.table().keyspace()));
    }
}
