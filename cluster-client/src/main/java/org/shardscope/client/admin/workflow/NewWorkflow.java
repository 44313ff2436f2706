package org.shardscope.client.admin.workflow;

import java.util.List;

/** A workflow to create. */
public sealed interface NewWorkflow {
    String name();

    /** The keyspace that it writes to. */
    String keyspace();

    CopyOptions options();

    /** As {@link Workflow#id}. */
    default String id() {
        return keyspace() + "." + name();
    }

    record Reshard(String keyspace, String name, List<String> sources, List<String> targets, CopyOptions options)
            implements NewWorkflow {}

    record MoveTables(
            String keyspace,
            String name,
            String sourceKeyspace,
            List<String> tables,
            Groundwork groundwork,
            CopyOptions options)
            implements NewWorkflow {}

    /**
     * A lookup vindex on a table that has rows. Its own table gets the vindex's name.
     *
     * @param keyspace where that table goes
     */
    record LookupVindex(String keyspace, String name, Column column, boolean unique, CopyOptions options)
            implements NewWorkflow {}

    record Column(String keyspace, String table, String name) {}
}
