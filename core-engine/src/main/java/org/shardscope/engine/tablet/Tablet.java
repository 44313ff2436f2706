package org.shardscope.engine.tablet;

import java.net.URI;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.tablet.throttle.Metric;
import org.shardscope.engine.tablet.throttle.ThrottlerConfig;
import org.shardscope.engine.wire.ServerAddress;

/** One server of a shard, with the services in front of it. */
public final class Tablet implements Parallel.Service {
    private final TabletSpec spec;
    private final ServerKeeper keeper;
    private final @Nullable Heartbeat heartbeat;
    private final LagProbe probe;
    private final MetricProbe metrics;
    private final Throttler throttler;
    private final QueryService queryService;
    private final Rates queryRates;
    private final StatusServer http;

    /** What a tablet needs from the rest of its shard. */
    record Context(
            Account gateway, HeartbeatHistory heartbeats, Function<Metric, Reading> worst, Oversight oversight) {}

    /** Takes over a server that already has its role. */
    Tablet(TabletSpec spec, ServerKeeper keeper, Context shard) {
        this.spec = spec;
        this.keeper = keeper;
        ServerAddress server = keeper.server().address();
        heartbeat = spec.isPrimary() ? new Heartbeat(spec, server, shard.heartbeats()) : null;
        probe = new LagProbe(spec.alias(), server, shard.heartbeats());
        Account account = shard.gateway();
        queryService = new QueryService(
                server.host(),
                server.port(),
                account.user(),
                account.password(),
                spec.shard().keyspace());
        Supplier<ThrottlerConfig> throttling =
                () -> shard.oversight().throttling().of(spec.shard().keyspace());
        metrics = new MetricProbe(spec.alias(), queryService.address(), throttling);
        throttler = new Throttler(throttling, this::metric, shard.worst());
        queryRates = new Rates(queryService.stats().queries()::counts);
        http = new StatusServer(
                spec.preferredHttpPort(), TabletPages.of(this, shard.oversight().operator()));
    }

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

    public Throttler throttler() {
        return throttler;
    }

    public boolean isServing() {
        return server().isAlive() && probe.serverAnswers();
    }

    ServerKeeper keeper() {
        return keeper;
    }

    Reading lag() {
        return probe.lag();
    }

    Reading metric(Metric metric) {
        return metric == Metric.LAG ? lag() : metrics.read(metric);
    }

    Optional<Heartbeat> heartbeat() {
        return Optional.ofNullable(heartbeat);
    }

    Rates queryRates() {
        return queryRates;
    }

    @Override
    public void close() {
        http.close();
        queryRates.close();
        queryService.close();
        metrics.close();
        probe.close();
        heartbeat().ifPresent(Heartbeat::close);
        keeper.close();
    }
}
