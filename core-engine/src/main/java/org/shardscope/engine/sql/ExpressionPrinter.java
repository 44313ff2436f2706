package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.List;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.And;
import org.shardscope.engine.sql.Expression.Argument;
import org.shardscope.engine.sql.Expression.Assign;
import org.shardscope.engine.sql.Expression.Between;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.Case;
import org.shardscope.engine.sql.Expression.Collate;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Default;
import org.shardscope.engine.sql.Expression.Exists;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.InQuery;
import org.shardscope.engine.sql.Expression.Interval;
import org.shardscope.engine.sql.Expression.Is;
import org.shardscope.engine.sql.Expression.KeywordCall;
import org.shardscope.engine.sql.Expression.Like;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Not;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Expression.Parameter;
import org.shardscope.engine.sql.Expression.Quantified;
import org.shardscope.engine.sql.Expression.Subquery;
import org.shardscope.engine.sql.Expression.SystemVariable;
import org.shardscope.engine.sql.Expression.Tuple;
import org.shardscope.engine.sql.Expression.Unary;
import org.shardscope.engine.sql.Expression.UserVariable;
import org.shardscope.engine.sql.Expression.Windowed;

/**
 * Prints expressions. Where the two servers or two sql_modes bind operators differently (NOT, and comparisons within
 * comparisons), it always writes the brackets.
 */
final class ExpressionPrinter {
    private ExpressionPrinter() {}

    static SqlWriter expression(SqlWriter out, Expression expression) {
        return switch (expression) {
            case Literal e -> out.add(e.sql());
            case Column e -> column(out, e);
            case Binary e -> binary(out, e);
            case Parameter _ -> out.add("?");
            case Argument e -> out.add(":").add(e.name());
            case UserVariable e -> out.userVariable(e.name());
            case SystemVariable e -> systemVariable(out, e);
            case Unary e ->
                out.add(
                                switch (e.kind()) {
                                    case MINUS -> "-";
                                    case BIT_NOT -> "~";
                                    case BINARY -> "binary ";
                                })
                        .operand(e.operand(), Precedence.PRIMARY);
            case And e -> terms(out, e.terms(), " and ", Precedence.NOT);
            case Or e -> terms(out, e.terms(), " or ", Precedence.XOR);
            case Not e -> out.add("not ").operand(e.operand(), Precedence.PRIMARY);
            case Is e ->
                tested(out, e.operand(), false)
                        .add(e.negated() ? " is not " : " is ")
                        .keyword(e.truth());
            case Between e ->
                tested(out, e.operand(), e.negated())
                        .add(" between ")
                        .operand(e.low(), Precedence.BIT_OR)
                        .add(" and ")
                        .operand(e.high(), Precedence.BIT_OR);
            case InList e ->
                tested(out, e.operand(), e.negated())
                        .add(" in (")
                        .expressions(e.values())
                        .add(")");
            case InQuery e ->
                QueryPrinter.bracketed(tested(out, e.operand(), e.negated()).add(" in "), e.query());
            case Quantified e ->
                QueryPrinter.bracketed(
                        tested(out, e.operand(), false)
                                .add(" ")
                                .add(e.operator().sql())
                                .add(e.all() ? " all " : " any "),
                        e.query());
            case Exists e -> QueryPrinter.bracketed(out.add("exists "), e.query());
            case Subquery e -> QueryPrinter.bracketed(out, e.query());
            case Like e -> like(out, e);
            case Tuple e -> out.add("(").expressions(e.values()).add(")");
            case Case e -> caseExpression(out, e);
            case Collate e ->
                out.operand(e.operand(), Precedence.PRIMARY).add(" collate ").name(e.collation());
            case Interval e ->
                out.add("interval ")
                        .operand(e.value(), Precedence.BIT_OR)
                        .add(" ")
                        .add(e.unit());
            case Call e -> call(out, e);
            case Aggregate e -> aggregate(out, e);
            case Windowed e -> over(out.expression(e.function()).add(" over "), e.window());
            case KeywordCall e -> keywordCall(out, e);
            case Default _ -> out.add("default");
            case Assign e -> out.userVariable(e.variable()).add(" := ").expression(e.value());
        };
    }

    static SqlWriter window(SqlWriter out, Window window) {
        int start = out.add("(").length();
        if (window.base() != null) {
            out.name(window.base());
        }
        if (!window.partitionBy().isEmpty()) {
            out.addIf(out.length() > start, " ").add("partition by ").expressions(window.partitionBy());
        }
        if (!window.orderBy().isEmpty()) {
            out.addIf(out.length() > start, " ").add("order by ").order(window.orderBy());
        }
        Window.Frame frame = window.frame();
        if (frame != null) {
            out.addIf(out.length() > start, " ").add(frame.unit()).add(frame.end() == null ? " " : " between ");
            bound(out, frame.start());
            if (frame.end() != null) {
                bound(out.add(" and "), frame.end());
            }
        }
        return out.add(")");
    }

