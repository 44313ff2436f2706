package org.shardscope.app.advise.routing;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.shardscope.app.sqltext.Placeholders;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableName;

/** Makes a logged statement name the schema's tables: without their old database, and in the schema's spelling. */
final class SchemaSpelling extends Rewriter {
    private final AdvisedSchema database;

    /** A digest has a name in capitals if it is also a keyword, and some servers ignore case. */
    private final Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    SchemaSpelling(AdvisedSchema database) {
        this.database = database;
        database.schema().tables().keySet().forEach(name -> spellings.put(name, name));
        database.schema().views().keySet().forEach(name -> spellings.put(name, name));
    }

    Statement localize(Statement statement, boolean fromDigest) {
        Statement local = statement(statement);
        return fromDigest && local instanceof Statement.Insert insert ? withWholeRows(insert) : local;
    }

    @Override
    public TableExpression table(TableExpression expression) {
        if (!(expression instanceof TableExpression.Table table)) {
            return super.table(expression);
        }
        String qualifier = table.name().schema();
        if (qualifier != null && Catalog.isSystemSchema(qualifier)) {
            return table;
        }
        return table.withName(TableName.of(spelling(table.name().name())))
                .withAlias(table.alias() == null ? null : spelling(table.alias()));
    }

    @Override
    public Expression expression(Expression expression) {
        return expression instanceof Expression.Column(var _, String table, String name) && table != null
                ? Expression.Column.of(spelling(table), name)
                : super.expression(expression);
    }

    private String spelling(String name) {
        return database.schema().tables().containsKey(name) ? name : spellings.getOrDefault(name, name);
    }

    private Statement.Insert withWholeRows(Statement.Insert insert) {
        TableSchema table = database.schema().tables().get(insert.table().name().name());
        if (table == null || !(insert.source() instanceof Query.Values values)) {
            return insert;
        }
        int width = insert.columns().isEmpty()
                ? (int) table.columns().stream()
                        .filter(column -> !column.invisible())
                        .count()
                : insert.columns().size();
        List<List<Expression>> rows = new ArrayList<>();
        for (int row = 0; row < values.rows().size(); row++) {
            rows.add(IntStream.range(row * width, (row + 1) * width)
                    .<Expression>mapToObj(index -> Expression.Literal.string(Placeholders.madeUp(index)))
                    .toList());
        }
        return insert.withSource(insert.columns(), Query.Values.of(rows));
    }
}
