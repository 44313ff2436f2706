package org.shardscope.app.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.mockwebserver.MockWebServer;
import io.fabric8.mockwebserver.dsl.HttpMethod;
import io.fabric8.mockwebserver.http.Buffer;
import io.fabric8.mockwebserver.http.Dispatcher;
import io.fabric8.mockwebserver.http.Headers;
import io.fabric8.mockwebserver.http.MockResponse;
import io.fabric8.mockwebserver.http.RecordedRequest;
import io.fabric8.mockwebserver.http.Response;
import io.fabric8.mockwebserver.http.WebSocket;
import io.fabric8.mockwebserver.http.WebSocketListener;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.profile.KubernetesSettings;
import org.shardscope.app.connections.profile.RemoteProfile;
import org.shardscope.app.connections.profile.ServiceSettings;
import org.shardscope.app.connections.profile.VitessSettings;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.topology.Tablet;

/** fabric8's mock API server with pods as Vitess's operator makes them, whose forwards lead to a local cluster. */
public final class MockKubernetes implements AutoCloseable {
    private static final String PODS = "/api/v1/namespaces/vitess/pods";
    private static final Pattern FORWARD = Pattern.compile(PODS + "/(.*)/portforward\\?ports=(\\d+)");

    /** Held, so that its level lasts. */
    private static final Logger REQUESTS = Logger.getLogger(MockWebServer.class.getName());

    static {
        REQUESTS.setLevel(Level.WARNING);
    }

    private final MockWebServer server = new MockWebServer();
    private final KubernetesCrudDispatcher store = new KubernetesCrudDispatcher();
    private final Map<String, Map<Integer, Integer>> ports = new ConcurrentHashMap<>();
    private final Map<WebSocket, Forward> forwards = new ConcurrentHashMap<>();
    private final ClusterAddress cluster;
    private final Path home;
    private final String cell;
    private volatile String token = "";
    private volatile String forbidden = "\0";
    private String gateway = "";

    public MockKubernetes(ClusterConnection local, Path home) throws IOException {
        cluster = local.client().address();
        this.home = home;
        cell = local.topology().current().tablets().getFirst().cell();
        server.setDispatcher(new Dispatcher() {
            @Override
            public MockResponse dispatch(RecordedRequest request) {
                return answer(request);
            }
        });
        server.start(InetAddress.getLoopbackAddress(), 0);
        String accounts = "{\"%s\": [{\"Password\": \"%s\"}]}"
                .formatted(cluster.gateway().user(), cluster.gateway().password());
        send(HttpMethod.POST, "/api/v1/namespaces/vitess/secrets", """
                {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "accounts"}, "data": {"users.json": "%s"}}""".formatted(
                        Base64.getEncoder().encodeToString(accounts.getBytes(UTF_8))));
        replaceGateway();
        addPod(
                "orders-vtctld",
                "vtctld",
                "",
                Map.of(15_999, cluster.vtctld().orElseThrow().port()));
        local.topology().current().tablets().forEach(this::addTablet);
        revokeToken();
        Files.writeString(home.resolve("kubeconfig"), """
                current-context: test
                clusters: [{name: mock, cluster: {server: "http://127.0.0.1:%d"}}]
                contexts:
                - {name: test, context: {cluster: mock, user: plugin, namespace: vitess}}
                - {name: expired, context: {cluster: mock, user: expired}}
                - {name: serverless, context: {cluster: absent, user: plugin}}
                users:
                - name: plugin
                  user: {exec: {apiVersion: client.authentication.k8s.io/v1, command: sh, args: [-c, 'echo a warning >&2; cat "%s/token"']}}
                - name: expired
                  user: {exec: {apiVersion: client.authentication.k8s.io/v1, command: sh, args: [-c, 'echo log in again >&2; exit 1']}}
                """.formatted(server.getPort(), home));
    }

    public KubernetesSettings settings() {
        return new KubernetesSettings(home.resolve("kubeconfig").toString(), "test", "vitess/orders", true);
    }

    /** Unlike the operator's, a local cluster's vtctld asks for an account. */
    public static RemoteProfile withVtctldUser(RemoteProfile profile, String user) {
        VitessSettings vitess = profile.vitess();
        return new RemoteProfile(
                profile.id(),
                profile.name(),
                false,
                true,
                profile.sql(),
                new VitessSettings(
                        new ServiceSettings(
                                vitess.vtctld().address(),
                                user,
                                false,
                                vitess.vtctld().tls()),
                        vitess.gatewayHttp(),
                        "",
                        "",
                        null,
                        vitess.kubernetes()),
                null);
    }

    /** The plugin gives the next one. */
    public void revokeToken() throws IOException {
        token = UUID.randomUUID().toString();
        Files.writeString(home.resolve("token"), "{\"status\": {\"token\": \"%s\"}}".formatted(token));
    }

