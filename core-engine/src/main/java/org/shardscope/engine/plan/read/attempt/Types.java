package org.shardscope.engine.plan.read.attempt;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.Collation;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.plan.bind.BoundQuery;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.operator.TypedSql;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Argument;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Exists;
import org.shardscope.engine.sql.Expression.InQuery;
import org.shardscope.engine.sql.Expression.KeywordCall;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Not;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Node;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Cte;
import org.shardscope.engine.sql.Query.Ordered;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.sql.Query.Values;
import org.shardscope.engine.sql.Query.With;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.sql.TableExpression.JsonTable;
import org.shardscope.engine.value.ColumnType;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.FieldType;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.ValueType;
import org.shardscope.engine.value.ValueType.Kind;

/**
 * The types of a bound query's expressions. They come from a server, so the engine need not know the rules by which
 * hundreds of functions derive their scale, sign and collation.
 */
public final class Types {
    /** MariaDB sends these as text, but does not order them as text. */
    private static final Set<String> DISGUISED_AS_TEXT = Set.of("uuid", "inet4", "inet6");

    private static final Map<FieldType, String> NARROW_INTEGERS = Map.of(
            FieldType.TINY,
            "tinyint",
            FieldType.SHORT,
            "smallint",
            FieldType.INT24,
            "mediumint",
            FieldType.LONG,
            "int");

    private final BoundQuery bound;
    private final PlanContext context;
    private final Map<Expression, ValueType> known = new HashMap<>();

    Types(BoundQuery bound, PlanContext context) {
        this.bound = bound;
        this.context = context;
    }

    public boolean isMariaDb() {
        return context.dialect().isMariaDb();
    }

    void declare(Argument argument, ValueType type) {
        known.put(argument, type);
    }

    public ValueType of(Expression expression) {
        ValueType type = known.get(expression);
        if (type == null) {
            type = context.describer() == null ? guess(expression) : refine(expression, ask(expression));
            known.put(expression, type);
        }
        return type;
    }

    /** The types of a query's result columns. */
    public List<ValueType> ofColumns(Query query) {
        String keyspace = context.describer() == null ? null : keyspaceOf(query);
        return switch (query) {
            case Select select ->
                Selects.expressions(select).stream().map(this::of).toList();
            case Ordered ordered -> ofColumns(ordered.query());
            case SetOperation operation
            when keyspace == null -> common(ofColumns(operation.left()), ofColumns(operation.right()));
            case SetOperation operation -> {
                List<ValueType> described = describe(query, keyspace);
                List<ValueType> left = ofColumns(operation.left());
                List<ValueType> right = ofColumns(operation.right());
                yield IntStream.range(0, described.size())
                        .mapToObj(
                                i -> left.get(i).is(Kind.OPAQUE) || right.get(i).is(Kind.OPAQUE)
                                        ? described.get(i).asOpaque()
                                        : described.get(i))
                        .toList();
            }
            case With _, Values _ -> {
                if (keyspace == null) {
                    throw new NotStreamable("the recursive CTE or VALUES");
                }
                yield describe(query, keyspace);
            }
        };
    }

    /** With no server to say how two branches combine, they must need no combining. */
    private List<ValueType> common(List<ValueType> left, List<ValueType> right) {
        if (context.describer() == null) {
            return left;
        }
        if (left.size() != right.size()) {
            throw new SqlError(
                    ErrorCode.WRONG_COLUMN_COUNT, "The used SELECT statements have a different number of columns");
        }
        List<ValueType> common = new ArrayList<>();
        for (int i = 0; i < left.size(); i++) {
            ValueType a = left.get(i);
            ValueType b = right.get(i);
            if (a.kind() != b.kind()
                    || !a.comparesLike(b)
                    || !TypedSql.hasLiteral(a)
                    || a.isUnsigned() != b.isUnsigned()
                    || (!a.isString() && a.scale() != b.scale())) {
                throw new NotStreamable("a UNION of different types");
            }
            common.add(a.column().length() >= b.column().length() ? a : b);
        }
        return common;
    }

    /** A keyspace that has all the tables in the query, the session's if it can be. */
    @Nullable
    public String keyspaceOf(Query query) {
        List<String> keyspaces = new ArrayList<>(
                context.catalog().keyspaces().stream().map(Keyspace::name).toList());
        for (TableExpression.Table table : Rewriter.find(query, TableExpression.Table.class)) {
            if (bound.sources().get(table.visibleName()) instanceof Source.Stored stored) {
                keyspaces.removeIf(keyspace -> stored.copyIn(keyspace) == null);
            }
        }
        return keyspaces.isEmpty()
                ? null
                : keyspaces.contains(context.keyspace()) ? context.keyspace() : keyspaces.getFirst();
    }

    /**
     * Whether a server computes the expression with more digits than it prints, as it does a quotient. The printed
     * value is then good as a result, but not as an operand.
     */
    public boolean hasHiddenDigits(Expression expression) {
        return divides(expression) && of(expression).is(Kind.DECIMAL);
    }

    private boolean divides(Node node) {
        return Rewriter.find(node, Expression.class).stream().anyMatch(part -> switch (part) {
            case Binary binary -> binary.operator() == Operator.DIVIDE;
            case Aggregate aggregate -> aggregate.name().equals("avg");
            case Column column -> mergedDefinition(column) instanceof Expression definition && divides(definition);
            default -> false;
        });
    }

    /** What a derived table's column stands for, unless a server would store it, and so round it. */
    private @Nullable Expression mergedDefinition(Column column) {
        return bound.sources().get(column.table()) instanceof Source.Nested nested
                        && nested.reference().query() instanceof Select select
                        && !Selects.isAggregated(select)
                        && !select.distinct()
                        && select.limit() == null
                ? nested.itemOf(column)
                : null;
    }

