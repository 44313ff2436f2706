package org.shardscope.engine.gateway.session;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.gateway.schema.HiddenKey;
import org.shardscope.engine.gateway.session.cache.StatementFacts;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.SqlError;

/** Queries on information_schema, which one shard of a keyspace answers with the engine's own objects left out. */
final class SystemSchema extends Rewriter {
    private static final String NAME = "information_schema";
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

    private final Dialect dialect;

    SystemSchema(Dialect dialect) {
        this.dialect = dialect;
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

    /** The keyspace that the statement asks about. A server knows only its own. */
    static String keyspaceFor(Statement statement, SessionState session) {
        Catalog catalog = session.catalog();
        List<String> named = Rewriter.find(statement, Literal.class).stream()
                .map(Literal::value)
                .filter(value -> catalog.findKeyspace(value) != null)
                .distinct()
                .toList();
        if (named.size() != 1 && catalog.keyspaces().size() > 1) {
            throw SqlError.unsupported(
                    "information_schema across keyspaces. Compare the schema with one keyspace's name");
        }
        return named.isEmpty() ? session.anyKeyspace() : named.getFirst();
    }

    @Override
    public TableExpression table(TableExpression expression) {
        if (expression instanceof TableExpression.Table table
                && isNamed(table.name().schema())) {
            String name = table.name().name().toLowerCase(Locale.ROOT);
            String filter = FILTERS.get(name);
            if (filter != null) {
                Query visible =
                        (Query) Parser.parse("SELECT * FROM " + NAME + "." + name + " WHERE " + filter, dialect);
                return TableExpression.Derived.of(visible, table.alias() == null ? name : table.alias());
            }
        }
        return super.table(expression);
    }

    /** The server ignores the case of these tables' names, but not of the aliases that now stand for them. */
    @Override
    public Expression expression(Expression expression) {
        if (expression instanceof Expression.Column column
                && column.table() != null
                && FILTERS.containsKey(column.table().toLowerCase(Locale.ROOT))) {
            return Expression.Column.of(column.table().toLowerCase(Locale.ROOT), column.name());
        }
        return super.expression(expression);
    }
}
