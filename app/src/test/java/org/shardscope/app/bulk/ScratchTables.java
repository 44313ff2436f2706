package org.shardscope.app.bulk;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.schema.VSchemas;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.catalog.VSchema;
import vschema.Vschema;

/** Tables that a test makes in a keyspace or a database, with their part of the VSchema. Closing removes both. */
public final class ScratchTables implements AutoCloseable {
    private final ClusterClient client;
    private final String keyspace;
    private final SqlSession session;
    private final List<String> tables;
    private final Vschema.Keyspace.Builder added = Vschema.Keyspace.newBuilder();

    public ScratchTables(ClusterClient client, String keyspace, String... tables) throws SqlFailure {
        this.client = client;
        this.keyspace = keyspace;
        this.tables = List.of(tables);
        session = client.openSession(keyspace);
    }

    public SqlSession session() {
        return session;
    }

    public void run(String... statements) throws SqlFailure {
        for (String sql : statements) {
            session.execute(sql, 0);
        }
    }

    public String value(String sql) throws SqlFailure {
        return session.query(sql).column(0).getFirst();
    }

    /** Adds vindexes and tables, and waits until the gateway has them. A plain server needs none. */
    public void shard(String json) throws Exception {
        if (!client.capabilities().sharded()) {
            return;
        }
        added.mergeFrom(
                VSchema.parse(json.replaceFirst("\\{", "{\"sharded\": true, ")).toProto());
        VSchemas vschemas = new VSchemas(client);
        Vschema.Keyspace before = vschemas.get(keyspace);
        vschemas.replace(
                keyspace, before, before.toBuilder().mergeFrom(added.build()).build());
        for (String table : added.getTablesMap().keySet()) {
            await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptions()
                    .until(() ->
                            session.query("SHOW VSCHEMA VINDEXES ON " + table).total() > 0);
        }
    }

    @Override
    public void close() throws ClusterException {
        try (session;
                SqlSession fresh = client.openSession(keyspace)) {
            for (String table : tables) {
                fresh.execute("DROP TABLE IF EXISTS " + table, 0);
            }
        }
        if (added.getTablesCount() > 0) {
            VSchemas vschemas = new VSchemas(client);
            Vschema.Keyspace before = vschemas.get(keyspace);
            Vschema.Keyspace.Builder after = before.toBuilder();
            added.getTablesMap().keySet().forEach(after::removeTables);
            added.getVindexesMap().keySet().forEach(after::removeVindexes);
            vschemas.replace(keyspace, before, after.build());
        }
    }
}
