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
        return !Rewriter.find(node, Assign.class).isEmpty() || calls(node, VOLATILE_FUNCTIONS);
    }

    public static boolean calls(Node node, Set<String> functions) {
        return Rewriter.find(node, Expression.class).stream().anyMatch(part -> switch (part) {
            case Call call -> functions.contains(call.name());
            case KeywordCall call -> functions.contains(call.name());
            default -> false;
        });
    }
}
