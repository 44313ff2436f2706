package org.shardscope.engine.gateway.session;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.throttler.KeyspaceThrottler;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.exec.PlanExecutor;
import org.shardscope.engine.gateway.schema.ManagedKeyspaces;
import org.shardscope.engine.gateway.schema.SchemaChanges;
import org.shardscope.engine.gateway.schema.SchemaTracker;
import org.shardscope.engine.gateway.schema.TableHomes;
import org.shardscope.engine.gateway.schema.TableLocks;
import org.shardscope.engine.gateway.session.cache.ParseCache;
import org.shardscope.engine.gateway.session.cache.PlanCache;
import org.shardscope.engine.gateway.session.charset.ServerProfile;
import org.shardscope.engine.gateway.session.show.GatewayStats;
import org.shardscope.engine.gateway.shard.Coordinator;
import org.shardscope.engine.gateway.shard.ServedTablets;
import org.shardscope.engine.gateway.shard.ShardLink;
import org.shardscope.engine.plan.context.PlannerKind;
import org.shardscope.engine.plan.vitess.VitessVersion;
import org.shardscope.engine.value.SqlError;

/** What all of a gateway's sessions share. */
public final class GatewayServices {
    final ServedTablets tablets;
    final Coordinator coordinator;
    final SchemaTracker schema;
    final SchemaChanges schemaChanges;
    private volatile @Nullable ManagedKeyspaces keyspaces;
    final TableLocks tableLocks = new TableLocks();
    final ParseCache parsed = new ParseCache();
    final PlanCache plans = new PlanCache();
    final PlanStatistics planStatistics = new PlanStatistics();
    final GlobalVariables globals = new GlobalVariables();
    final PlanExecutor executor = new PlanExecutor();
    final String user;
    final PlannerKind planner;
    private final ServerProfile server;
    private final Sessions sessions = new Sessions();
    private final RunningChecks checks = new RunningChecks(this::catalog);
    private final GatewayStats stats = new GatewayStats();
    private final KeyspaceThrottler throttler =
            new KeyspaceThrottler(new ShardThrottlers(this), KeyspaceThrottler.USUAL_PERIOD);

    public GatewayServices(Coordinator coordinator, Catalog catalog, String user, PlannerKind planner) {
        this.coordinator = coordinator;
        this.tablets = coordinator.tablets();
        this.user = user;
        this.planner = planner;
        schema = new SchemaTracker(catalog, tablets);
        schemaChanges = new SchemaChanges(schema, tablets);
        try (ShardLink link = new ShardLink(coordinator)) {
            server = link.askAside(
                    catalog.keyspaces().getFirst().name(), connection -> ServerProfile.read(connection.server()));
        }
    }

    public void manageKeyspacesThrough(ManagedKeyspaces controlPlane) {
        keyspaces = controlPlane;
    }

    public void refuseAs(@Nullable VitessVersion vitess) {
        globals.compatibility = vitess;
    }

    TableHomes tableHomes(String keyspace) {
        return keyspaces instanceof ManagedKeyspaces controlPlane
                ? controlPlane.tableHomes(keyspace)
                : new TableHomes(keyspace, Map.of(), false);
    }

    ManagedKeyspaces keyspaces() {
        ManagedKeyspaces controlPlane = keyspaces;
        if (controlPlane == null) {
            throw SqlError.unsupported("changing keyspaces in a gateway that has no control plane");
        }
        return controlPlane;
    }

    public ServerProfile server() {
        return server;
    }

    public RunningChecks checks() {
        return checks;
    }

    public Sessions sessions() {
        return sessions;
    }

    public GatewayStats stats() {
        return stats;
    }

    public SchemaChanges schemaChanges() {
        return schemaChanges;
    }

    public SchemaTracker schema() {
        return schema;
    }

    public Catalog catalog() {
        return schema.catalog();
    }

    public KeyspaceThrottler throttler() {
        return throttler;
    }

    public Map<String, Object> queryPlans() {
        return planStatistics.snapshot();
    }

    public Map<String, Object> debugVars() {
        Map<String, Object> vars = new TreeMap<>(stats.snapshot());
        vars.putAll(plans.debugVars());
        return vars;
    }
}
