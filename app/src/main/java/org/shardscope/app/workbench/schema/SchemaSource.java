package org.shardscope.app.workbench.schema;

import java.util.List;
import org.shardscope.client.sql.SqlFailure;

/** Names for completion. Calls may block. */
public interface SchemaSource {
    record Table(String name, boolean view) {}

    List<String> keyspaces() throws SqlFailure;

    List<Table> tables(String keyspace) throws SqlFailure;

    TableDetails details(String keyspace, String table) throws SqlFailure;
}
