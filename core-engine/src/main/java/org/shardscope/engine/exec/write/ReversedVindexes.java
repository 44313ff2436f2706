package org.shardscope.engine.exec.write;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.KeyspaceId;
import org.shardscope.engine.catalog.vindex.SimpleFunction;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.exec.write.AutoIds.Filled;
import org.shardscope.engine.plan.write.InsertPlan;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Statement.Insert;
import org.shardscope.engine.value.SqlError;

/** Gives a new row that has no value for a further, reversible vindex the one that leads to its keyspace id, as Vitess does. */
final class ReversedVindexes {
    private ReversedVindexes() {}

    static Filled fill(Filled given, WrittenTable target, AutoIds evaluator, ShardSession session) {
        Filled filled = given;
        List<ColumnVindex> vindexes = target.table().vindexes();
        for (int i = 1; i < vindexes.size(); i++) {
            if (vindexes.get(i).vindex() instanceof ComputedVindex computed
                    && computed.function() instanceof SimpleFunction function
                    && function.isReversible()) {
                RowPlacement placement = new RowPlacement(target, session);
                Column column = target.columns(vindexes.get(i).columns()).getFirst();
                if (!column.generated() && !placement.columns().contains(column)) {
                    filled = fill(filled, column, function, placement, evaluator);
                }
            }
        }
        return filled;
    }

    private static Filled fill(
            Filled given, Column column, SimpleFunction function, RowPlacement placement, AutoIds evaluator) {
        boolean named = InsertPlan.positionOf(column.name(), given.statement()) >= 0;
        Insert statement = named ? given.statement() : AutoIds.withColumn(given.statement(), column.name());
        int position = InsertPlan.positionOf(column.name(), statement);
        List<List<Expression>> rows = new ArrayList<>();
        for (List<Expression> written : given.rows()) {
            List<Expression> row = new ArrayList<>(written);
            if (!named) {
                row.add(Literal.NULL);
            }
            if (row.get(position) instanceof Literal value && value.kind() == Literal.Kind.NULL) {
                KeyspaceId id = placement.idOfNew(settleKey(row, statement, placement, evaluator));
                if (id == null) {
                    throw SqlError.unsupported(
                            "filling the vindex column %s of a row whose sharding key is no plain value"
                                    .formatted(column.name()));
                }
                row.set(position, valueOf(id.bytes(), function, column));
            }
            rows.add(row);
        }
        return new Filled(statement, rows, given.generated());
    }

    /** The row's sharding key, which is worked out now, in the row too, so that it cannot come out differently later. */
    private static List<Expression> settleKey(
            List<Expression> row, Insert statement, RowPlacement placement, AutoIds evaluator) {
        List<Expression> key = new ArrayList<>();
        for (Column column : placement.columns()) {
            int position = InsertPlan.positionOf(column.name(), statement);
            if (position >= 0 && !Expressions.contains(row.get(position), Expression.Column.class::isInstance)) {
                row.set(
                        position,
                        evaluator.evaluated(List.of(row.get(position))).getFirst());
            }
            key.add(position < 0 ? new Expression.Default() : row.get(position));
        }
        return key;
    }

    /** NULL where no number has an id of this length. */
    private static Literal valueOf(byte[] id, SimpleFunction function, Column column) {
        if (function == SimpleFunction.BINARY) {
            return Literal.binary(id);
        }
        if (id.length != Long.BYTES) {
            return Literal.NULL;
        }
        long bits = function.numberOf(id);
        return function == SimpleFunction.HASH && !column.columnType().contains("unsigned")
                ? Literal.of(bits)
                : Literal.of(new BigInteger(Long.toUnsignedString(bits)));
    }
}
