package org.shardscope.engine.gateway.session;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.exec.shard.SideConnection;
import org.shardscope.engine.gateway.schema.HiddenKey;
import org.shardscope.engine.gateway.session.cache.StatementFacts;
import org.shardscope.engine.sql.CellForm;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.SelectItem;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.tablet.query.PlanType;
import org.shardscope.engine.tablet.replicaset.TabletSettings;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.ColumnType;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Reply;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/**
 * Queries on information_schema, which one shard answers with the engine's own objects left out. A server knows only its
 * own keyspace, so it is lent the rows of any other that the query may ask about.
 */
final class SystemSchema extends Rewriter {
    private static final String NAME = "information_schema";
    private static final int LENT_AT_ONCE = 500;
    private static final String NOT_INTERNAL =
            " NOT IN ('_vt', '_vt_gather', '_vt_shadow', '_vt_retired',  'performance_schema')";
    private static final String NOT_HIDDEN_KEY = " <> '" + HiddenKey.NAME + "'";
    private static final Map<String, String> FILTERS = Map.of(
            "schemata", "schema_name" + NOT_INTERNAL,
            "tables", "table_schema" + NOT_INTERNAL,
            "columns", "table_schema" + NOT_INTERNAL + " AND column_name" + NOT_HIDDEN_KEY,
            "statistics", "table_schema" + NOT_INTERNAL + " AND index_name" + NOT_HIDDEN_KEY,
            "key_column_usage", "table_schema" + NOT_INTERNAL + " AND constraint_name" + NOT_HIDDEN_KEY,
            "table_constraints", "table_schema" + NOT_INTERNAL + " AND constraint_name" + NOT_HIDDEN_KEY);

    /** The tables that describe a database's objects, by the column that names it. The rest are alike in all keyspaces. */
    private static final Map<String, Set<String>> PER_KEYSPACE = Map.of(
            "schema_name", Set.of("schemata", "schemata_extensions", "column_statistics"),
            "constraint_schema", Set.of("referential_constraints", "check_constraints", "table_constraints_extensions"),
            "table_schema",
                    Set.of(
                            "tables",
                            "tables_extensions",
                            "columns",
                            "columns_extensions",
                            "statistics",
                            "views",
                            "partitions",
                            "key_column_usage",
                            "table_constraints",
                            "st_geometry_columns",
                            "view_table_usage"));

    private final SessionState session;
    private final List<String> loans = new ArrayList<>();
    private boolean borrows;

    SystemSchema(SessionState session) {
        this.session = session;
    }

    static boolean isNamed(@Nullable String schema) {
        return NAME.equalsIgnoreCase(schema);
    }

    /** Whether the statement reads information_schema. If so it may read no keyspace's table. */
    static boolean isReadBy(StatementFacts facts, SessionState session) {
        if (facts.tables.stream().noneMatch(table -> isNamed(table.schema()))) {
            return false;
        }
        for (TableName table : facts.tables) {
            boolean isCte = table.schema() == null
                    && facts.cteNames.contains(table.name())
                    && !requireNonNull(session.catalog()
                                    .keyspace(session.anyKeyspace())
                                    .schema())
                            .tables()
                            .containsKey(table.name());
            if (!isCte && !isNamed(table.schema())) {
                throw SqlError.unsupported("information_schema and a keyspace's table in one statement");
            }
        }
        return true;
    }

    Reply run(Statement statement) {
        List<String> keyspaces = keyspacesFor(statement);
        borrows = keyspaces.size() > 1;
        String sql = Printer.print(statement(statement));
        if (!borrows) {
            return session.onOneShard(
                    keyspaces.isEmpty() ? session.anyKeyspace() : keyspaces.getFirst(), sql, PlanType.SELECT);
        }
        return session.link.run(false, session.diagnostics, shards -> {
            SideConnection scratch = shards.scratch(keyspaces.getFirst());
            for (int i = 0; i < loans.size(); i++) {
                scratch.execute(
                        "CREATE TEMPORARY TABLE %s SELECT * FROM %s.%s LIMIT 0".formatted(loan(i), NAME, loans.get(i)));
                for (String other : keyspaces.subList(1, keyspaces.size())) {
                    String select = "SELECT * FROM %s WHERE %s = %s"
                            .formatted(
                                    "(" + visible(loans.get(i)) + ") AS own",
                                    keyspaceColumn(loans.get(i)),
                                    Literal.string(other).sql());
                    lend((RowStream) shards.onAnyShard(other, select, PlanType.SELECT), loan(i), scratch);
                }
            }
            return scratch.execute(sql);
        });
    }

