package org.shardscope.engine.sql;

import java.util.List;
import java.util.Objects;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Query.Cte;
import org.shardscope.engine.sql.Query.Into;
import org.shardscope.engine.sql.Query.Ordered;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.sql.Query.Values;
import org.shardscope.engine.sql.Query.With;
import org.shardscope.engine.sql.SelectItem.Item;
import org.shardscope.engine.sql.SelectItem.Star;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.sql.TableExpression.Join;
import org.shardscope.engine.sql.TableExpression.JsonTable;
import org.shardscope.engine.sql.TableExpression.Table;
import org.shardscope.engine.sql.TableExpression.TableList;

/** Prints queries and FROM clauses.  */
final class QueryPrinter {
    private QueryPrinter() {}

    static SqlWriter query(SqlWriter out, Query query) {
        return switch (query) {
            case Select select -> select(out, select);
            case SetOperation set -> setOperation(out, set);
            case With with -> {
                ctes(out, with.recursive(), with.ctes());
                yield with.body() instanceof With ? bracketed(out, with.body()) : query(out, with.body());
            }
            case Ordered ordered ->
                (ordered.query() instanceof Values ? query(out, ordered.query()) : bracketed(out, ordered.query()))
                        .orderAndLimit(ordered.orderBy(), ordered.limit());
            case Values values ->
                out.add("values ")
                        .list(
                                values.rows(),
                                row -> out.add(values.rowKeyword() ? "row(" : "(")
                                        .expressions(row)
                                        .add(")"));
        };
    }

    static SqlWriter bracketed(SqlWriter out, Query query) {
        return query(out.add("("), query).add(")");
    }

    static void ctes(SqlWriter out, boolean recursive, List<Cte> ctes) {
        if (!ctes.isEmpty()) {
            out.add(recursive ? "with recursive " : "with ")
                    .list(
                            ctes,
                            cte -> bracketed(
                                    out.name(cte.name()).names(cte.columns()).add(" as "), cte.query()))
                    .add(" ");
        }
    }

    static void items(SqlWriter out, List<SelectItem> items) {
        out.list(items, entry -> {
            switch (entry) {
                case Star star -> out.add(star.qualifier() == null ? "*" : Printer.print(star.qualifier()) + ".*");
                case Item item -> item(out, item);
            }
        });
    }

    static SqlWriter tables(SqlWriter out, List<TableExpression> tables) {
        return out.list(tables, table -> table(out, table));
    }

    static SqlWriter table(SqlWriter out, TableExpression table) {
        return switch (table) {
            case Table t -> {
                partitions(out.name(t.name()), t).alias(t.alias());
                yield t.indexHints() == null ? out : out.add(" ").add(t.indexHints());
            }
            case Derived t ->
                bracketed(out.addIf(t.lateral(), "lateral "), t.query())
                        .alias(t.alias())
                        .names(t.columns());
            case Join t -> join(out, t);
            case TableList t -> tables(out.add("("), t.tables()).add(")");
            case JsonTable t ->
                out.add("json_table(")
                        .expression(t.document())
                        .add(", ")
                        .add(t.definition())
                        .add(")")
                        .alias(t.alias());
        };
    }

    static SqlWriter partitions(SqlWriter out, Table table) {
        return out.addIf(!table.partitions().isEmpty(), " partition ").names(table.partitions());
    }

    private static SqlWriter select(SqlWriter out, Select select) {
        out.add("select ")
                .words(select.comments())
                .addIf(select.distinct(), "distinct ")
                .words(select.options());
        items(out, select.items());
        if (!select.from().isEmpty()) {
            tables(out.add(" from "), select.from());
        }
        out.clause(" where ", select.where());
        if (!select.groupBy().isEmpty()) {
            out.add(" group by ").expressions(select.groupBy()).addIf(select.rollup(), " with rollup");
        }
        out.clause(" having ", select.having())
                .addIf(!select.windows().isEmpty(), " window ")
                .list(
                        select.windows(),
                        window ->
                                ExpressionPrinter.window(out.name(window.name()).add(" as "), window.window()))
                .orderAndLimit(select.orderBy(), select.limit());
        Into into = select.into();
        if (into != null) {
            out.add(" into ")
                    .list(into.variables(), out::userVariable)
                    .add(Objects.requireNonNullElse(into.file(), ""));
        }
        return select.lock() == null ? out : out.add(" ").add(select.lock());
    }

    private static void item(SqlWriter out, Item item) {
        int start = out.length();
        out.expression(item.expression());
        if (item.alias() != null) {
            out.alias(item.alias());
        } else if (out.keepsNames && item.sourceText() != null) {
            String name = item.columnName();
            if (!name.equals(ColumnNames.implicit(item.expression(), out.textFrom(start)))) {
                out.alias(name);
            }
        }
    }

    private static SqlWriter setOperation(SqlWriter out, SetOperation set) {
        operand(out, set.left(), strength(set)).add(" ").keyword(set.kind()).add(set.all() ? " all " : " ");
        return operand(out, set.right(), strength(set) + 1).orderAndLimit(set.orderBy(), set.limit());
    }

    private static int strength(SetOperation set) {
        return set.kind() == SetOperation.Kind.INTERSECT ? 1 : 0;
    }

    private static SqlWriter operand(SqlWriter out, Query query, int weakest) {
        boolean bare =
                switch (query) {
                    case Select select -> select.orderBy().isEmpty() && select.limit() == null && select.lock() == null;
                    case SetOperation set -> set.orderBy().isEmpty() && set.limit() == null && strength(set) >= weakest;
                    case Values _ -> true;
                    case With _, Ordered _ -> false;
                };
        return bare ? query(out, query) : bracketed(out, query);
    }

    private static SqlWriter join(SqlWriter out, Join join) {
        table(out, join.left())
                .addIf(join.natural(), " natural")
                .add(
                        switch (join.kind()) {
                            case INNER -> " join ";
                            case LEFT -> " left join ";
                            case RIGHT -> " right join ";
                            case STRAIGHT -> " straight_join ";
                        });
        boolean nested = join.right() instanceof Join;
        table(out.addIf(nested, "("), join.right()).addIf(nested, ")");
        if (!join.using().isEmpty()) {
            return out.add(" using ").names(join.using());
        }
        boolean needsCondition = !join.natural() && (join.kind() == Join.Kind.LEFT || join.kind() == Join.Kind.RIGHT);
        return out.clause(" on ", join.on() == null && needsCondition ? Literal.TRUE : join.on());
    }
}
