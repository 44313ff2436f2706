package org.shardscope.engine.tablet;

import java.net.URI;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.shardscope.client.throttler.Metric;
import org.shardscope.client.throttler.ThrottlerConfig;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.service.Account;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.service.Service;
import org.shardscope.engine.service.StatusServer;
import org.shardscope.engine.tablet.query.CounterRates;
import org.shardscope.engine.tablet.query.QueryService;
import org.shardscope.engine.tablet.server.ControlConnection;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.tablet.server.ServerControl;
import org.shardscope.engine.tablet.server.ServerKeeper;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerAddress;

/** One server of a shard, with the services in front of it. */
public final class LocalTablet implements Service {
    private volatile TabletSpec spec;
    private final ServerKeeper keeper;
    private final ServerControl control;
    private final Heartbeat heartbeat;
    private final LagProbe probe;
    private final MetricProbe metrics;
    private final ControlConnection watching;
    private final Lock watchingInUse = new ReentrantLock();
    private final Throttler throttler;
    private final QueryService queryService;
    private final CounterRates queryRates;
    private final StatusServer http;

    /** What a tablet needs from the rest of its shard. */
    public record Context(
            Account gateway,
            HeartbeatHistory heartbeats,
            Function<Metric, MetricReading> worst,
            OperatorControls oversight) {}

    /** It takes no query before {@link #admit}. */
    public LocalTablet(TabletSpec spec, ServerKeeper keeper, Context shard) {
        this.spec = spec;
        this.keeper = keeper;
        ServerAddress server = keeper.server().address();
        heartbeat = new Heartbeat(spec, server, shard.heartbeats());
        control = new ServerControl(keeper);
        watching = new ControlConnection(server);
        probe = new LagProbe(spec.alias(), server, shard.heartbeats());
        Account account = shard.gateway();
        queryService = new QueryService(
                server.host(),
                server.port(),
                account.user(),
                account.password(),
                spec.shard().keyspace());
        queryService.suspend();
        Supplier<ThrottlerConfig> throttling =
                () -> shard.oversight().throttling().of(spec.shard().keyspace());
        metrics = new MetricProbe(spec.alias(), queryService.address(), throttling);
        throttler = new Throttler(throttling, this::metric, shard.worst());
        queryRates = new CounterRates(queryService.stats().queries()::counts);
        http = new StatusServer(
                spec.preferredHttpPort(), TabletPages.of(this, shard.oversight().operator()));
    }

    /** With the type that it has now. */
    public TabletSpec spec() {
        return spec;
    }

    /** The current process; a restart makes another. */
    public MysqlServer server() {
        return keeper.server();
    }

    public URI httpUri() {
        return http.uri();
    }

    public QueryService queryService() {
        return queryService;
    }

    /** Runs a statement as the server's administrator, on a connection that is kept for watching it. */
    public List<Row> watch(String sql) throws InterruptedException {
        // Callers must not pile up behind a server that is frozen.
        if (!watchingInUse.tryLock(5, TimeUnit.SECONDS)) {
            throw new SqlError(ErrorCode.SERVER_UNREACHABLE, spec.alias() + " does not answer");
        }
        try {
            return watching.use(connection -> connection.query(sql));
        } finally {
            watchingInUse.unlock();
        }
    }

    public Throttler throttler() {
        return throttler;
    }

    public boolean isServing() {
        return keeper.isClaimed() && answers();
    }

    /** Whether its server has answered in the last moments, with a role or without. */
    public boolean answers() {
        return server().isAlive() && probe.serverAnswers();
    }

    /** Whether control work on its server stands a chance. */
    public boolean isReachable() {
        return server().isAlive() && !server().isFrozen();
    }

    public void setType(TabletType type) {
        spec = spec.withType(type);
    }

    /** Sends queries to this process, which has its role. */
    public void admit(MysqlServer process) {
        if (!keeper.claim(process)) {
            throw new EngineException("The server of " + spec.alias() + " has ended.");
        }
        queryService.resume();
    }

    /** Cuts clients and the heartbeat off. A server that has ended is started again only after this. */
    public void withdraw() {
        fence();
        keeper.release();
    }

    public void fence() {
        queryService.suspend();
        heartbeat.cutOff("its server is down");
    }

    public ServerControl control() {
        return control;
    }

    public ServerKeeper keeper() {
        return keeper;
    }

    public MetricReading lag() {
        return probe.lag();
    }

    public MetricReading metric(Metric metric) {
        return metric == Metric.LAG ? lag() : metrics.read(metric);
    }

    public Heartbeat heartbeat() {
        return heartbeat;
    }

    CounterRates queryRates() {
        return queryRates;
    }

    @Override
    public void close() {
        http.close();
        queryRates.close();
        queryService.close();
        metrics.close();
        watching.close();
        probe.close();
        heartbeat.close();
        control.close();
        keeper.close();
    }
}
