package org.shardscope.engine.plan.write;

import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.Target;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** The way into this package. */
public final class WritePlanner {
    private WritePlanner() {}

    /** Plans an INSERT, REPLACE, UPDATE, DELETE or {@code SELECT NEXT n VALUES}. */
    public static WritePlan plan(Statement statement, PlanContext context) {
        if (context.tabletType() != TabletType.PRIMARY) {
            throw new SqlError(
                    ErrorCode.READ_ONLY_SERVER,
                    "The session targets %s tablets, and only a primary can write"
                            .formatted(context.tabletType().lowerCase()));
        }
        return switch (statement) {
            case Statement.Insert insert -> new InsertPlanner(insert, context).plan();
            case Statement.Update update ->
                new ChangePlanner(RowSelection.of(withoutDestinations(update, context)), context).plan();
            case Statement.Delete delete ->
                new ChangePlanner(RowSelection.of(withoutDestinations(delete, context)), context).plan();
            case Statement.NextValues next -> nextValues(next, context);
            default ->
                throw new IllegalArgumentException(
                        "not a write: " + statement.getClass().getSimpleName());
        };
    }

    /** A table may be qualified by a target, as in {@code `shop[-]`.orders}. One with every shard adds nothing. */
    private static Statement withoutDestinations(Statement statement, PlanContext context) {
        return new Rewriter() {
            @Override
            public TableExpression table(TableExpression expression) {
                if (!(expression instanceof TableExpression.Table table
                        && table.name().schema() instanceof String qualifier)) {
                    return super.table(expression);
                }
                Target target = Target.parse(qualifier);
                if (target.keyspace() == null || target.destination() == null) {
                    return table;
                }
                Keyspace keyspace = context.catalog().keyspace(target.keyspace());
                if (target.tabletType() != TabletType.PRIMARY
                        || !keyspace.shardsFor(target.destination()).equals(keyspace.shards())) {
                    throw SqlError.unsupported(
                            "choosing tablets in a table's name. Run USE `%s` first".formatted(target));
                }
                return table.withName(
                        new TableName(keyspace.name(), table.name().name()));
            }
        }.statement(statement);
    }

    private static WritePlan nextValues(Statement.NextValues next, PlanContext context) {
        TableName name = next.sequence();
        Table sequence = requireSequence(context.catalog().findTable(name.schema(), name.name(), context.keyspace()));
        if (!(next.count() instanceof Expression.Literal count)
                || !count.value().matches("0*[1-9][0-9]{0,11}")) {
            throw new SqlError(ErrorCode.WRONG_ARGUMENTS, "NEXT n VALUES takes a whole number from 1 to 999999999999");
        }
        return new NextValuesPlan(sequence, Long.parseLong(count.value()), context.catalog());
    }

    static Table requireSequence(Table table) {
        if (table.kind() != Table.Kind.SEQUENCE) {
            throw SqlError.general(
                    "%s is not a sequence: its VSchema entry needs \"type\": \"sequence\"".formatted(table));
        }
        return table;
    }

    /** Refuses the parts of a write that no plan carries out. */
    static void checkSupported(Statement statement) {
        if (statement instanceof Statement.Delete delete && !delete.returning().isEmpty()) {
            throw SqlError.unsupported("DELETE ... RETURNING");
        }
        if (!Rewriter.find(statement, Expression.Assign.class).isEmpty()) {
            throw SqlError.unsupported("assigning a variable with := in a write");
        }
    }
}
