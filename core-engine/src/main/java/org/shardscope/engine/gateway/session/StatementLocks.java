package org.shardscope.engine.gateway.session;

import java.util.HashMap;
import java.util.Map;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.gateway.schema.TableLocks;
import org.shardscope.engine.gateway.session.cache.StatementFacts;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableName;

/** Tells the gateway's table locks which tables a statement reads and writes. */
final class StatementLocks {
    private StatementLocks() {}

    /** Waits for any lock or schema change that is in the way, then checks that the tables are fit for use. */
    static void claim(Statement statement, StatementFacts facts, SessionState session) {
        Catalog catalog = session.catalog();
        Map<TableName, Boolean> tables = new HashMap<>();
        for (TableName table : facts.tables) {
            String named = table.schema() != null ? table.schema() : session.target.keyspace();
            boolean writes = statement instanceof Statement.Insert insert
                    ? insert.table().name().equals(table)
                    : !(statement instanceof Query);
            for (Keyspace keyspace : catalog.keyspaces()) {
                if (named == null || named.equals(keyspace.name())) {
                    session.link.enter(keyspace.name());
                    boolean isView = keyspace.findView(table.name()) != null;
                    tables.merge(
                            isView ? TableLocks.ANY_TABLE : new TableName(keyspace.name(), table.name()),
                            writes,
                            Boolean::logicalOr);
                }
            }
        }
        session.tableLocks.use(tables);
        if (session.target.destination() == null) {
            tables.keySet().forEach(session.services.schema::requireAlike);
        }
    }
}
