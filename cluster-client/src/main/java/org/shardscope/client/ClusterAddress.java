package org.shardscope.client;

import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardscope.client.net.Address;
import org.shardscope.client.net.AddressRules;

/**
 * Where the parts of a cluster listen.
 *
 * @param gateway vtgate's MySQL port, or a plain server
 * @param capabilities what is expected there; {@link ClusterClient#capabilities} has what was found
 * @param gatewayHttp the root of each vtgate's pages
 * @param callerId whom schema changes are made as, where tablets enforce table ACLs; may be empty
 */
public record ClusterAddress(
        Endpoint gateway,
        Capabilities capabilities,
        Optional<Endpoint> vtctld,
        List<URI> gatewayHttp,
        AddressRules tablets,
        String callerId,
        Optional<PrometheusAddress> prometheus) {

    public static ClusterAddress local(Endpoint gateway) {
        return new ClusterAddress(
                gateway, Capabilities.ENGINE, Optional.empty(), List.of(), AddressRules.NONE, "", Optional.empty());
    }

    public static ClusterAddress vitess(Endpoint gateway) {
        return new ClusterAddress(
                gateway, Capabilities.VITESS, Optional.empty(), List.of(), AddressRules.NONE, "", Optional.empty());
    }

    public static ClusterAddress plainServer(Endpoint server) {
        return new ClusterAddress(
                server,
                Capabilities.PLAIN_SERVER,
                Optional.empty(),
                List.of(),
                AddressRules.NONE,
                "",
                Optional.empty());
    }

    /**
     * The cluster that {@code SHARDSCOPE_VTGATE}, {@code SHARDSCOPE_VTCTLD} and {@code SHARDSCOPE_VTGATE_HTTP} name,
     * each as host:port. The first two take an account from the same name with {@code _USER} and {@code _PASSWORD}.
     */
    public static Optional<ClusterAddress> fromEnvironment(Map<String, String> environment) {
        return endpoint(environment, "SHARDSCOPE_VTGATE", "root")
                .map(gateway -> new ClusterAddress(
                        gateway,
                        Capabilities.VITESS,
                        endpoint(environment, "SHARDSCOPE_VTCTLD", ""),
                        Stream.ofNullable(environment.get("SHARDSCOPE_VTGATE_HTTP"))
                                .map(address -> URI.create("http://" + address))
                                .toList(),
                        AddressRules.NONE,
                        "",
                        Optional.empty()));
    }

    private static Optional<Endpoint> endpoint(Map<String, String> environment, String name, String defaultUser) {
        return Optional.ofNullable(environment.get(name))
                .map(text -> Address.parse(text, 0))
                .map(address -> new Endpoint(
                        address.host(),
                        address.port(),
                        environment.getOrDefault(name + "_USER", defaultUser),
                        environment.getOrDefault(name + "_PASSWORD", "")));
    }

    public ClusterAddress withVtctld(Endpoint endpoint) {
        return new ClusterAddress(
                gateway, capabilities, Optional.of(endpoint), gatewayHttp, tablets, callerId, prometheus);
    }

    public ClusterAddress withGatewayHttp(URI... roots) {
        return new ClusterAddress(gateway, capabilities, vtctld, List.of(roots), tablets, callerId, prometheus);
    }

    public ClusterAddress withTabletRules(AddressRules rules) {
        return new ClusterAddress(gateway, capabilities, vtctld, gatewayHttp, rules, callerId, prometheus);
    }

    public ClusterAddress withCallerId(String principal) {
        return new ClusterAddress(gateway, capabilities, vtctld, gatewayHttp, tablets, principal, prometheus);
    }

    public ClusterAddress withPrometheus(PrometheusAddress server) {
        return new ClusterAddress(gateway, capabilities, vtctld, gatewayHttp, tablets, callerId, Optional.of(server));
    }
}
