package org.shardscope.engine.control;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.control.topology.ClusterFolder;
import org.shardscope.engine.gateway.Gateway;
import org.shardscope.engine.gateway.GatewayConfig;
import org.shardscope.engine.gateway.shard.ServedTablet;
import org.shardscope.engine.plan.context.PlannerKind;
import org.shardscope.engine.service.Account;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.service.Loopback;
import org.shardscope.engine.service.Service;
import org.shardscope.engine.service.StatusServer;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;

/** The gateway of a local cluster, with its HTTP pages. */
final class GatewayHost implements Service {
    private static final int PREFERRED_MYSQL_PORT = 15306;
    private static final int PREFERRED_HTTP_PORT = 15001;

    private final Account account;
    private final Gateway gateway;
    private final StatusServer http;

    GatewayHost(ClusterFolder folder, Catalog catalog, List<ReplicaSet> shards, PlannerKind planner) {
        account = folder.manifest().orElseThrow().accounts().mysql();
        List<ServedTablet> tablets = ServedTablet.allOf(shards);
        try {
            gateway = Loopback.listen(
                    PREFERRED_MYSQL_PORT,
                    address -> Gateway.start(
                            new GatewayConfig(
                                    address,
                                    account.user(),
                                    account.password(),
                                    folder.gatewayFolder(),
                                    planner.toString()),
                            catalog,
                            tablets));
        } catch (IOException e) {
            throw new EngineException("The gateway did not start: " + e.getMessage(), e);
        }
        http = new StatusServer(PREFERRED_HTTP_PORT, GatewayPages.of(gateway, account));
    }

    Gateway gateway() {
        return gateway;
    }

    Endpoints.Login login() {
        return new Endpoints.Login(Loopback.HOST, gateway.port(), account.user(), account.password());
    }

    URI httpUri() {
        return http.uri();
    }

    @Override
    public void close() {
        http.close();
        gateway.close();
    }
}
