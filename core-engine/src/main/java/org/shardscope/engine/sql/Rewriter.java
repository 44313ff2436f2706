package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Query.Cte;
import org.shardscope.engine.sql.Query.Ordered;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.sql.Query.Values;
import org.shardscope.engine.sql.Query.With;
import org.shardscope.engine.sql.SelectItem.Item;
import org.shardscope.engine.sql.Statement.CallProcedure;
import org.shardscope.engine.sql.Statement.Ctes;
import org.shardscope.engine.sql.Statement.Delete;
import org.shardscope.engine.sql.Statement.Do;
import org.shardscope.engine.sql.Statement.Explain;
import org.shardscope.engine.sql.Statement.Insert;
import org.shardscope.engine.sql.Statement.Kill;
import org.shardscope.engine.sql.Statement.NextValues;
import org.shardscope.engine.sql.Statement.SetVariables;
import org.shardscope.engine.sql.Statement.Update;
import org.shardscope.engine.sql.Statement.Vexplain;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.sql.TableExpression.Join;
import org.shardscope.engine.sql.TableExpression.JsonTable;
import org.shardscope.engine.sql.TableExpression.Table;
import org.shardscope.engine.sql.TableExpression.TableList;

/**
 * Rebuilds a whole tree, subqueries included. Override a method and call {@code super} to go on into the node's parts;
 * not calling it leaves them alone. The target columns of assignments and the parts of DDL are not visited.
 */
public class Rewriter {
    /** Applies {@code replace} to every expression, innermost first. */
    public static Rewriter ofExpressions(UnaryOperator<Expression> replace) {
        return new Rewriter() {
            @Override
            public Expression expression(Expression expression) {
                return replace.apply(super.expression(expression));
            }
        };
    }

    /** Shows every expression, query and table expression to {@code visitor}, outermost first. */
    public static void walk(Node root, Consumer<Node> visitor) {
        Rewriter walker = new Rewriter() {
            @Override
            public Expression expression(Expression expression) {
                visitor.accept(expression);
                super.expression(expression);
                return expression;
            }

            @Override
            public Query query(Query query) {
                visitor.accept(query);
                return super.query(query);
            }

            @Override
            public TableExpression table(TableExpression table) {
                visitor.accept(table);
                return super.table(table);
            }
        };
        switch (root) {
            case Statement statement -> walker.statement(statement);
            case Expression expression -> walker.expression(expression);
            case TableExpression table -> walker.table(table);
        }
    }

    /** Every node of the given type that {@link #walk} meets. */
    public static <T extends Node> List<T> find(Node root, Class<T> type) {
        List<T> found = new ArrayList<>();
        walk(root, node -> {
            if (type.isInstance(node)) {
                found.add(type.cast(node));
            }
        });
        return found;
    }

    public Expression expression(Expression expression) {
        if (expression instanceof Literal) {
            return expression;
        }
        return Expressions.mapSubquery(Children.map(expression, this::expression), this::query);
    }

    public Query query(Query query) {
        return switch (query) {
            case Select select -> select(select);
            case SetOperation q ->
                new SetOperation(
                        q.kind(), q.all(), query(q.left()), query(q.right()), order(q.orderBy()), limit(q.limit()));
            case With q -> new With(q.recursive(), ctes(q.ctes()), query(q.body()));
            case Ordered q -> new Ordered(query(q.query()), order(q.orderBy()), limit(q.limit()));
            case Values q -> new Values(Children.each(q.rows(), this::expressions), q.rowKeyword());
        };
    }

    public TableExpression table(TableExpression table) {
        return switch (table) {
            case Table _ -> table;
            case Derived t -> new Derived(query(t.query()), t.alias(), t.columns(), t.lateral());
            case Join t ->
                new Join(t.kind(), t.natural(), table(t.left()), table(t.right()), optional(t.on()), t.using());
            case TableList t -> new TableList(tables(t.tables()));
            case JsonTable t -> new JsonTable(expression(t.document()), t.definition(), t.columns(), t.alias());
        };
    }

