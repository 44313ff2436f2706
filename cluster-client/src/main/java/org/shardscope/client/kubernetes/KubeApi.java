package org.shardscope.client.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Throwables;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.WebSocketHandshakeException;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.net.Address;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.net.ConnectStage;
import org.shardscope.client.net.NetworkPath;
import org.shardscope.client.support.Deadline;

/** One context's API server. It reads and forwards, and changes nothing. Thread-safe; calls block. */
public final class KubeApi implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    /** Also after a failure, so that a plugin that opens a browser does not do so at every poll. */
    private static final Duration BETWEEN_LOGINS = Duration.ofSeconds(30);

    private final Kubeconfig kubeconfig;
    private final String context;
    private final String server;
    private final String namespace;
    private final boolean hasOtherTlsName;
    private final Lock loggingIn = new ReentrantLock();
    private volatile HttpClient http;
    private volatile Instant expiry;
    private Deadline nextLogin = Deadline.after(Duration.ZERO);
    private @Nullable ConnectFailure lastLoginFailure;

    /** Runs the context's credential plugin, and asks the server nothing yet. */
    public KubeApi(Kubeconfig kubeconfig, String context) throws ConnectFailure, InterruptedException {
        this.kubeconfig = kubeconfig;
        this.context = context;
        Kubeconfig.Access access = kubeconfig.access(context);
        server = serverOf(access);
        namespace = Objects.requireNonNullElse(access.config().getNamespace(), "default");
        hasOtherTlsName = access.config().getTlsServerName() != null;
        expiry = access.expiry();
        http = client(access.config());
    }

    private static String serverOf(Kubeconfig.Access access) {
        return access.config().getMasterUrl().replaceFirst("/+$", "");
    }

    private static HttpClient client(Config config) throws ConnectFailure {
        config.setRequestRetryBackoffLimit(0);
        config.setHttp2Disable(true); // A request on a dead shared connection would hang with all the others.
        try {
            return new JdkHttpClientFactory().newBuilder(config).build();
        } catch (RuntimeException e) {
            throw new ConnectFailure(
                    ConnectStage.FILES,
                    "The context's certificates cannot be used: "
                            + Throwables.getRootCause(e).getMessage(),
                    e);
        }
    }

    /** The context's own. */
    String namespace() {
        return namespace;
    }

    /** An empty namespace is all of them. The server's cache answers, which spares its storage. */
    List<JsonNode> pods(String in, String labels) throws ConnectFailure, InterruptedException {
        String path = root(in) + "/pods?resourceVersion=0&labelSelector=" + URLEncoder.encode(labels, UTF_8);
        return read(path, "list pods" + where(in)).path("items").valueStream().toList();
    }

    /** One object, such as of {@code secrets}. */
    JsonNode get(String in, String resource, String name) throws ConnectFailure, InterruptedException {
        return read(
                root(in) + "/" + resource + "/" + URLEncoder.encode(name, UTF_8),
                "get " + resource + "/" + name + where(in));
    }

    private JsonNode read(String path, String permission) throws ConnectFailure, InterruptedException {
        byte[] body = call(
                permission,
                client -> client.sendAsync(
                                client.newHttpRequestBuilder()
                                        .uri(server + path)
                                        .timeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                                        .build(),
                                byte[].class)
                        .thenApply(reply -> {
                            if (!reply.isSuccessful()) {
                                throw new Refused(reply.code());
                            }
                            return reply.body();
                        }));
        try {
            return JSON.readTree(body);
        } catch (IOException _) {
            throw new ConnectFailure(ConnectStage.REACH, server + " does not answer as Kubernetes does.", null);
        }
    }

    /** Connects to a port inside a pod, as {@code kubectl port-forward} does for each of its clients. */
    void forward(String in, String pod, int port, PodForward forward) throws ConnectFailure, InterruptedException {
        URI uri = URI.create(server + root(in) + "/pods/" + pod + "/portforward?ports=" + port);
        var _ = call(
                "get and create pods/portforward" + where(in),
                client -> client.newWebSocketBuilder()
                        .uri(uri)
                        .subprotocol("v4.channel.k8s.io")
                        .connectTimeout(NetworkPath.CONNECT_TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                        .buildAsync(forward));
    }

    private static String root(String in) {
        return in.isEmpty() ? "/api/v1" : "/api/v1/namespaces/" + URLEncoder.encode(in, UTF_8);
    }

    private static String where(String in) {
        return in.isEmpty() ? " in all namespaces" : " in the namespace " + in;
    }

    /** An answer other than success. */
    private static final class Refused extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final int status;

        Refused(int status) {
            this.status = status;
        }
    }

    /** Whether the failure is for want of a permission. */
    static boolean isForbidden(ConnectFailure failure) {
        return failure.getCause() instanceof Refused refused && refused.status == 403;
    }

    /** Whether a pod does not exist, or has no node yet. */
    static boolean isAbsent(ConnectFailure failure) {
        return failure.getCause() instanceof Refused refused && (refused.status == 404 || refused.status == 400);
    }

    private <T> T call(String permission, Function<HttpClient, CompletableFuture<T>> request)
            throws ConnectFailure, InterruptedException {
        HttpClient client = Instant.now().isBefore(expiry) ? http : renewed(http);
        for (boolean again = false; ; again = true) {
            try {
                return request.apply(client).get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
            } catch (ExecutionException | TimeoutException e) {
                int status = status(e);
                if (status != 401 || again) {
                    throw explain(status, permission, e);
                }
                client = renewed(client);
            }
        }
    }

    private static int status(Exception failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof Refused refused) {
                return refused.status;
            }
            if (cause instanceof WebSocketHandshakeException refused) {
                return refused.getResponse().code();
            }
        }
        return 0;
    }

    /** None is a refused login, for which the cluster's own password would be asked again. */
    private ConnectFailure explain(int status, String permission, Exception failure) {
        String message =
                switch (status) {
                    case 0 -> {
                        URI uri = URI.create(server);
                        yield "Kubernetes cannot be reached at " + server + ". "
                                + (failure instanceof TimeoutException
                                        ? "No answer came in time."
                                        : ConnectFailure.explaining(
                                                        new Address(String.valueOf(uri.getHost()), uri.getPort()),
                                                        failure)
                                                .getMessage());
                    }
                    case 401 ->
                        "Kubernetes refused the credentials of the context '" + context + "'. Log in to it again.";
                    case 403 -> "The context '" + context + "' lacks the permission to " + permission + ".";
                    case 404 -> "Kubernetes found nothing when asked to " + permission + ".";
                    default -> "Kubernetes answered HTTP " + status + " when asked to " + permission + ".";
                };
        if (hasOtherTlsName && status == 0) {
            message +=
                    " The context's tls-server-name is not supported, so the certificate must have the server's own name.";
        }
        return new ConnectFailure(ConnectStage.REACH, message, status == 0 ? failure : new Refused(status));
    }

    /** The forwards of the old client go on, and it ends with the last of them. */
    private HttpClient renewed(HttpClient stale) throws ConnectFailure, InterruptedException {
        loggingIn.lockInterruptibly();
        try {
            if (http.equals(stale) && nextLogin.hasPassed()) {
                logIn();
            }
            if (lastLoginFailure != null) {
                throw lastLoginFailure;
            }
            return http;
        } finally {
            loggingIn.unlock();
        }
    }

    private void logIn() throws InterruptedException {
        try {
            Kubeconfig.Access access = kubeconfig.access(context);
            if (!serverOf(access).equals(server)) {
                throw new ConnectFailure(
                        ConnectStage.FILES,
                        "The context '" + context + "' now names another server. Reconnect to use it.",
                        null);
            }
            http = client(access.config());
            expiry = access.expiry();
            lastLoginFailure = null;
        } catch (ConnectFailure e) {
            lastLoginFailure = e;
        }
        nextLogin = Deadline.after(BETWEEN_LOGINS);
    }

    @Override
    public void close() {
        // It waits for the forwards that are still closing.
        Thread.startVirtualThread(http::close);
    }
}