    private ValueType ask(Expression expression) {
        Map<String, TableExpression> tables = new LinkedHashMap<>();
        addTables(expression, tables);
        Select probe = probe(expression, List.copyOf(tables.values()));
        String keyspace = keyspaceOf(probe);
        if (keyspace != null) {
            return describe(probe, keyspace).getFirst();
        }
        if (expression instanceof Column column
                && bound.sources().get(column.table()) instanceof Source.Nested nested) {
            return ofColumns(nested.reference().query()).get(nested.indexOf(column));
        }
        if (expression instanceof Expression.Subquery(Query query)) {
            return ofColumns(query).getFirst();
        }
        // Whatever a subquery is tested for, the outcome has one type.
        Expression plain = Expressions.transform(
                expression, part -> part instanceof Exists || part instanceof InQuery ? new Not(Literal.TRUE) : part);
        if (!plain.equals(expression)) {
            return of(plain);
        }
        if (References.hasSubquery(expression)) {
            throw new NotStreamable("the subquery across keyspaces in", expression);
        }
        return describe(
                        overStandIns(expression),
                        context.catalog().keyspaces().getFirst().name())
                .getFirst();
    }

    /** Adds the tables that the node names, each after those that it names in turn, as JSON_TABLE and LATERAL do. */
    private void addTables(Node node, Map<String, TableExpression> tables) {
        for (String alias : References.freeAliases(node)) {
            if (!tables.containsKey(alias)) {
                TableExpression table = bound.source(alias).reference();
                addTables(table, tables);
                tables.put(
                        alias,
                        table instanceof Derived derived
                                        && !References.freeAliases(derived).isEmpty()
                                ? new Derived(derived.query(), alias, derived.columns(), true)
                                : table);
            }
        }
    }

    /** No one server has all the tables, so an empty JSON_TABLE stands in for their columns. */
    private Select overStandIns(Expression expression) {
        List<Column> columns =
                Expressions.find(expression, Column.class).stream().distinct().toList();
        StringJoiner definitions = new StringJoiner(", ", "'$[*]' columns (", ")");
        for (int i = 0; i < columns.size(); i++) {
            ValueType type = of(columns.get(i));
            String definition = TypedSql.columnDefinition(type);
            if (definition == null) {
                throw new NotStreamable("the computing across keyspaces of", expression);
            }
            String width = NARROW_INTEGERS.getOrDefault(type.column().type(), "bigint");
            definitions.add("c" + i + " " + definition.replace("bigint", width) + " path '$'");
        }
        Expression replaced = Expressions.transform(
                expression, part -> part instanceof Column column ? Column.of("c" + columns.indexOf(column)) : part);
        return probe(
                replaced, List.of(new JsonTable(Literal.string("[]"), definitions.toString(), List.of(), "stand_ins")));
    }

    private static Select probe(Expression expression, List<TableExpression> from) {
        Select probe = Selects.of(List.of(expression), from);
        // ONLY_FULL_GROUP_BY wants every column beside an aggregate to be grouped.
        return References.hasAggregate(expression)
                ? probe.withGroupBy(List.copyOf(Expressions.find(expression, Column.class).stream()
                        .distinct()
                        .toList()))
                : probe;
    }

    private List<ValueType> describe(Query query, String keyspace) {
        if (lacksCte(query)) {
            throw new NotStreamable("the recursive CTE");
        }
        Query complete = Rewriter.ofExpressions(
                        part -> part instanceof Argument ? TypedSql.typed(of(part), null) : part)
                .query(query);
        return Objects.requireNonNull(context.describer())
                .describe(keyspace, Printer.print(bound.localized(complete, keyspace)))
                .stream()
                .map(column -> ValueType.of(column.type(), context.collations()))
                .toList();
    }

    /** Whether the query names a CTE that is defined outside it. */
    private boolean lacksCte(Query query) {
        List<Cte> defined = Rewriter.find(query, With.class).stream()
                .flatMap(with -> with.ctes().stream())
                .toList();
        return Rewriter.find(query, TableExpression.Table.class).stream()
                .filter(table -> bound.sources().get(table.visibleName()) instanceof Source.Generated)
                .anyMatch(table -> defined.stream()
                        .noneMatch(
                                cte -> cte.name().equalsIgnoreCase(table.name().name())));
    }

    private ValueType refine(Expression expression, ValueType type) {
        if (!type.isString()) {
            return type;
        }
        boolean disguised = bound.ingredients(expression).stream().anyMatch(part -> switch (part) {
            case Column column ->
                bound.definitionOf(column) instanceof org.shardscope.engine.catalog.schema.Column stored
                        && DISGUISED_AS_TEXT.contains(stored.dataType());
            case KeywordCall call ->
                DISGUISED_AS_TEXT.stream().anyMatch(call.pieces().getLast()::contains);
            default -> false;
        });
        if (disguised) {
            return type.asOpaque();
        }
        // A server may sort MIN or MAX of an ENUM by position, though it does not flag them.
        boolean enumerated = expression instanceof Aggregate call
                && !call.name().equals("group_concat")
                && of(call.arguments().getFirst()).is(Kind.ENUMERATED);
        return enumerated ? new ValueType(Kind.ENUMERATED, type.column(), type.collation()) : type;
    }

    /** Offline, only a column's collation is known. That is enough to show it in a plan. */
    private ValueType guess(Expression expression) {
        Collation collation = expression instanceof Column column
                        && bound.definitionOf(column) instanceof org.shardscope.engine.catalog.schema.Column stored
                        && stored.collation() instanceof String name
                ? context.collations().byName(name).orElse(null)
                : null;
        return new ValueType(Kind.UNKNOWN, ColumnType.TEXT, collation);
    }
}
