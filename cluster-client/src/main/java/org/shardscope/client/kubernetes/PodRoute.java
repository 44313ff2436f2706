package org.shardscope.client.kubernetes;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardscope.client.net.Address;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.net.ConnectStage;
import org.shardscope.client.net.NetworkPath;

/**
 * Reaches one cluster's pods by forwards, which it opens on demand. A host is {@code vtgate} or {@code vtctld} for any
 * ready one, a vtgate's pod, a tablet's alias, or a Service as {@code name.namespace.svc}. Any other is dialled directly.
 */
public final class PodRoute implements NetworkPath {
    /** The operator gives every cluster these ports. */
    public static final Address SQL = new Address("vtgate", 3306);

    public static final Address GATEWAY_HTTP = new Address("vtgate", 15_000);
    public static final Address VTCTLD = new Address("vtctld", 15_999);

    private static final String POD = ".pod";
    private static final Pattern ALIAS = Pattern.compile("(.+)-(\\d{10})");
    private static final Pattern SERVICE = Pattern.compile("([a-z0-9-]+)\\.([a-z0-9-]+)\\.svc(\\.cluster\\.local)?");
    private static final Duration LIST_LIFE = Duration.ofSeconds(5);
    private static final Duration SHORTEST_LIST_LIFE = Duration.ofSeconds(1);

    private record Listed(List<String> pods, long nanos) {}

    private final KubeApi api;
    private final OperatorCluster cluster;
    private final Map<String, Listed> ready = new ConcurrentHashMap<>();

    /** A tablet's pod keeps its name when it is replaced, though not its address. */
    private final Map<String, String> tabletPods = new ConcurrentHashMap<>();

    private final Map<String, String> chosen = new ConcurrentHashMap<>();
    private final Set<PodForward> open = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    /** It closes the API when it is closed. */
    public PodRoute(KubeApi api, OperatorCluster cluster) {
        this.api = api;
        this.cluster = cluster;
    }

    /** How many vtgates and vtctlds are ready, and how many tablets have a pod. */
    public record Census(int gateways, int vtctlds, int tablets) {}

    public Census census() throws ConnectFailure, InterruptedException {
        cluster.pods(api, "vttablet").forEach(this::noteTablet);
        Census census = new Census(
                ready(SQL.host(), Duration.ZERO).size(),
                ready(VTCTLD.host(), Duration.ZERO).size(),
                tabletPods.size());
        if (census.gateways() + census.vtctlds() == 0) {
            throw new ConnectFailure(
                    ConnectStage.REACH, "No vtgate or vtctld of a VitessCluster " + cluster + " is ready.", null);
        }
        return census;
    }

    public GatewayLogins logins() throws ConnectFailure, InterruptedException {
        return GatewayLogins.read(api, cluster);
    }

    /** Older operators do not pad the uid. */
    private void noteTablet(JsonNode pod) {
        String alias = OperatorCluster.label(pod, "cell") + "-"
                + Strings.padStart(OperatorCluster.label(pod, "tablet-uid"), 10, '0');
        tabletPods.put(alias, name(pod));
    }

    private static String name(JsonNode pod) {
        return pod.at("/metadata/name").asText();
    }

    private static boolean isReady(JsonNode pod) {
        return !pod.path("metadata").hasNonNull("deletionTimestamp")
                && pod.at("/status/conditions")
                        .valueStream()
                        .anyMatch(condition -> condition.path("type").asText().equals("Ready")
                                && condition.path("status").asText().equals("True"));
    }

    private List<String> ready(String component, Duration life) throws ConnectFailure, InterruptedException {
        Listed last = ready.get(component);
        if (last == null || System.nanoTime() - last.nanos() >= life.toNanos()) {
            last = new Listed(
                    cluster.pods(api, component).stream()
                            .filter(PodRoute::isReady)
                            .map(PodRoute::name)
                            .sorted()
                            .toList(),
                    System.nanoTime());
            ready.put(component, last);
        }
        return last.pods();
    }

    @Override
    public List<Address> behind(Address address) throws ConnectFailure, InterruptedException {
        return address.host().equals(SQL.host())
                ? anyReady(address.host(), LIST_LIFE).stream()
                        .map(pod -> new Address(pod + POD, address.port()))
                        .toList()
                : List.of(address);
    }

    private List<String> anyReady(String component, Duration life) throws ConnectFailure, InterruptedException {
        List<String> pods = ready(component, life);
        if (pods.isEmpty()) {
            throw new ConnectFailure(ConnectStage.REACH, "No " + component + " of " + cluster + " is ready.", null);
        }
        return pods;
    }

