package org.shardscope.app.workbench.schema;

import java.util.List;
import org.shardscope.client.schema.SchemaInspector.Listed;
import org.shardscope.client.sql.SqlFailure;

/** Names for completion. Calls may block. */
public interface SchemaSource {

    List<String> keyspaces() throws SqlFailure;

    List<Listed> tables(String keyspace) throws SqlFailure;

    TableDetails details(String keyspace, String table) throws SqlFailure;
}
