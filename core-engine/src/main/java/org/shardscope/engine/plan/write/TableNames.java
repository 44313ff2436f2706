package org.shardscope.engine.plan.write;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Cte;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** The tables that a write names anywhere, and their names on a shard. */
final class TableNames {

    private final Statement statement;
    private final PlanContext context;
    private final Set<String> cteNames = new HashSet<>();
    private final List<TableExpression.Table> named;

    TableNames(Statement statement, PlanContext context) {
        this.statement = statement;
        this.context = context;
        List<Cte> ctes = new ArrayList<>(
                switch (statement) {
                    case Statement.Update update -> update.with().list();
                    case Statement.Delete delete -> delete.with().list();
                    default -> List.of();
                });
        Rewriter.find(statement, Query.With.class).forEach(with -> ctes.addAll(with.ctes()));
        ctes.forEach(cte -> cteNames.add(cte.name()));
        this.named = Rewriter.find(statement, TableExpression.Table.class).stream()
                .filter(table -> !isCte(table.name()))
                .toList();
    }

    boolean isCte(TableName name) {
        return name.schema() == null && cteNames.contains(name.name());
    }

    /** Null for a view, a CTE or a table of the server's own. */
    @Nullable
    Table find(TableName name) {
        if (isCte(name)
                || (name.schema() != null && Catalog.isSystemSchema(name.schema()))
                || viewKeyspace(name) != null) {
            return null;
        }
        return context.catalog().findTable(name.schema(), name.name(), context.keyspace());
    }

    /** The table that a write to this name changes. */
    WrittenTable written(TableName name) {
        Keyspace ofView = viewKeyspace(name);
        Table table = ofView == null ? find(name) : ofView.sharded() ? null : ofView.findTable(name.name());
        if (table == null) {
            throw SqlError.unsupported("writes to '%s', which is not a base table of a keyspace".formatted(name));
        }
        if (table.schema() == null
                && table.keyspace().schema() != null
                && table.keyspace().sharded()) {
            throw new SqlError(ErrorCode.NO_SUCH_TABLE, "Table '%s' doesn't exist".formatted(table));
        }
        return new WrittenTable(context.catalog(), table).requireWritable();
    }

    /** Whether every named table or view, or a copy of it, is in this keyspace. */
    boolean allIn(Keyspace keyspace) {
        return named.stream().allMatch(reference -> {
            Table table = find(reference.name());
            Keyspace home = table == null
                    ? viewKeyspace(reference.name())
                    : nearest(table, keyspace).keyspace();
            return home != null && home.name().equals(keyspace.name());
        });
    }

    int count() {
        return named.size();
    }

    /** The statement with routing rules applied, and with this keyspace's copies in the place of reference tables. */
    Statement localTo(Keyspace keyspace) {
        return new Rewriter() {
            @Override
            public TableExpression table(TableExpression expression) {
                return expression instanceof TableExpression.Table reference
                        ? local(reference, keyspace)
                        : super.table(expression);
            }

            @Override
            public Expression expression(Expression expression) {
                return expression instanceof Expression.Column(String schema, String table, String name)
                                && schema != null
                                && context.catalog().routingRules().redirects(schema, table)
                        ? new Expression.Column(null, table, name)
                        : super.expression(expression);
            }
        }.statement(statement);
    }

    TableExpression.Table local(TableExpression.Table reference, Keyspace keyspace) {
        TableName name = reference.name();
        Table found = find(name);
        if (found == null) {
            return reference;
        }
        Table table = nearest(found, keyspace);
        String written = name.schema() == null ? context.keyspace() : name.schema();
        if (table.name().equals(name.name())
                && (written == null || written.equals(table.keyspace().name()))) {
            return reference;
        }
        TableExpression.Table renamed =
                reference.withName(new TableName(table.keyspace().name(), table.name()));
        return reference.alias() == null && !table.name().equals(name.name()) && isQualifier(name.name())
                ? renamed.withAlias(name.name())
                : renamed;
    }

    /** An alias is added only where it is needed, since MariaDB allows none in a single-table DELETE. */
    private boolean isQualifier(String name) {
        return named.size() > 1
                || (statement instanceof Statement.Delete delete
                        && !delete.targets().isEmpty())
                || statement instanceof Statement.Update
                || Rewriter.find(statement, Expression.Column.class).stream()
                        .anyMatch(column -> name.equals(column.table()));
    }

    private Table nearest(Table table, Keyspace keyspace) {
        if (table.kind() == Table.Kind.ORDINARY) {
            return table;
        }
        return context.catalog().copiesOf(table).stream()
                .filter(copy -> copy.keyspace().name().equals(keyspace.name()))
                .findFirst()
                .orElse(table);
    }

    private @Nullable Keyspace viewKeyspace(TableName name) {
        return context.catalog().findViewKeyspace(name.schema(), name.name(), context.keyspace());
    }
}
