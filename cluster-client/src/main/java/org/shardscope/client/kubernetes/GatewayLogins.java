package org.shardscope.client.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.net.ConnectStage;

/**
 * The accounts that a cluster's vtgates take, from the Secret that the operator mounts in them.
 *
 * @param secret its name; empty if the vtgates take any account
 * @param passwords by user, in the file's order; empty where the Secret has only a hash
 */
public record GatewayLogins(String secret, Map<String, Optional<String>> passwords) {
    private static final String ANY_USER = "shardscope";

    public static GatewayLogins read(KubeApi api, OperatorCluster cluster) throws ConnectFailure, InterruptedException {
        JsonNode pod = cluster.pods(api, "vtgate").stream()
                .findFirst()
                .orElseThrow(() -> failure(cluster + " has no vtgate."));
        JsonNode container = named(pod.at("/spec/containers"), "name", "vtgate");
        if (flag(container, "mysql-auth-server-impl").equals("none")) {
            return new GatewayLogins("", Map.of(ANY_USER, Optional.of("")));
        }
        String file = flag(container, "mysql-auth-server-static-file");
        int slash = file.lastIndexOf('/');
        JsonNode mount = named(container.path("volumeMounts"), "mountPath", file.substring(0, Math.max(0, slash)));
        JsonNode source = named(
                        pod.at("/spec/volumes"), "name", mount.path("name").asText())
                .path("secret");
        String secret = source.path("secretName").asText();
        if (secret.isEmpty()) {
            throw failure("vtgate takes its accounts from no Secret.");
        }
        String key = named(source.path("items"), "path", file.substring(slash + 1))
                .path("key")
                .asText(file.substring(slash + 1));
        String encoded = api.get(cluster.namespace(), "secrets", secret)
                .path("data")
                .path(key)
                .asText();
        Map<String, Optional<String>> passwords = new LinkedHashMap<>();
        try {
            new ObjectMapper()
                    .readTree(Base64.getDecoder().decode(encoded))
                    .forEachEntry((user, entries) -> passwords.put(user, password(entries)));
        } catch (IOException | IllegalArgumentException _) {
            // The parser's message could quote a password.
            throw failure(key + " in the Secret " + secret + " is not valid JSON.");
        }
        if (passwords.isEmpty()) {
            throw failure("The Secret " + secret + " has no account in " + key + ".");
        }
        return new GatewayLogins(secret, passwords);
    }

    /** An entry with a hash ignores its Password. Older files have one entry in place of a list. */
    private static Optional<String> password(JsonNode entries) {
        return (entries.isArray() ? entries.valueStream() : Stream.of(entries))
                .filter(entry -> (entry.path("MysqlNativePassword").asText()
                                + entry.path("CachingSha2Password").asText())
                        .isEmpty())
                .map(entry -> entry.path("Password").asText())
                .findFirst();
    }

    /** Releases spell flags with dashes or with underscores, and the last one counts. */
    private static String flag(JsonNode container, String name) {
        return container
                .path("args")
                .valueStream()
                .map(argument -> argument.asText().split("=", 2))
                .filter(parts -> parts.length == 2 && parts[0].replace('_', '-').equals("--" + name))
                .map(parts -> parts[1])
                .reduce("", (_, last) -> last);
    }

    private static JsonNode named(JsonNode list, String field, String value) {
        return list.valueStream()
                .filter(item -> item.path(field).asText().equals(value))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    private static ConnectFailure failure(String message) {
        return new ConnectFailure(ConnectStage.SESSION, message, null);
    }

    /** Empty if the user has to give it. */
    public Optional<String> passwordOf(String user) {
        return secret.isEmpty() ? Optional.of("") : passwords.getOrDefault(user, Optional.empty());
    }

    @Override
    public String toString() {
        return passwords.keySet().toString();
    }
}
