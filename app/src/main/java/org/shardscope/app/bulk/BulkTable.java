package org.shardscope.app.bulk;

import com.google.common.base.CharMatcher;
import java.util.Optional;
import java.util.Set;
import org.shardscope.app.catalog.ClusterCatalog;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.schema.SchemaInspector;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.ServerIdentity;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;
import org.shardscope.client.throttler.ThrottleGate;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.value.SqlError;

/**
 * The table that a job writes to.
 *
 * @param keyspace where its rows lie, after routing rules, as {@code name} is what it is called there
 * @param dialect how a new session reads SQL
 * @param vschema what the VSchema says of it, if that can be known
 */
public record BulkTable(
        String keyspace,
        String name,
        TableStructure structure,
        CreateTable definition,
        Dialect dialect,
        Optional<Table> vschema) {
    private static final Set<String> ROLLING_BACK = Set.of("innodb", "rocksdb", "tokudb", "ndbcluster");

    /** Refuses what cannot roll back, as a job could then not say what it has done. */
    public static BulkTable read(ClusterClient client, String keyspace, String name) throws ClusterException {
        requireWhole(client, keyspace);
        if (keyspace.isEmpty()) {
            throw new ClusterException(
                    "Say which " + (client.capabilities().sharded() ? "keyspace" : "database") + " has " + name + ".");
        }
        Optional<Table> vschema = client.hasVtctld() ? routed(client, keyspace, name) : Optional.empty();
        String home = vschema.map(table -> table.keyspace().name()).orElse(keyspace);
        String called = vschema.map(Table::name).orElse(name);
        try (SqlSession session = client.openSession(home)) {
            ServerIdentity server = ServerIdentity.of(session);
            Dialect dialect = ParsedSql.dialectOf(server)
                    .withSqlMode(
                            server.vtgate()
                                    ? ""
                                    : TextRows.read(session, "SELECT @@sql_mode LIMIT 1")
                                            .getFirst()
                                            .getFirst());
            SchemaInspector inspector = new SchemaInspector(session);
            CreateTable definition = CreateTable.shown(inspector.definition(called), dialect)
                    .orElseThrow(() -> new ClusterException(name + " is a view. Name its table."));
            String engine = definition.options().value("engine").orElse("innodb");
            if (!ROLLING_BACK.contains(engine)) {
                throw new ClusterException("%s has the storage engine %s, which cannot roll back a step that fails."
                        .formatted(name, engine));
            }
            return new BulkTable(home, called, inspector.table(called), definition, dialect, vschema);
        } catch (SqlError e) {
            throw new ClusterException("The definition of " + name + " cannot be read: " + e.getMessage(), e);
        }
    }

    /** A write that is aimed at a shard would skip the others, and the lookup vindexes. */
    static void requireWhole(ClusterClient client, String target) throws ClusterException {
        if (client.capabilities().sharded() && CharMatcher.anyOf(":/[@").matchesAnyOf(target)) {
            throw new ClusterException("Name a whole keyspace, with no shard or tablet type.");
        }
    }

    private static Optional<Table> routed(ClusterClient client, String keyspace, String name) throws ClusterException {
        Catalog catalog = ClusterCatalog.read(client, Set.of(name)).catalog();
        try {
            return Optional.of(catalog.sourceOf(catalog.findTable(keyspace, name, TabletType.PRIMARY)));
        } catch (SqlError _) {
            return Optional.empty(); // The gateway may know better, as of a custom vindex, and else says what is wrong.
        }
    }

    /** Why a cluster's throttler cannot hold the job back, as a sentence. */
    public Optional<String> unthrottled(ClusterClient client) {
        return new ThrottleGate(client, keyspace, "")
                .unasked()
                .filter(_ -> client.capabilities().sharded());
    }

    public String sqlName() {
        return SqlSession.quoteName(name);
    }

    public String title() {
        return keyspace + "." + name;
    }
}
