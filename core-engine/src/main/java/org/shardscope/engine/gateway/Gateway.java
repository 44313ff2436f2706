package org.shardscope.engine.gateway;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.throttler.KeyspaceThrottler;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.columnar.ColumnStore;
import org.shardscope.engine.gateway.protocol.ClientAdmission;
import org.shardscope.engine.gateway.protocol.GatewayTls;
import org.shardscope.engine.gateway.protocol.Listener;
import org.shardscope.engine.gateway.schema.KeyTrial;
import org.shardscope.engine.gateway.schema.ManagedChanges;
import org.shardscope.engine.gateway.schema.ManagedKeyspaces;
import org.shardscope.engine.gateway.schema.OutsideChanges;
import org.shardscope.engine.gateway.session.GatewayServices;
import org.shardscope.engine.gateway.session.GatewaySession;
import org.shardscope.engine.gateway.session.RunningChecks;
import org.shardscope.engine.gateway.session.Sessions;
import org.shardscope.engine.gateway.shard.Coordinator;
import org.shardscope.engine.gateway.shard.ServedTablet;
import org.shardscope.engine.gateway.shard.ServedTablets;
import org.shardscope.engine.gateway.shard.TrafficHold;
import org.shardscope.engine.plan.context.PlannerKind;
import org.shardscope.engine.plan.vitess.VitessVersion;
import org.shardscope.engine.service.Account;
import org.shardscope.engine.tablet.query.ConnectionSettings;
import org.shardscope.engine.value.SqlError;

/** Serves a cluster's keyspaces to MySQL clients as if one server held them. */
public final class Gateway implements AutoCloseable {
    private final Coordinator coordinator;
    private final GatewayServices services;
    private final Listener listener;
    private final OutsideChanges outsideChanges;

    private Gateway(Coordinator coordinator, GatewayServices services, Listener listener) {
        this.coordinator = coordinator;
        this.services = services;
        this.listener = listener;
        outsideChanges = new OutsideChanges(services.schema(), coordinator.tablets());
    }

    /**
     * Ends the transactions that an earlier run left prepared, reads the keyspaces' schemas from the primaries, and
     * listens.
     *
     * @throws java.net.BindException if the port is taken
     */
    public static Gateway start(GatewayConfig config, Catalog catalog, List<ServedTablet> tablets) throws IOException {
        PlannerKind planner = PlannerKind.parse(config.planner());
        Coordinator coordinator =
                new Coordinator(config.stateFolder(), new ServedTablets(catalog, tablets), catalog.server());
        try {
            GatewayServices services = new GatewayServices(coordinator, catalog, config.user(), planner);
            ClientAdmission door = new ClientAdmission(
                    new Account(config.user(), config.password()), new GatewayTls(config.stateFolder()), services);
            Listener listener = new Listener(config.address(), door);
            services.stats().startRates();
            return new Gateway(coordinator, services, listener);
        } catch (IOException | RuntimeException e) {
            coordinator.close();
            throw e;
        }
    }

    public int port() {
        return listener.port();
    }

    /** The keyspaces with their schemas as they are now. */
    public Catalog catalog() {
        return services.catalog();
    }

    /** Sends later statements to these tablets, which include those of every shard that {@link #catalog} has. */
    public void serve(List<ServedTablet> tablets) {
        coordinator.serve(catalog(), tablets);
    }

    /** As {@link #serve(List)}, with other keyspaces, VSchemas, serving shards or routing rules. */
    public void serve(Catalog catalog, List<ServedTablet> tablets) {
        coordinator.serve(catalog, tablets);
        services.schema().replace(catalog);
        coordinator.layoutChanged();
    }

    /** Reads a keyspace's tables again, after a change that did not come through the gateway. */
    public void reloadSchema(String keyspace) {
        services.schema().reload(keyspace);
    }

    /** Hands migrations to the control plane, and lets it refuse changes to the tables that it copies. */
    public void changeSchemasThrough(ManagedChanges controlPlane) {
        services.schemaChanges().manageThrough(controlPlane);
    }

    /** Hands CREATE DATABASE, DROP DATABASE and ALTER VSCHEMA to the control plane. */
    public void changeKeyspacesThrough(ManagedKeyspaces controlPlane) {
        services.manageKeyspacesThrough(controlPlane);
    }

    /** Makes new sessions refuse what that Vitess would, or with null no longer. */
    public void refuseAs(@Nullable VitessVersion vitess) {
        services.refuseAs(vitess);
    }

    /** For a schema change that the control plane makes while it holds the keyspace's clients. */
    public void checkKeys(KeyTrial trial, ConnectionSettings settings) {
        services.schemaChanges().checkKeys(trial, settings);
    }

    /** For listing and concluding two-phase commits. */
    public Coordinator coordinator() {
        return coordinator;
    }

    /** See {@link TrafficHold#begin}. */
    public TrafficHold hold(TrafficHold.Scope scope, Duration limit, TrafficHold.Stragglers stragglers) {
        return TrafficHold.begin(coordinator, scope, limit, stragglers);
    }

    /** Opens a session in this process. {@code target} is what USE takes, or empty. */
    public GatewaySession openSession(String target) {
        GatewaySession session = new GatewaySession(services, "localhost", () -> {});
        try {
            session.logIn(services.server().defaultCollation().id(), false, target);
            session.refuseNothingForVitess();
        } catch (SqlError e) {
            session.close();
            throw e;
        }
        return session;
    }

    /** Calls {@code listener} on the committing thread at each step of a two-phase commit, for fault drills. */
    public void observeCommits(Consumer<Coordinator.Step> listener) {
        coordinator.observe(listener);
    }

    public ColumnStore columns() {
        return coordinator.columns();
    }

    /** Answers for the worst shard of a keyspace. */
    public KeyspaceThrottler throttler() {
        return services.throttler();
    }

    /** The body of /debug/query_plans. */
    public Map<String, Object> queryPlans() {
        return services.queryPlans();
    }

    public RunningChecks checks() {
        return services.checks();
    }

    public Sessions sessions() {
        return services.sessions();
    }

    /** The gateway's part of /debug/vars. */
    public Map<String, Object> debugVars() {
        Map<String, Object> vars = new TreeMap<>(services.debugVars());
        vars.putAll(listener.debugVars());
        return vars;
    }

    /** Stops at once. Open transactions roll back, and the next start finishes any commit that was under way. */
    @Override
    public void close() {
        listener.close();
        outsideChanges.close();
        services.stats().close();
        coordinator.close();
    }
}