    private void lend(RowStream rows, String table, SideConnection scratch) {
        List<ColumnType> types =
                rows.columns().stream().map(ColumnDefinition::type).toList();
        for (List<Row> batch : Lists.partition(rows.toList(), LENT_AT_ONCE)) {
            scratch.execute(batch.stream()
                    .map(row -> IntStream.range(0, types.size())
                            .mapToObj(i -> CellForm.of(types.get(i).type())
                                    .literal(row.bytes(i), "utf8mb4")
                                    .sql())
                            .collect(Collectors.joining(", ", "(", ")")))
                    .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", "")));
        }
    }

    private static String loan(int number) {
        return TabletSettings.SCRATCH + ".lent" + number;
    }

    /** All of them, unless each SELECT on their objects compares the schema with names. */
    private List<String> keyspacesFor(Statement statement) {
        List<String> all =
                session.catalog().keyspaces().stream().map(Keyspace::name).toList();
        Set<String> named = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Query.Select select : Rewriter.find(statement, Query.Select.class)) {
            if (select.from().stream().anyMatch(SystemSchema::describesKeyspaces)) {
                List<String> names = Expressions.conjuncts(select.where()).stream()
                        .flatMap(SystemSchema::schemasIn)
                        .toList();
                named.addAll(names.isEmpty() ? all : names);
            }
        }
        return all.stream().filter(named::contains).toList();
    }

    private static boolean describesKeyspaces(TableExpression from) {
        return switch (from) {
            case TableExpression.Table table ->
                isNamed(table.name().schema())
                        && keyspaceColumn(table.name().name().toLowerCase(Locale.ROOT)) != null;
            case TableExpression.Join join -> describesKeyspaces(join.left()) || describesKeyspaces(join.right());
            case TableExpression.TableList list -> list.tables().stream().anyMatch(SystemSchema::describesKeyspaces);
            default -> false;
        };
    }

    private static Stream<String> schemasIn(Expression condition) {
        boolean equates = (condition instanceof Expression.Binary binary && binary.operator() == Operator.EQUAL)
                || (condition instanceof Expression.InList list && !list.negated());
        List<Expression> sides = condition.children();
        return equates
                        && sides.getFirst() instanceof Expression.Column column
                        && column.name().toLowerCase(Locale.ROOT).contains("schema")
                        && sides.stream()
                                .skip(1)
                                .allMatch(side -> side instanceof Literal value && value.kind() == Literal.Kind.STRING)
                ? sides.stream().skip(1).map(side -> ((Literal) side).value())
                : Stream.empty();
    }

    private static @Nullable String keyspaceColumn(String table) {
        return PER_KEYSPACE.keySet().stream()
                .filter(column -> PER_KEYSPACE.getOrDefault(column, Set.of()).contains(table))
                .findFirst()
                .orElse(null);
    }

    private static String visible(String table) {
        return "SELECT * FROM " + NAME + "." + table + " WHERE " + FILTERS.getOrDefault(table, "TRUE");
    }

    @Override
    public TableExpression table(TableExpression expression) {
        if (expression instanceof TableExpression.Table table && describesKeyspaces(table)) {
            String name = table.name().name().toLowerCase(Locale.ROOT);
            String sql = visible(name);
            if (borrows) {
                sql += " UNION ALL SELECT * FROM " + loan(loans.size());
                loans.add(name);
            }
            return TableExpression.Derived.of(
                    (Query) Parser.parse(sql, session.dialect),
                    table.alias() == null || table.alias().equalsIgnoreCase(name) ? name : table.alias());
        }
        return super.table(expression);
    }

    /** MariaDB names a result as its column was typed, but not if that is a derived table's. */
    @Override
    public Query query(Query query) {
        Query rewritten = super.query(query);
        return session.dialect.isMariaDb() && rewritten instanceof Query.Select select
                ? select.withItems(select.items().stream()
                        .map(entry -> entry instanceof SelectItem.Item item
                                        && item.alias() == null
                                        && item.expression() instanceof Expression.Column column
                                ? new SelectItem.Item(column, column.name(), item.sourceText())
                                : entry)
                        .toList())
                : rewritten;
    }

    /** The server ignores the case of these tables' names, but not of the aliases that now stand for them. */
    @Override
    public Expression expression(Expression expression) {
        if (expression instanceof Expression.Column column
                && column.table() != null
                && keyspaceColumn(column.table().toLowerCase(Locale.ROOT)) != null) {
            return Expression.Column.of(column.table().toLowerCase(Locale.ROOT), column.name());
        }
        return super.expression(expression);
    }
}
