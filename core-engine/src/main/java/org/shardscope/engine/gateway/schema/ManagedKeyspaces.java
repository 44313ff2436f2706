package org.shardscope.engine.gateway.schema;

import org.shardscope.engine.sql.AlterVSchema;

/** What a client's statement can ask of the control plane about whole keyspaces. Each refuses with a {@code SqlError}. */
public interface ManagedKeyspaces {
    /** Returns false if the keyspace is already there. */
    boolean create(String keyspace);

    /** Deletes a keyspace whose tables are gone. Returns false if it has to stay, as the cluster's last. */
    boolean drop(String keyspace);

    void alterVSchema(String keyspace, AlterVSchema statement);
}
