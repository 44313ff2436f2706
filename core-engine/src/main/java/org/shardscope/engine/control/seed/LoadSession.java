package org.shardscope.engine.control.seed;

import static java.util.Objects.requireNonNullElse;

import java.math.BigInteger;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.LookupColumns;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.TableRule;
import org.shardscope.engine.catalog.Target;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.gateway.Gateway;
import org.shardscope.engine.gateway.session.GatewaySession;
import org.shardscope.engine.gateway.session.charset.ClientCharsets;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.wire.Protocol;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** The gateway session in which a dump runs, and the upkeep of the tables that its VSchema needs. */
final class LoadSession implements AutoCloseable {
    private final Gateway gateway;
    private final GatewaySession session;
    private final Consumer<String> progress;
    private Target target;

    LoadSession(Gateway gateway, String keyspace, Consumer<String> progress) {
        this.gateway = gateway;
        this.progress = progress;
        session = gateway.openSession(keyspace);
        target = Target.parse(keyspace);
    }

    Catalog catalog() {
        return gateway.catalog();
    }

    ClientCharsets charsets() {
        return session.charsets();
    }

    Target target() {
        return target;
    }

    void use(Target next) {
        run("USE " + Printer.identifier(next.toString()));
        target = next;
    }

    /** Returns the number of warnings. */
    int run(String sql) {
        if (session.execute(sql) instanceof RowStream rows) {
            rows.toList();
        }
        return session.warningCount();
    }

    void runIn(String keyspace, String sql) {
        Target before = target;
        if (before.equals(Target.parse(keyspace))) {
            run(sql);
            return;
        }
        use(Target.parse(keyspace));
        try {
            run(sql);
        } finally {
            if (before.keyspace() != null && catalog().findKeyspace(before.keyspace()) != null) {
                use(before);
            }
        }
    }

    Row ask(String query) {
        return ((RowStream) session.execute(query)).toList().getFirst();
    }

    boolean inTransaction() {
        return (session.status() & Protocol.STATUS_IN_TRANSACTION) != 0;
    }

    void commit() {
        if (inTransaction()) {
            run("COMMIT");
        }
    }

    /** The gateway fills a lookup table that is emptied. */
    void fillLookupsOf(Table owner) {
        for (ColumnVindex owned : owner.ownedVindexes()) {
            if (catalog().findResolved(((LookupVindex) owned.vindex()).table(), owner.keyspace())
                            instanceof Table lookup
                    && lookup.schema() != null) {
                progress.accept("Filling the lookup table " + lookup.name());
                runIn(lookup.keyspace().name(), "TRUNCATE TABLE " + Printer.identifier(lookup.name()));
            }
        }
    }

    /** Makes the owner's lookup tables and sequence, once it has their columns, unless the dump will. */
    void makeTablesFor(Table owner, Predicate<Table> inDump) {
        Predicate<Table> missing = table -> table.schema() == null && !inDump.test(table);
        for (ColumnVindex owned : owner.ownedVindexes()) {
            LookupVindex vindex = (LookupVindex) owned.vindex();
            if (owned.columns().stream().allMatch(column -> owner.findColumn(column) != null)
                    && named(vindex.table(), owner) instanceof Table lookup
                    && missing.test(lookup)) {
                runIn(
                        lookup.keyspace().name(),
                        LookupColumns.createTable(
                                vindex,
                                lookup.name(),
                                owned.columns().stream().map(owner::column).toList()));
            }
        }
        if (owner.autoIncrement() instanceof TableRule.AutoIncrement auto
                && named(auto.sequence(), owner) instanceof Table sequence
                && missing.test(sequence)) {
            runIn(
                    sequence.keyspace().name(),
                    "CREATE TABLE %s (id INT NOT NULL PRIMARY KEY, next_id BIGINT, cache BIGINT) COMMENT 'vitess_sequence'"
                            .formatted(Printer.identifier(sequence.name())));
            raise(sequence, owner.column(auto.column()), BigInteger.ONE);
        }
    }

    /** Moves a table's sequence past its highest id, and up to the counter that its own server had. */
    void setSequenceOf(Table table, BigInteger counter) {
        if (table.autoIncrement() instanceof TableRule.AutoIncrement auto
                && table.findColumn(auto.column()) != null
                && named(auto.sequence(), table) instanceof Table sequence
                && sequence.schema() != null) {
            String highest = ask("SELECT CAST(MAX(%s) AS DECIMAL(30)) FROM %s"
                            .formatted(Printer.identifier(auto.column()), sqlName(table)))
                    .text(0);
            raise(
                    sequence,
                    table.column(auto.column()),
                    new BigInteger(requireNonNullElse(highest, "0"))
                            .add(BigInteger.ONE)
                            .max(counter));
        }
    }

    private void raise(Table sequence, Column ids, BigInteger next) {
        // Each restart loses the cached ids, and a narrow column has few to lose.
        int cache = Set.of("tinyint", "smallint").contains(ids.dataType()) ? 1 : 1000;
        run(
                "INSERT INTO %s (id, cache, next_id) VALUES (0, %s, %s) ON DUPLICATE KEY UPDATE next_id = GREATEST(next_id, %<s)"
                        .formatted(sqlName(sequence), cache, next.min(BigInteger.valueOf(Long.MAX_VALUE))));
    }

    private @Nullable Table named(String name, Table user) {
        return catalog().findResolved(name, catalog().keyspace(user.keyspace().name()));
    }

    private static String sqlName(Table table) {
        return Printer.print(new TableName(table.keyspace().name(), table.name()));
    }

    @Override
    public void close() {
        session.close();
    }
}
