package org.shardscope.client.admin;

import org.shardscope.client.ClusterClient;
import org.shardscope.client.admin.replication.Tablets;
import org.shardscope.client.admin.routing.DeniedTables;
import org.shardscope.client.admin.routing.RoutingRuleAdmin;
import org.shardscope.client.admin.schema.Migrations;
import org.shardscope.client.admin.schema.Schemas;
import org.shardscope.client.admin.schema.VSchemas;
import org.shardscope.client.admin.workflow.TableMoves;
import org.shardscope.client.admin.workflow.VDiffs;
import org.shardscope.client.admin.workflow.Workflows;

/** The administration calls of one cluster, by subject. Thread-safe; calls block. */
public record Admin(ClusterClient client) {
    public Keyspaces keyspaces() {
        return new Keyspaces(client);
    }

    public Tablets tablets() {
        return new Tablets(client);
    }

    public VSchemas vschemas() {
        return new VSchemas(client);
    }

    public Schemas schemas() {
        return new Schemas(client);
    }

    public Migrations migrations() {
        return new Migrations(client);
    }

    public Transactions transactions() {
        return new Transactions(client);
    }

    public Workflows workflows() {
        return new Workflows(client);
    }

    public TableMoves tableMoves() {
        return new TableMoves(client);
    }

    public RoutingRuleAdmin routing() {
        return new RoutingRuleAdmin(client);
    }

    public DeniedTables deniedTables() {
        return new DeniedTables(client);
    }

    public VDiffs vdiffs() {
        return new VDiffs(client);
    }

    public Backups backups() {
        return new Backups(client);
    }
}
