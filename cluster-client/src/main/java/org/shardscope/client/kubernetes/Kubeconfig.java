package org.shardscope.client.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Context;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.net.ConnectStage;
import org.shardscope.client.net.Program;

/**
 * The user's kubeconfig files, of which the first to name a thing counts. Only a context that they name is ever used:
 * never the current one in its place, nor an address from the environment.
 */
public record Kubeconfig(List<Path> files) {
    /** A plugin may wait for a login in the browser. */
    private static final Duration PLUGIN_LIMIT = Duration.ofMinutes(2);

    private static final ObjectMapper JSON = new ObjectMapper();

    /** A server, with credentials that last until {@code expiry}. */
    record Access(Config config, Instant expiry) {}

    /** Those that kubectl reads. */
    public static Kubeconfig usual(Path home, Map<String, String> environment) {
        List<Path> listed = Splitter.on(File.pathSeparatorChar)
                .omitEmptyStrings()
                .splitToStream(environment.getOrDefault("KUBECONFIG", ""))
                .map(Path::of)
                .toList();
        return new Kubeconfig(listed.isEmpty() ? List.of(home.resolve(".kube").resolve("config")) : listed);
    }

    /** Reads the files, and asks no server. */
    public List<String> contexts() throws ConnectFailure {
        return read().stream()
                .flatMap(file -> listed(file.getContexts()))
                .map(NamedContext::getName)
                .filter(Objects::nonNull)
                .distinct()
                .sorted()
                .toList();
    }

    private List<io.fabric8.kubernetes.api.model.Config> read() throws ConnectFailure {
        List<io.fabric8.kubernetes.api.model.Config> parsed = new ArrayList<>();
        if (files.stream().noneMatch(Files::isRegularFile)) {
            throw failure("There is no kubeconfig at " + files.getFirst() + ".");
        }
        for (Path file : files) {
            try {
                if (file.toFile().length() > 0) {
                    parsed.add(KubeConfigUtils.parseConfig(file.toFile()));
                }
            } catch (RuntimeException _) {
                // The parser's message could quote a token.
                throw failure(file + " cannot be read as a kubeconfig.");
            }
        }
        return parsed;
    }

    /** Reads the files afresh, and runs the context's credential plugin. Blocks. */
    Access access(String name) throws ConnectFailure, InterruptedException {
        List<io.fabric8.kubernetes.api.model.Config> parsed = read();
        Context context = parsed.stream()
                .flatMap(file -> listed(file.getContexts()))
                .filter(each -> name.equals(each.getName()) && each.getContext() != null)
                .map(NamedContext::getContext)
                .findFirst()
                .orElseThrow(() -> failure("The kubeconfig has no context '" + name + "'."));
        if (parsed.stream()
                .flatMap(file -> listed(file.getClusters()))
                .filter(each -> Objects.equals(each.getName(), context.getCluster()) && each.getCluster() != null)
                .findFirst()
                .filter(each -> String.valueOf(each.getCluster().getServer()).matches("https?://.+"))
                .isEmpty()) {
            throw failure("The context '" + name + "' names no server by its URL.");
        }
        NamedAuthInfo named = parsed.stream()
                .flatMap(file -> listed(file.getUsers()))
                .filter(each -> Objects.equals(each.getName(), context.getUser()) && each.getUser() != null)
                .findFirst()
                .orElseGet(() -> new NamedAuthInfo("", new AuthInfo()));
        AuthInfo user = named.getUser();
        // The library would run a plugin with no time limit, mix its warnings into its answer, and hide its failure.
        ExecConfig plugin = user.getExec();
        user.setExec(null);
        Config config = Config.empty();
        try {
            KubeConfigUtils.merge(config, name, parsed.toArray(io.fabric8.kubernetes.api.model.Config[]::new));
        } catch (RuntimeException e) {
            throw new ConnectFailure(
                    ConnectStage.FILES, "The key or certificate of the context '" + name + "' cannot be used.", e);
        }
        if (user.getAs() != null) {
            config.setImpersonateUsername(user.getAs());
            config.setImpersonateGroups(listed(user.getAsGroups()).toArray(String[]::new));
        }
        if (config.getAuthProvider() == null) {
            config.setCurrentContext(null); // Or it would read the file again by itself.
        }
        Path folder = named.getAdditionalProperties().values().stream()
                .flatMap(value -> value instanceof File file ? Stream.of(file.toPath()) : Stream.empty())
                .findFirst()
                .orElse(files.getFirst())
                .toAbsolutePath()
                .resolveSibling("");
        if (user.getTokenFile() != null) {
            try {
                config.setOauthToken(
                        Files.readString(folder.resolve(user.getTokenFile())).strip());
            } catch (IOException e) {
                throw new ConnectFailure(ConnectStage.FILES, user.getTokenFile() + " cannot be read.", e);
            }
        }
        return new Access(config, plugin == null ? Instant.MAX : logIn(config, plugin, folder));
    }

    /** Returns when the credentials expire. */
    private static Instant logIn(Config config, ExecConfig plugin, Path folder)
            throws ConnectFailure, InterruptedException {
        String program = String.valueOf(plugin.getCommand());
        String name = "The credential plugin " + program;
        ProcessBuilder command = new ProcessBuilder(Stream.concat(
                        Stream.of(
                                program.contains("/") ? folder.resolve(program).toString() : program),
                        listed(plugin.getArgs()))
                .toList());
        listed(plugin.getEnv())
                .forEach(variable ->
                        command.environment().put(variable.getName(), Objects.toString(variable.getValue(), "")));
        ObjectNode request = JSON.createObjectNode()
                .put("apiVersion", plugin.getApiVersion())
                .put("kind", "ExecCredential");
        ObjectNode spec = request.putObject("spec").put("interactive", false);
        if (Boolean.TRUE.equals(plugin.getProvideClusterInfo())) {
            spec.putObject("cluster")
                    .put("server", config.getMasterUrl())
                    .put("certificate-authority-data", config.getCaCertData());
        }
        command.environment().put("KUBERNETES_EXEC_INFO", request.toString());
        try {
            JsonNode status =
                    JSON.readTree(Program.output(name, command, PLUGIN_LIMIT)).path("status");
            if (status.hasNonNull("token")) {
                config.setOauthToken(status.path("token").asText());
            } else if (!status.hasNonNull("clientKeyData")) {
                throw failure(name + " gave neither a token nor a certificate.");
            }
            if (status.hasNonNull("clientKeyData")) {
                String key = encoded(status.path("clientKeyData"));
                config.setClientCertData(encoded(status.path("clientCertificateData")));
                config.setClientKeyData(key);
                config.setClientKeyAlgo(Config.getKeyAlgorithm(null, key));
            }
            return status.hasNonNull("expirationTimestamp")
                    ? OffsetDateTime.parse(status.path("expirationTimestamp").asText())
                            .toInstant()
                    : Instant.MAX;
        } catch (JacksonException | DateTimeParseException _) {
            throw failure(name + " did not answer with an ExecCredential.");
        }
    }

    private static String encoded(JsonNode pem) {
        return Base64.getEncoder().encodeToString(pem.asText().getBytes(UTF_8));
    }

    private static <T> Stream<T> listed(@Nullable List<T> list) {
        return list == null ? Stream.empty() : list.stream();
    }

    private static ConnectFailure failure(String message) {
        return new ConnectFailure(ConnectStage.FILES, message, null);
    }
}
