package org.shardscope.engine.plan.write;

import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expressions;

/** Judges a write for sql_safe_updates where no server can, since the shards get only a SELECT and writes by key. */
final class SafeUpdates {
    private final FromClause from;

    SafeUpdates(FromClause from) {
        this.from = from;
    }

    boolean allow(RowSelection rows, ServerKind server) {
        Expression where = rows.select().where();
        boolean limited = rows.select().limit() != null;
        if (where == null) {
            // MariaDB wants a WHERE in every DELETE.
            return limited && (rows.verb() == WriteVerb.UPDATE || server == ServerKind.MYSQL);
        }
        return limited || searchesIndex(where);
    }

    private boolean searchesIndex(Expression condition) {
        return switch (condition) {
            case Expression.And and -> and.terms().stream().anyMatch(this::searchesIndex);
            case Expression.Or or -> or.terms().stream().allMatch(this::searchesIndex);
            case Expression.Binary binary ->
                binary.operator().isComparison()
                        && ((leadsIndex(binary.left()) && isConstant(binary.right()))
                                || (leadsIndex(binary.right()) && isConstant(binary.left())));
            case Expression.InList in ->
                leadsIndex(in.operand()) && in.values().stream().allMatch(SafeUpdates::isConstant);
            case Expression.Between range ->
                leadsIndex(range.operand()) && isConstant(range.low()) && isConstant(range.high());
            case Expression.Is is ->
                is.truth() == Expression.Is.Truth.NULL && !is.negated() && leadsIndex(is.operand());
            case Expression.Like like ->
                like.kind() == Expression.Like.Kind.LIKE
                        && !like.negated()
                        && leadsIndex(like.operand())
                        && like.pattern() instanceof Expression.Literal pattern
                        && !pattern.value().startsWith("%")
                        && !pattern.value().startsWith("_");
            default -> false;
        };
    }

    private boolean leadsIndex(Expression operand) {
        if (operand instanceof Expression.Tuple tuple) {
            return tuple.values().stream().anyMatch(this::leadsIndex);
        }
        return operand instanceof Expression.Column column
                && from.owners(column).stream()
                        .anyMatch(source -> source.table() instanceof Table table
                                && table.schema() instanceof TableSchema schema
                                && schema.keys().stream()
                                        .flatMap(key -> key.columns().stream().limit(1))
                                        .anyMatch(column.name()::equalsIgnoreCase));
    }

    private static boolean isConstant(Expression value) {
        return !Expressions.contains(value, Expression.Column.class::isInstance);
    }
}