    /** Refuses the paths that have this in them. */
    public void forbid(String part) {
        forbidden = part;
    }

    /** As a Deployment does, under another name. */
    public void replaceGateway() {
        deletePod(gateway);
        gateway = "orders-zone1-vtgate-" + UUID.randomUUID();
        addPod(
                gateway,
                "vtgate",
                "",
                Map.of(
                        3306,
                        cluster.gateway().port(),
                        15_000,
                        cluster.gatewayHttp().getFirst().getPort()));
    }

    public void addTablet(Tablet tablet) {
        int port = tablet.http().orElseThrow().getPort();
        addPod(
                "orders-vttablet-" + tablet.alias(),
                "vttablet",
                tablet.alias().substring(tablet.cell().length() + 1),
                Map.of(port, port));
    }

    public void deletePod(String name) {
        if (ports.remove(name) != null) {
            send(HttpMethod.DELETE, PODS + "/" + name, "");
            forwards.values().stream()
                    .filter(forward -> forward.pod.equals(name))
                    .forEach(Forward::end);
        }
    }

    private void addPod(String name, String component, String uid, Map<Integer, Integer> targets) {
        ports.put(name, targets);
        send(HttpMethod.POST, PODS, """
                {"apiVersion": "v1", "kind": "Pod",
                 "metadata": {"name": "%1$s", "labels": {"planetscale.com/cluster": "orders", "planetscale.com/cell": "%4$s",
                   "planetscale.com/component": "%2$s", "planetscale.com/tablet-uid": "%3$s"}},
                 "spec": {
                   "containers": [{"name": "%2$s",
                     "args": ["--mysql_auth_server_impl=static", "--mysql_auth_server_static_file=/vt/secrets/vtgate-static-auth/users.json"],
                     "volumeMounts": [{"name": "vtgate-static-auth-secret", "mountPath": "/vt/secrets/vtgate-static-auth"}]}],
                   "volumes": [{"name": "vtgate-static-auth-secret", "secret": {"secretName": "accounts"}}]},
                 "status": {"conditions": [{"type": "Ready", "status": "True"}]}}""".formatted(name, component, uid, cell));
    }

    private void send(HttpMethod method, String path, String body) {
        var reply = store.dispatch(new RecordedRequest(
                "HTTP/1.1",
                method,
                path,
                Headers.builder().add("Content-Type", "application/json").build(),
                new Buffer(body.getBytes(UTF_8))));
        assertThat(reply.code()).isLessThan(300);
    }

    private MockResponse answer(RecordedRequest request) {
        if (!("Bearer " + token).equals(request.getHeader("Authorization"))) {
            return new MockResponse().setResponseCode(401);
        }
        if (request.getPath().contains(forbidden) || !request.getMethod().equals("GET")) {
            return new MockResponse().setResponseCode(403);
        }
        Matcher forward = FORWARD.matcher(request.getPath());
        if (!forward.matches()) {
            return store.dispatch(request);
        }
        Integer target = ports.getOrDefault(forward.group(1), Map.of()).get(Integer.valueOf(forward.group(2)));
        return target == null
                ? new MockResponse().setResponseCode(404)
                : new MockResponse().withWebSocketUpgrade(new Forward(forward.group(1), target));
    }

    /** What a kubelet does. */
    private final class Forward extends WebSocketListener {
        private final Socket socket = new Socket();
        private final String pod;
        private final int port;

        Forward(String pod, int port) {
            this.pod = pod;
            this.port = port;
        }

        @Override
        public void onOpen(WebSocket web, Response response) {
            forwards.put(web, this);
            web.send(new byte[] {0, 0, 0});
            web.send(new byte[] {1, 0, 0});
            try {
                socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            } catch (IOException _) {
                web.send("\1connection refused".getBytes(UTF_8));
            }
            Thread.startVirtualThread(() -> relay(web));
        }

        private void relay(WebSocket web) {
            byte[] buffer = new byte[16 << 10];
            try (socket) {
                for (int length = 0;
                        length >= 0;
                        length = socket.getInputStream().read(buffer, 1, buffer.length - 1)) {
                    web.send(Arrays.copyOf(buffer, length + 1));
                }
            } catch (IOException _) {
                // Either end has gone.
            }
            forwards.remove(web);
            web.close(1000, "");
        }

        @Override
        public void onMessage(WebSocket web, byte[] message) {
            // A local cluster's pages answer only to loopback's names.
            String bytes = new String(message, 1, message.length - 1, ISO_8859_1)
                    .replaceFirst("\r\nHost: .*\r\n", "\r\nHost: localhost\r\n");
            try {
                socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
            } catch (IOException _) {
                end();
            }
        }

        @Override
        public void onClosed(WebSocket web, int code, String reason) {
            end();
        }

        void end() {
            try {
                socket.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Override
    public void close() {
        forwards.values().forEach(Forward::end);
        server.shutdown();
    }
}
