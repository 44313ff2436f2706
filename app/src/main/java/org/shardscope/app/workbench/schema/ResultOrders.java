package org.shardscope.app.workbench.schema;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.app.sqltext.ReadOnlyRule;
import org.shardscope.app.workbench.rows.ColumnOrder;
import org.shardscope.app.workbench.session.GuardedSession;
import org.shardscope.app.workbench.session.TargetParts;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;
import org.shardscope.client.topology.Shard;
import org.shardscope.collations.CharacterSet;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Collations;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;

/** Finds the collations of a result's columns. The result itself names only the character set that it was sent in. */
public final class ResultOrders {
    private ResultOrders() {}

    /** Blocks. A column whose collation no server tells gets that of a server's own literals, and is named to {@code assumed}. */
    public static List<ColumnOrder> of(
            ClusterConnection connection,
            SchemaCatalog catalog,
            ParsedSql statement,
            String target,
            List<ResultColumn> columns,
            Consumer<String> assumed) {
        Collations known = Collations.of(statement.dialect().isMariaDb() ? ServerKind.MARIADB : ServerKind.MYSQL);
        Supplier<List<String>> probed = Suppliers.memoize(() -> probe(connection, statement, target, columns.size()));
        List<ColumnOrder> orders = new ArrayList<>();
        for (ResultColumn column : columns) {
            if (!ColumnOrder.needsCollation(column)) {
                orders.add(new ColumnOrder(column, Optional.empty(), List.of()));
                continue;
            }
            Optional<TableStructure.Column> origin = origin(catalog, column).filter(TableStructure.Column::isText);
            Optional<Collation> collation = origin.map(TableStructure.Column::collation)
                    .or(() -> probed.get().stream().skip(orders.size()).findFirst())
                    .flatMap(known::byName);
            if (collation.isEmpty()) {
                assumed.accept(column.name());
            }
            Optional<TableStructure.Column> listed = origin.filter(TableStructure.Column::hasMembers);
            orders.add(new ColumnOrder(
                    listed.map(members -> new ResultColumn(
                                    column.name(), members.type().toUpperCase(Locale.ROOT), column.kind()))
                            .orElse(column),
                    collation.or(() -> known.characterSet("utf8mb4").map(CharacterSet::defaultCollation)),
                    listed.map(TableStructure.Column::members).orElse(List.of())));
        }
        return orders;
    }

    private static Optional<TableStructure.Column> origin(SchemaCatalog catalog, ResultColumn column) {
        ResultColumn.Origin origin = column.origin().orElse(null);
        try {
            return origin == null || origin.database().isEmpty()
                    ? Optional.empty()
                    : catalog.details(catalog.keyspaceOf(origin.database()), origin.table())
                            .structure()
                            .column(origin.column());
        } catch (SqlFailure _) {
            return Optional.empty(); // A derived table, which the probe sees into.
        }
    }

    /** Has one server derive them, from the query with conditions that no row meets. */
    private static List<String> probe(ClusterConnection connection, ParsedSql statement, String target, int count) {
        if (!(statement.tree().orElse(null) instanceof Query query)
                || ReadOnlyRule.objection(statement).isPresent()) {
            return List.of();
        }
        Query empty = new Rewriter() {
            @Override
            public Query query(Query inner) {
                Query rewritten = super.query(inner);
                return rewritten instanceof Query.Select select
                        ? select.withWhere(Expression.Literal.FALSE)
                                .withHaving(Expression.Literal.FALSE)
                                .withLock(null)
                        : rewritten;
            }
        }.query(query);
        List<String> names = IntStream.range(0, count).mapToObj(i -> "c" + i).toList();
        String sql = "WITH shardscope (%s) AS (%s) SELECT %s FROM (SELECT 1) one LEFT JOIN shardscope ON FALSE"
                .formatted(
                        String.join(", ", names),
                        Printer.print(empty),
                        names.stream().map(name -> "COLLATION(" + name + ")").collect(joining(", ")));
        TargetParts parts = TargetParts.parse(target, connection.capabilities().sharded());
        String shard = connection.topology().current().keyspace(parts.keyspace()).stream()
                .flatMap(keyspace -> keyspace.servingShards().stream())
                .map(Shard::name)
                .findFirst()
                .orElse("");
        try (SqlSession session = GuardedSession.unattended(
                connection, new TargetParts(parts.keyspace(), shard, parts.tabletType()).toString())) {
            return TextRows.read(session, sql).getFirst();
        } catch (SqlFailure _) {
            return List.of(); // It reads another keyspace, or a table of its own session.
        }
    }
}
