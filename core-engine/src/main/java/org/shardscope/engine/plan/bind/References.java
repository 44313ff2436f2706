package org.shardscope.engine.plan.bind;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Assign;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.KeywordCall;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Node;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.sql.TableExpression.JsonTable;

/** What a part of a bound query depends on. */
public final class References {
    private static final Set<String> VOLATILE_FUNCTIONS = Set.of(
            "rand",
            "uuid",
            "uuid_short",
            "uuid_v4",
            "uuid_v7",
            "sys_guid",
            "sysdate",
            "random_bytes",
            "encrypt",
            "sleep",
            "rownum");

    private References() {}

    /** The aliases whose columns the node uses, less those that it defines itself. */
    public static Set<String> freeAliases(Node node) {
        Set<String> used = new LinkedHashSet<>();
        Set<String> defined = new HashSet<>();
        Rewriter.walk(node, part -> {
            switch (part) {
                case Column column when column.table() != null -> used.add(column.table());
                case TableExpression.Table table -> defined.add(table.visibleName());
                case Derived derived -> defined.add(derived.alias());
                case JsonTable table -> defined.add(table.alias());
                default -> {}
            }
        });
        used.removeAll(defined);
        return used;
    }

    public static boolean hasSubquery(Expression expression) {
        return Expressions.contains(expression, part -> Expressions.subquery(part) != null);
    }

    public static boolean hasAggregate(Expression expression) {
        return Expressions.contains(expression, Aggregate.class::isInstance);
    }

    /** A JSON function tells a boolean from a number, and JSON from text, by the form of its argument. */
    public static boolean isJsonCall(Expression expression) {
        return (expression instanceof Call call && call.name().startsWith("json_"))
                || (expression instanceof Aggregate aggregate
                        && aggregate.name().startsWith("json_"));
    }

    /** Whether it matters how many times, or in what order, the node is evaluated. */
    public static boolean isVolatile(Node node) {
        return Rewriter.find(node, Expression.class).stream()
                .anyMatch(part -> part instanceof Assign || setsInsertId(part) || isCall(part, VOLATILE_FUNCTIONS));
    }

    public static boolean setsInsertId(Expression expression) {
        return expression instanceof Call call
                && call.name().equals("last_insert_id")
                && !call.arguments().isEmpty();
    }

    /** Whether it is RAND with one seed for all rows, each of which then gets the next number of one sequence. */
    public static boolean isSeededRandom(Expression expression) {
        return expression instanceof Call call
                && call.name().equals("rand")
                && !call.arguments().isEmpty()
                && !Expressions.contains(call, Column.class::isInstance);
    }

    /** Whether one row's evaluation leaves something for the next, so that one server must do them all in order. */
    public static boolean carriesOverRows(Expression expression) {
        return Expressions.contains(
                expression, part -> setsInsertId(part) || isSeededRandom(part) || isCall(part, Set.of("rownum")));
    }

    public static boolean calls(Node node, Set<String> functions) {
        return Rewriter.find(node, Expression.class).stream().anyMatch(part -> isCall(part, functions));
    }

    private static boolean isCall(Expression part, Set<String> functions) {
        return switch (part) {
            case Call call -> functions.contains(call.name());
            case KeywordCall call -> functions.contains(call.name());
            default -> false;
        };
    }
}
