package org.shardscope.engine.gateway.schema;

import java.util.Map;
import org.shardscope.engine.sql.AlterVSchema;

/** What a client's statement can ask of the control plane about whole keyspaces. Each refuses with a {@code SqlError}. */
public interface ManagedKeyspaces {
    /** Returns false if the keyspace is already there. */
    boolean create(String keyspace);

    /** Deletes a keyspace whose tables are gone. Returns false if it has to stay, as the cluster's last. */
    boolean drop(String keyspace);

    void alterVSchema(String keyspace, AlterVSchema statement);

    TableHomes tableHomes(String keyspace);

    /** Gives tables new {@link TableHomes homes}, in the VSchema and the routing rules. No row moves. */
    void place(String keyspace, Map<String, String> homes);
}
