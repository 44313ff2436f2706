package org.shardscope.client.admin.workflow;

import java.util.List;

/** A workflow to create. */
public sealed interface NewWorkflow {
    String name();

    /** The keyspace that it writes to. */
    String keyspace();

    record Reshard(String keyspace, String name, List<String> sources, List<String> targets) implements NewWorkflow {}

    record MoveTables(String keyspace, String name, String sourceKeyspace, List<String> tables)
            implements NewWorkflow {}

    /**
     * A lookup vindex on a table that has rows. Its own table gets the vindex's name.
     *
     * @param keyspace where that table goes
     */
    record LookupVindex(String keyspace, String name, Column column, boolean unique) implements NewWorkflow {}

    record Column(String keyspace, String table, String name) {}
}