    private static SqlWriter over(SqlWriter out, Window window) {
        boolean bare = window.partitionBy().isEmpty() && window.orderBy().isEmpty() && window.frame() == null;
        return bare && window.base() != null ? out.name(window.base()) : window(out, window);
    }

    private static void bound(SqlWriter out, Window.Bound bound) {
        if (bound.distance() != null) {
            out.operand(bound.distance(), Precedence.PRIMARY).add(" ");
        }
        out.add(bound.words());
    }

    private static SqlWriter column(SqlWriter out, Column column) {
        if (column.table() != null) {
            out.name(new TableName(column.schema(), column.table())).add(".");
        }
        return out.name(column.name());
    }

    private static SqlWriter systemVariable(SqlWriter out, SystemVariable variable) {
        out.add("@@");
        if (variable.scope() != SystemVariable.Scope.UNSPECIFIED) {
            out.keyword(variable.scope()).add(".");
        }
        String name = variable.name();
        int dot = name.indexOf('.');
        return dot < 0
                ? out.name(name)
                : out.name(name.substring(0, dot)).add(".").name(name.substring(dot + 1));
    }

    private static SqlWriter binary(SqlWriter out, Binary binary) {
        Operator operator = binary.operator();
        int level = Precedence.of(operator);
        if (level == Precedence.PRIMARY) {
            return out.expression(binary.left()).add(operator.sql()).expression(binary.right());
        }
        if (operator == Operator.MEMBER_OF) {
            return tested(out, binary.left(), false)
                    .add(" member of (")
                    .operand(binary.right(), Precedence.UNARY)
                    .add(")");
        }
        if (level == Precedence.COMPARISON || level == Precedence.PREDICATE) {
            return tested(out, binary.left(), false)
                    .add(" ")
                    .add(operator.sql())
                    .add(" ")
                    .operand(binary.right(), Precedence.BIT_OR);
        }
        return chain(out, binary);
    }

    /** A loop, since a long sum would otherwise take a large stack frame for each term. */
    private static SqlWriter chain(SqlWriter out, Binary last) {
        List<Binary> links = new ArrayList<>(List.of(last));
        while (links.getLast().left() instanceof Binary left && continuesChain(left, links.getLast())) {
            links.add(left);
        }
        out.operand(links.getLast().left(), Precedence.of(links.getLast().operator()));
        for (Binary link : links.reversed()) {
            out.add(" ").add(link.operator().sql()).add(" ").operand(link.right(), Precedence.of(link.operator()) + 1);
        }
        return out;
    }

    private static boolean continuesChain(Binary left, Binary link) {
        int level = Precedence.of(left.operator());
        return level >= Precedence.BIT_OR && level <= Precedence.BIT_XOR && level >= Precedence.of(link.operator());
    }

    private static SqlWriter terms(SqlWriter out, List<Expression> terms, String separator, int loosest) {
        for (int i = 0; i < terms.size(); i++) {
            out.addIf(i > 0, separator).operand(terms.get(i), loosest);
        }
        return out;
    }

    private static SqlWriter tested(SqlWriter out, Expression operand, boolean negated) {
        return out.operand(operand, Precedence.BIT_OR).addIf(negated, " not");
    }

    private static SqlWriter like(SqlWriter out, Like like) {
        tested(out, like.operand(), like.negated())
                .add(" ")
                .keyword(like.kind())
                .add(" ")
                .operand(like.pattern(), Precedence.UNARY);
        return like.escape() == null ? out : out.add(" escape ").operand(like.escape(), Precedence.UNARY);
    }

    private static SqlWriter caseExpression(SqlWriter out, Case expression) {
        out.add("case").clause(" ", expression.operand());
        for (Case.When when : expression.whens()) {
            out.clause(" when ", when.condition()).clause(" then ", when.result());
        }
        return out.clause(" else ", expression.otherwise()).add(" end");
    }

    private static SqlWriter call(SqlWriter out, Call call) {
        if (call.schema() != null) {
            out.name(new TableName(call.schema(), call.name()));
        } else {
            out.add(Printer.isPlain(call.name()) ? call.name() : Printer.quote(call.name()));
        }
        return out.add("(").expressions(call.arguments()).add(")");
    }

    private static SqlWriter aggregate(SqlWriter out, Aggregate aggregate) {
        return out.add(aggregate.name())
                .add("(")
                .addIf(aggregate.distinct(), "distinct ")
                .addIf(aggregate.arguments().isEmpty(), "*")
                .expressions(aggregate.arguments())
                .orderAndLimit(aggregate.orderBy(), null)
                .clause(" separator ", aggregate.separator())
                .orderAndLimit(List.of(), aggregate.limit())
                .add(")");
    }

    private static SqlWriter keywordCall(SqlWriter out, KeywordCall call) {
        for (int i = 0; i < call.arguments().size(); i++) {
            out.add(call.pieces().get(i)).operand(call.arguments().get(i), Precedence.BIT_OR);
        }
        return out.add(call.pieces().getLast());
    }
}
