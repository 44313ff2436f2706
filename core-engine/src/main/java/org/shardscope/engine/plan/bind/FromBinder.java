package org.shardscope.engine.plan.bind;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.ViewSchema;
import org.shardscope.engine.plan.bind.NameScope.Field;
import org.shardscope.engine.plan.bind.NameScope.Range;
import org.shardscope.engine.plan.bind.NameScope.Visible;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Cte;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.With;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.sql.TableExpression.Join;
import org.shardscope.engine.sql.TableExpression.JsonTable;
import org.shardscope.engine.sql.TableExpression.TableList;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Resolves the tables of a FROM clause, and works out which columns they offer. */
final class FromBinder {

    record Bound(List<TableExpression> tables, Visible visible) {
        TableExpression asOne() {
            return tables.size() == 1 ? tables.getFirst() : new TableList(tables);
        }
    }

    private final PlanContext context;
    private final BindingState findings;
    private final Binder binder;
    private final Set<String> openViews = new HashSet<>();

    FromBinder(PlanContext context, BindingState findings, Binder binder) {
        this.context = context;
        this.findings = findings;
        this.binder = binder;
    }

    Bound bind(List<TableExpression> from, Environment environment) {
        return list(from, environment, Visible.NOTHING);
    }

    /** {@code before} holds the tables to the left, which LATERAL and JSON_TABLE may use. */
    private Bound list(List<TableExpression> from, Environment environment, Visible before) {
        List<TableExpression> tables = new ArrayList<>();
        Visible visible = Visible.NOTHING;
        for (TableExpression entry : from) {
            Bound bound = entry(entry, environment, before.and(visible));
            tables.add(bound.asOne());
            visible = visible.and(bound.visible());
        }
        return new Bound(tables, visible);
    }

    private Bound entry(TableExpression entry, Environment environment, Visible before) {
        return switch (entry) {
            case TableExpression.Table table -> table(table, environment);
            case TableList list -> list(list.tables(), environment, before);
            case Join join -> join(join, environment, before);
            case Derived derived ->
                nested(
                        derived,
                        derived.lateral()
                                ? environment.inside(NameScope.of(environment.outer(), before))
                                : environment);
            case JsonTable table -> {
                Expression document = binder.names(NameScope.of(environment.outer(), before), environment)
                        .expression(table.document());
                String alias = findings.uniqueAlias(table.alias());
                JsonTable bound = new JsonTable(document, table.definition(), table.columns(), alias);
                yield single(new Source.Generated(bound), range(table.alias(), alias, table.columns()));
            }
        };
    }

    private Bound table(TableExpression.Table reference, Environment environment) {
        TableName name = reference.name();
        String visibleName = reference.visibleName();
        Ctes cte = Ctes.find(environment.ctes(), name);
        if (cte != null) {
            return cte(cte, reference, environment);
        }
        String schema = name.schema() != null ? name.schema() : environment.keyspace();
        if (schema != null && Catalog.isSystemSchema(schema)) {
            String alias = findings.uniqueAlias(visibleName);
            TableExpression.Table bound =
                    reference.withName(new TableName(schema, name.name())).withAlias(alias);
            if (name.schema() == null) {
                findings.written(name, Map.of());
            }
            return single(new Source.SystemTable(bound), range(visibleName, alias, List.of()));
        }
        Keyspace viewKeyspace = context.catalog().findViewKeyspace(schema, name.name(), null);
        if (viewKeyspace != null && viewKeyspace.findView(name.name()) instanceof ViewSchema view) {
            findings.written(name, Map.of(viewKeyspace.name(), view.name()));
            return view(view, viewKeyspace, visibleName);
        }
        return stored(reference, schema);
    }

    private Bound stored(TableExpression.Table reference, @Nullable String schema) {
        Table table = context.catalog().findTable(schema, reference.name().name(), context.tabletType());
        boolean copied = table.kind() == Table.Kind.REFERENCE || table.kind() == Table.Kind.UNSHARDED;
        List<Table> copies = copied
                ? Stream.concat(Stream.of(table), context.catalog().copiesOf(table).stream())
                        .distinct()
                        .toList()
                : List.of(table);
        Map<String, String> names = new HashMap<>();
        copies.forEach(copy -> names.putIfAbsent(copy.keyspace().name(), copy.name()));
        findings.written(reference.name(), names);

        String alias = findings.uniqueAlias(reference.visibleName());
        TableExpression.Table bound = reference
                .withName(new TableName(table.keyspace().name(), table.name()))
                .withAlias(alias);
        // With no schema, a vindex is the only sign that a column belongs to this table.
        var indexed = table.vindexes().stream()
                .flatMap(vindex -> vindex.columns().stream())
                .filter(name -> !table.columnsComplete() && table.findColumn(name) == null)
                .map(name -> table.column(name.toLowerCase(Locale.ROOT)))
                .distinct();
        List<Field> fields = Stream.concat(table.columns().stream(), indexed)
                .map(column -> new Field(column.name(), Column.of(alias, column.name()), column.invisible()))
                .toList();
        return single(
                new Source.Stored(bound, table, copies),
                new Range(schema, reference.visibleName(), alias, fields, table.columnsComplete()));
    }

    private Bound view(ViewSchema view, Keyspace keyspace, String visibleName) {
        String name = keyspace.name() + "." + view.name();
        if (!openViews.add(name)) {
            throw new SqlError(ErrorCode.RECURSIVE_VIEW, name + " contains view recursion");
        }
        Dialect stored =
                new Dialect(context.dialect().server(), context.dialect().version(), Set.of());
        Query query = (Query) Parser.parse(view.selectSql(), stored);
        if (context.dialect().has(Dialect.Mode.NO_BACKSLASH_ESCAPES)) {
            query = Rewriter.ofExpressions(FromBinder::withoutEscapes).query(query);
        }
        Bound bound = nested(
                new Derived(query, visibleName, view.columns(), false), new Environment(null, null, keyspace.name()));
        openViews.remove(name);
        return bound;
    }

