package org.shardscope.engine.gateway.schema;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.wire.Row;

/** The control plane's say in schema changes: it runs those that are not direct, and guards the tables that it copies. */
public interface ManagedChanges {
    /** {@code settings} has the client's sql_mode and time_zone as SQL constants, where it has set them. */
    record Submission(
            String keyspace, String sql, DdlStrategy strategy, String context, Map<String, String> settings) {}

    record Listing(List<String> columns, List<Row> rows) {}

    /** Queues a migration, and returns its UUID. */
    String submit(Submission submission);

    /** Runs ALTER VITESS_MIGRATION, and returns how many shards' migrations it changed. */
    long control(String keyspace, Statement.AlterMigration statement);

    /** The keyspace's migrations whose UUID, context or status is wanted. */
    Listing list(String keyspace, Predicate<String> wanted);

    /** Fails if a workflow or a migration is copying the table. */
    void requireUnclaimed(TableName table);
}
