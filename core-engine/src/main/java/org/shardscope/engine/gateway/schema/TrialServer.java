package org.shardscope.engine.gateway.schema;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.gateway.shard.ServedTablets;
import org.shardscope.engine.inspect.SchemaReader;
import org.shardscope.engine.plan.write.ExactValues;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.CellForm;
import org.shardscope.engine.sql.ColumnSpec;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.TableElement;
import org.shardscope.engine.tablet.query.ConnectionSettings;
import org.shardscope.engine.tablet.query.PooledConnection;
import org.shardscope.engine.tablet.replicaset.TabletSettings;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;
import org.shardscope.engine.wire.ServerConnection;

/** One shard's server, on which a {@link KeyTrial} makes tables outside the keyspace and the binary log. */
final class TrialServer implements AutoCloseable {
    private static final int BYTES_PER_INSERT = 256 << 10;

    /** A table as it will be. {@code origin} gives the stored column that has a column's values, if any does. */
    record Shape(Table table, CreateTable definition, Function<String, @Nullable Column> origin) {}

    private final Catalog catalog;
    private final ServedTablets tablets;
    private final PooledConnection bench;
    private final ServerConnection server;
    private final ConnectionSettings settings;
    private final Runnable checkInterrupt;

    TrialServer(
            Catalog catalog,
            ServedTablets tablets,
            ShardId shard,
            ConnectionSettings settings,
            Runnable checkInterrupt) {
        this.catalog = catalog;
        this.tablets = tablets;
        this.settings = settings;
        this.checkInterrupt = checkInterrupt;
        this.bench = tablets.primary(shard).queries().borrow(settings);
        this.server = bench.server();
        bench.retire();
        try {
            server.update("SET sql_log_bin = 0, foreign_key_checks = 0, unique_checks = 1");
            server.update("USE " + TabletSettings.SCRATCH);
        } catch (SqlError e) {
            bench.close();
            throw e;
        }
    }

    ServerConnection server() {
        return server;
    }

    /** The client's. */
    ConnectionSettings settings() {
        return settings;
    }

    /** Makes a temporary table of these columns and keys, copies the rows of all shards into it, and counts them. */
    long gather(String name, Shape shape, List<String> names, Predicate<TableElement> keys, List<String> more) {
        WrittenTable table = new WrittenTable(catalog, shape.table());
        List<Column> columns = table.withSources(names);
        define(shape.definition()
                .asTemporary(
                        name,
                        keys.or(element -> element instanceof ColumnSpec spec
                                && columns.stream().anyMatch(column -> column.isNamed(spec.name()))),
                        more));
        List<Column> filled = columns.stream()
                .filter(column -> !column.generated() && shape.origin().apply(column.name()) != null)
                .toList();
        List<Column> read = filled.stream()
                .map(column -> requireNonNull(shape.origin().apply(column.name())))
                .toList();
        String insert = "INSERT INTO %s (%s) VALUES "
                .formatted(
                        Printer.identifier(name),
                        filled.stream()
                                .map(column -> Printer.identifier(column.name()))
                                .collect(joining(", ")));
        long rows = 0;
        List<ShardId> shards = shape.table().shards();
        for (ShardId shard : table.sharded() ? shards : shards.subList(0, 1)) {
            rows += copy(shard, shape.table().name(), read, insert);
        }
        return rows;
    }

    private long copy(ShardId shard, String table, List<Column> columns, String insert) {
        String select = Stream.concat(
                        columns.stream()
                                .map(column -> Printer.print(
                                        ExactValues.ofColumn(Expression.Column.of(column.name()), column))),
                        Stream.of("1"))
                .collect(joining(", ", "SELECT ", " FROM " + Printer.identifier(table)));
        long count = 0;
        try (PooledConnection source = tablets.primary(shard).queries().borrow(settings);
                RowStream rows = (RowStream) source.server().execute(select)) {
            StringJoiner values = new StringJoiner(", ");
            for (Row row = rows.next(); row != null; ) {
                StringJoiner cells = new StringJoiner(", ", "(", ")");
                for (int i = 0; i < columns.size(); i++) {
                    cells.add(CellForm.of(rows.columns().get(i).type().type())
                            .literal(
                                    row.bytes(i),
                                    requireNonNullElse(
                                            columns.get(i).charset(),
                                            columns.get(i).dataType().equals("json") ? "utf8mb4" : "binary"))
                            .sql());
                }
                values.add(cells.toString());
                row = rows.next();
                if (row == null || values.length() > BYTES_PER_INSERT) {
                    checkInterrupt.run();
                    count += server.update(insert + values).affectedRows();
                    values = new StringJoiner(", ");
                }
            }
        }
        return count;
    }

    CreateTable definition(String database, String table) {
        return leniently(
                () -> new SchemaReader(server, database).createTable(table).orElseThrow());
    }

    void define(String sql) {
        leniently(() -> server.update(sql));
    }

    /** A definition that a server has shown must not depend on the client's sql_mode. */
    private <T> T leniently(Supplier<T> work) {
        bench.apply(settings.with("sql_mode", "''"));
        try {
            return work.get();
        } finally {
            bench.apply(settings);
        }
    }

    @Override
    public void close() {
        bench.close();
    }
}