    private static Expression withoutEscapes(Expression expression) {
        if (expression instanceof Literal text && text.kind() == Literal.Kind.STRING) {
            String introducer = text.introducer() == null ? "" : "_" + text.introducer();
            String quoted = "'" + text.value().replace("'", "''") + "'";
            return new Literal(text.kind(), introducer + quoted, text.value(), text.introducer());
        }
        return expression;
    }

    private Bound cte(Ctes found, TableExpression.Table reference, Environment environment) {
        if (found.form() instanceof Ctes.Recursive(List<String> columns)) {
            String alias = findings.uniqueAlias(reference.visibleName());
            return single(
                    new Source.Generated(reference.withAlias(alias)), range(reference.visibleName(), alias, columns));
        }
        return nested(
                new Derived(
                        found.cte().query(),
                        reference.visibleName(),
                        found.cte().columns(),
                        false),
                environment.inside(found.scope()).seeing(found.earlier()));
    }

    private Bound nested(Derived derived, Environment environment) {
        Binder.Named inner = binder.query(derived.query(), environment, new Binder.Exposed(derived.columns()));
        Query query = inner.query();
        // VALUES has no select list to take the names.
        if (query.firstSelect() == null) {
            query = withNames(query, inner.names());
        }
        String alias = findings.uniqueAlias(derived.alias());
        return single(
                new Source.Nested(new Derived(query, alias, List.of(), derived.lateral()), inner.names()),
                range(derived.alias(), alias, inner.names()));
    }

    private Query withNames(Query values, List<String> columns) {
        String name = findings.uniqueAlias("named");
        TableExpression.Table reference = TableExpression.Table.of(TableName.of(name), null);
        findings.define(name, new Source.Generated(reference));
        Select all = Selects.of(
                columns.stream().map(column -> Column.of(name, column)).toList(), List.of(reference));
        return new With(false, List.of(new Cte(name, columns, values)), all);
    }

    private static Range range(String name, String alias, List<String> columns) {
        List<Field> fields = columns.stream()
                .filter(column -> !column.equals(BoundQuery.ALL_COLUMNS))
                .map(column -> new Field(column, Column.of(alias, column), false))
                .toList();
        return new Range(null, name, alias, fields, !columns.isEmpty() && fields.size() == columns.size());
    }

    private Bound single(Source source, Range range) {
        findings.define(range.alias(), source);
        return new Bound(List.of(source.reference()), Visible.of(range));
    }

    private Bound join(Join join, Environment environment, Visible before) {
        Bound left = entry(join.left(), environment, before);
        Bound right = entry(join.right(), environment, before.and(left.visible()));
        boolean swapped = join.kind() == Join.Kind.RIGHT;
        Bound first = swapped ? right : left;
        Bound second = swapped ? left : right;
        Visible visible = left.visible().and(right.visible());
        Expression on = binder.names(NameScope.of(environment.outer(), visible), environment)
                .optional(join.on());
        if (join.natural() || !join.using().isEmpty()) {
            List<String> common = join.natural() ? commonNames(first.visible(), second.visible()) : join.using();
            List<Expression> equalities = new ArrayList<>();
            visible = new Visible(visible.ranges(), merge(first.visible(), second.visible(), common, equalities));
            on = Expressions.and(equalities);
        }
        Join.Kind kind = swapped ? Join.Kind.LEFT : join.kind();
        on = on == null && kind == Join.Kind.LEFT ? Literal.TRUE : on;
        return new Bound(List.of(Join.of(kind, first.asOne(), second.asOne(), on)), visible);
    }

    private static List<String> commonNames(Visible first, Visible second) {
        return first.fields().stream()
                .filter(field -> !field.hidden())
                .map(Field::name)
                .filter(name -> second.fields().stream()
                        .anyMatch(other -> !other.hidden() && other.name().equalsIgnoreCase(name)))
                .toList();
    }

    /** The fields of a USING join: the common ones once and first, in the first table's order, then the rest. */
    private List<Field> merge(Visible first, Visible second, List<String> common, List<Expression> equalities) {
        List<Field> shared = new ArrayList<>();
        List<Field> rest = new ArrayList<>(first.and(second).fields());
        for (String name : common) {
            Column kept = usingColumn(first, name);
            equalities.add(Expressions.equal(kept, usingColumn(second, name)));
            shared.add(new Field(kept.name(), kept, false));
            rest.removeIf(field -> field.name().equalsIgnoreCase(name));
        }
        List<Column> firstOrder = first.fields().stream().map(Field::column).toList();
        shared.sort(Comparator.comparing(field -> firstOrder.indexOf(field.column())));
        shared.addAll(rest);
        return shared;
    }

    private Column usingColumn(Visible side, String name) {
        List<Column> known = side.known(Column.of(name));
        List<Column> found = known.isEmpty() ? side.possible(Column.of(name)) : known;
        if (found.isEmpty()) {
            throw new SqlError(ErrorCode.UNKNOWN_COLUMN, "Unknown column '" + name + "' in 'from clause'");
        }
        if (found.size() > 1) {
            findings.problem(ErrorCode.AMBIGUOUS_NAME, "Column '" + name + "' in from clause is ambiguous");
        }
        return found.getFirst();
    }
}