    public Statement statement(Statement statement) {
        return switch (statement) {
            case Query query -> query(query);
            case Insert s ->
                new Insert(
                        s.replace(),
                        modifiers(s.modifiers()),
                        (Table) table(s.table()),
                        s.columns(),
                        query(s.source()),
                        s.rowAlias(),
                        assignments(s.onDuplicate()),
                        items(s.returning()));
            case Update s ->
                new Update(
                        with(s.with()),
                        modifiers(s.modifiers()),
                        tables(s.tables()),
                        assignments(s.assignments()),
                        optional(s.where()),
                        order(s.orderBy()),
                        limit(s.limit()));
            case Delete s ->
                new Delete(
                        with(s.with()),
                        modifiers(s.modifiers()),
                        s.targets(),
                        tables(s.from()),
                        optional(s.where()),
                        order(s.orderBy()),
                        limit(s.limit()),
                        items(s.returning()));
            case SetVariables s -> new SetVariables(Children.each(s.settings(), this::setting));
            case Statement.WithVariables s ->
                new Statement.WithVariables(Children.each(s.settings(), this::setting), statement(s.statement()));
            case Explain s -> new Explain(s.options(), statement(s.statement()));
            case Vexplain s -> new Vexplain(s.kind(), s.comments(), statement(s.statement()));
            case Kill s -> new Kill(s.queryOnly(), expression(s.connectionId()));
            case NextValues s -> new NextValues(expression(s.count()), s.sequence());
            case Do s -> new Do(expressions(s.expressions()));
            case CallProcedure s -> new CallProcedure(s.procedure(), expressions(s.arguments()));
            default -> statement;
        };
    }

    /** The hints and directives after a statement's or a subquery's first word. */
    protected List<String> comments(List<String> comments) {
        return comments;
    }

    private Statement.Modifiers modifiers(Statement.Modifiers modifiers) {
        return modifiers.comments().isEmpty()
                ? modifiers
                : new Statement.Modifiers(comments(modifiers.comments()), modifiers.words());
    }

    private Select select(Select s) {
        return new Select(
                comments(s.comments()),
                s.distinct(),
                s.options(),
                items(s.items()),
                tables(s.from()),
                optional(s.where()),
                expressions(s.groupBy()),
                s.rollup(),
                optional(s.having()),
                Children.each(
                        s.windows(), w -> new Window.Named(w.name(), Children.window(w.window(), this::expression))),
                order(s.orderBy()),
                limit(s.limit()),
                s.lock(),
                s.into());
    }

    private Statement.Setting setting(Statement.Setting setting) {
        return switch (setting) {
            case Statement.Setting.User s -> new Statement.Setting.User(s.name(), expression(s.value()));
            case Statement.Setting.Variable s -> new Statement.Setting.Variable(s.variable(), expression(s.value()));
            case Statement.Setting.Names _, Statement.Setting.CharacterSet _ -> setting;
        };
    }

    private List<SelectItem> items(List<SelectItem> items) {
        return Children.each(
                items,
                entry -> entry instanceof Item item ? item.withExpression(expression(item.expression())) : entry);
    }

    private Ctes with(Ctes with) {
        return new Ctes(with.recursive(), ctes(with.list()));
    }

    private List<Cte> ctes(List<Cte> ctes) {
        return Children.each(ctes, cte -> new Cte(cte.name(), cte.columns(), query(cte.query())));
    }

    private List<Assignment> assignments(List<Assignment> assignments) {
        return Children.each(assignments, a -> new Assignment(a.column(), expression(a.value())));
    }

    private List<TableExpression> tables(List<TableExpression> tables) {
        return Children.each(tables, this::table);
    }

    private List<Expression> expressions(List<Expression> expressions) {
        return Children.each(expressions, this::expression);
    }

    private @Nullable Expression optional(@Nullable Expression expression) {
        return Children.optional(expression, this::expression);
    }

    private List<OrderItem> order(List<OrderItem> items) {
        return Children.order(items, this::expression);
    }

    public @Nullable Limit limit(@Nullable Limit limit) {
        return Children.limit(limit, this::expression);
    }
}
