package org.shardscope.engine.control;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.util.List;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.ShardId;

/** Where a running cluster listens. */
public record Endpoints(Login mysql, URI gatewayHttp, Login vtctld, List<TabletEndpoint> tablets) {
    private static final int FORMAT = 1;

    public record Login(String host, int port, String user, String password) {
        @Override
        public String toString() {
            return user + "@" + host + ":" + port;
        }

        private void writeTo(ObjectNode json) {
            json.put("host", host).put("port", port).put("user", user).put("password", password);
        }
    }

    public record TabletEndpoint(
            String alias, ShardId shard, TabletType type, URI http, int mysqlPort, long mysqlPid) {}

    /** The text of endpoints.json. */
    String toJson() {
        ObjectNode json = JsonNodeFactory.instance.objectNode().put("format", FORMAT);
        mysql.writeTo(json.putObject("mysql"));
        json.putObject("gateway").put("http", gatewayHttp.toString());
        vtctld.writeTo(json.putObject("vtctld"));
        ArrayNode list = json.putArray("tablets");
        for (TabletEndpoint tablet : tablets) {
            list.addObject()
                    .put("alias", tablet.alias())
                    .put("keyspace", tablet.shard().keyspace())
                    .put("shard", tablet.shard().name())
                    .put("type", tablet.type().name())
                    .put("http", tablet.http().toString())
                    .put("mysqlPort", tablet.mysqlPort())
                    .put("mysqlPid", tablet.mysqlPid());
        }
        return json.toPrettyString() + "\n";
    }
}
