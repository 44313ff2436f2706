package org.shardscope.app.workbench.schema;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.client.ClusterException;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.SelectItem;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableName;

/**
 * The one table whose rows a result shows. The statement tells, since a server names a table for the columns of views,
 * groups and joins too.
 *
 * @param definition empty for a view
 * @param columns for each of the result's, the table's column that it shows as it is
 */
public record ResultTable(
        String keyspace,
        TableDetails details,
        Optional<CreateTable> definition,
        List<Optional<TableStructure.Column>> columns) {
    /** It fails with the reason why the statement's rows are not those of one table. */
    static TableName source(ParsedSql statement) throws ClusterException {
        if (!(statement.tree().orElse(null) instanceof Query.Select select)
                || select.from().isEmpty()) {
            throw new ClusterException("Its rows are not those of a plain SELECT from one table.");
        }
        if (select.from().size() > 1 || !(select.from().getFirst() instanceof TableExpression.Table table)) {
            throw new ClusterException("It comes from a join or a subquery, not from one table.");
        }
        Stream<Expression> computed = Stream.of(
                        select.items().stream()
                                .flatMap(item -> item instanceof SelectItem.Item one
                                        ? Stream.of(one.expression())
                                        : Stream.<Expression>empty()),
                        Stream.ofNullable(select.having()),
                        select.orderBy().stream().map(OrderItem::expression))
                .flatMap(Function.identity());
        if (select.distinct() || !select.groupBy().isEmpty() || computed.anyMatch(ResultTable::aggregates)) {
            throw new ClusterException(
                    "Each of its rows may stand for several, as it has DISTINCT, GROUP BY or an aggregate.");
        }
        return table.name();
    }

    /** Blocks. It fails with the reason why there is no such table. */
    public static ResultTable of(
            SchemaCatalog catalog, ParsedSql statement, String currentKeyspace, List<ResultColumn> shown)
            throws ClusterException {
        TableName table = source(statement);
        Query.Select select = (Query.Select) statement.tree().orElseThrow();
        String keyspace = requireNonNullElse(table.schema(), currentKeyspace);
        if (keyspace.isEmpty()) {
            throw new ClusterException("Neither the statement nor the tab names the table's keyspace.");
        }
        String name = table.name();
        Optional<List<Optional<TableStructure.Column>>> columns =
                matched(select, catalog.details(keyspace, name).structure(), shown);
        if (columns.isEmpty()) {
            catalog.forget(keyspace, name);
            columns = matched(select, catalog.details(keyspace, name).structure(), shown);
        }
        return new ResultTable(
                keyspace,
                catalog.details(keyspace, name),
                catalog.created(keyspace, name),
                columns.orElseThrow(
                        () -> new ClusterException("Its columns are not those that " + name + " has now.")));
    }

    private static boolean aggregates(Expression expression) {
        return expression instanceof Expression.Aggregate
                || expression.children().stream().anyMatch(ResultTable::aggregates);
    }

    static Optional<List<Optional<TableStructure.Column>>> matched(
            Query.Select select, TableStructure table, List<ResultColumn> shown) {
        long visible =
                table.columns().stream().filter(column -> !column.invisible()).count();
        List<Optional<TableStructure.Column>> columns = new ArrayList<>();
        for (SelectItem item : select.items()) {
            for (int i = 0; i < (item instanceof SelectItem.Star ? visible : 1) && columns.size() < shown.size(); i++) {
                Optional<String> name = item instanceof SelectItem.Item one
                        ? one.expression() instanceof Expression.Column column
                                ? Optional.of(column.name())
                                : Optional.empty()
                        : Optional.of(shown.get(columns.size()).name());
                if (name.isPresent() && name.flatMap(table::column).isEmpty()) {
                    return Optional.empty();
                }
                columns.add(name.flatMap(table::column));
            }
        }
        return Optional.of(columns).filter(all -> all.size() == shown.size());
    }

    public String name() {
        return details.structure().name();
    }

    /** The table as SQL, whatever keyspace the session is in. */
    public String qualified() {
        return Printer.print(new TableName(keyspace, name()));
    }

    /** Where the result first shows that column, or -1. */
    public int indexOf(String column) {
        return columns.stream()
                .map(shown -> shown.filter(known -> known.name().equalsIgnoreCase(column))
                        .isPresent())
                .toList()
                .indexOf(true);
    }
}