    @Override
    public Socket dial(Address address) throws ConnectFailure, InterruptedException {
        String host = address.host();
        if (host.equals(SQL.host()) || host.equals(VTCTLD.host())) {
            return dialAny(address);
        }
        if (host.endsWith(POD)) {
            return forward(cluster.namespace(), host.substring(0, host.length() - POD.length()), address);
        }
        if (ALIAS.matcher(host) instanceof Matcher alias && alias.matches()) {
            return forward(cluster.namespace(), tabletPod(alias), address);
        }
        if (SERVICE.matcher(host) instanceof Matcher service && service.matches()) {
            return dialService(service.group(2), service.group(1), address);
        }
        return DIRECT.dial(address);
    }

    /** It keeps to one pod while that is ready, since only a session's own vtgate can cancel its query. */
    private Socket dialAny(Address address) throws ConnectFailure, InterruptedException {
        List<String> pods = new ArrayList<>(anyReady(address.host(), SHORTEST_LIST_LIFE));
        pods.sort(Comparator.comparing(pod -> !pod.equals(chosen.get(address.host()))));
        while (true) {
            String pod = pods.removeFirst();
            try {
                Socket socket = forward(cluster.namespace(), pod, address);
                chosen.put(address.host(), pod);
                return socket;
            } catch (ConnectFailure e) {
                if (pods.isEmpty() || KubeApi.isForbidden(e)) {
                    throw e;
                }
            }
        }
    }

    private String tabletPod(Matcher alias) throws ConnectFailure, InterruptedException {
        if (!tabletPods.containsKey(alias.group())) {
            String uids = alias.group(2) + "," + Long.parseLong(alias.group(2));
            cluster.pods(api, "vttablet," + OperatorCluster.LABEL + "tablet-uid in (" + uids + ")")
                    .forEach(this::noteTablet);
        }
        return Optional.ofNullable(tabletPods.get(alias.group()))
                .orElseThrow(() -> new ConnectFailure(ConnectStage.REACH, cluster + " has no pod for it.", null));
    }

    private Socket dialService(String namespace, String name, Address address)
            throws ConnectFailure, InterruptedException {
        JsonNode spec = api.get(namespace, "services", name).path("spec");
        JsonNode target = spec.path("ports")
                .valueStream()
                .filter(port -> port.path("port").asInt() == address.port())
                .map(port -> port.path("targetPort"))
                .findFirst()
                .orElseThrow(() -> new ConnectFailure(
                        ConnectStage.REACH, "The Service " + name + " has no port " + address.port() + ".", null));
        String selector = spec.path("selector")
                .propertyStream()
                .map(label -> label.getKey() + "=" + label.getValue().asText())
                .collect(joining(","));
        JsonNode pod = (selector.isEmpty() ? List.<JsonNode>of() : api.pods(namespace, selector))
                .stream()
                        .filter(PodRoute::isReady)
                        .min(Comparator.comparing(PodRoute::name))
                        .orElseThrow(() -> new ConnectFailure(
                                ConnectStage.REACH, "No pod of the Service " + name + " is ready.", null));
        int port = pod.at("/spec/containers")
                .valueStream()
                .flatMap(container -> container.path("ports").valueStream())
                .filter(each -> target.isTextual() && each.path("name").equals(target))
                .map(each -> each.path("containerPort").asInt())
                .findFirst()
                .orElse(target.asInt(address.port()));
        return forward(namespace, name(pod), new Address(address.host(), port));
    }

    private Socket forward(String namespace, String pod, Address address) throws ConnectFailure, InterruptedException {
        PodForward forward = new PodForward(pod, address, open::remove);
        open.add(forward);
        try {
            if (closed) {
                throw new ConnectFailure(ConnectStage.REACH, "The connection is closed.", null);
            }
            api.forward(namespace, pod, address.port(), forward);
            return forward.socket();
        } catch (ConnectFailure | InterruptedException | RuntimeException e) {
            forward.socket().close();
            if (e instanceof ConnectFailure failure && KubeApi.isAbsent(failure)) {
                throw new ConnectFailure(ConnectStage.REACH, "The pod " + pod + " is not running.", failure);
            }
            throw e;
        }
    }

    @Override
    public void close() {
        closed = true;
        open.forEach(forward -> forward.socket().close());
        api.close();
    }
}
