package org.shardscope.app.connections.profile;

import java.util.Optional;
import org.shardscope.client.ClusterHttp;
import org.shardscope.client.PrometheusAddress;

/**
 * The Prometheus that fills the Monitor's gaps.
 *
 * @param user empty for a server that takes a token, or asks for nothing
 * @param labels such as {@code namespace="orders"}, where it scrapes several clusters
 */
public record PrometheusSettings(String address, String user, String labels) {
    public static final PrometheusSettings NONE = new PrometheusSettings("", "", "");

    private static final String MATCHER = "\\s*[A-Za-z_]\\w*\\s*(=|!=|=~|!~)\\s*\"([^\"\\\\]|\\\\.)*\"\\s*";

    /** A bare host:port means plain HTTP, which the user may not have in mind. */
    public boolean maySendLogin() {
        return address.contains("://");
    }

    /** With no secret, it is sent no login. */
    public PrometheusAddress toAddress(String secret) {
        String matchers = labels.replaceAll("^\\{|}$", "").strip();
        if (!matchers.isEmpty() && !matchers.matches(MATCHER + "(," + MATCHER + ")*")) {
            throw new IllegalArgumentException("Give Prometheus's labels as in a query, such as namespace=\"orders\".");
        }
        return new PrometheusAddress(
                VitessSettings.httpRoot(address, "Prometheus's address"),
                matchers,
                Optional.of(user.isEmpty() ? "Bearer " + secret.strip() : ClusterHttp.basic(user, secret))
                        .filter(_ -> !secret.isEmpty()));
    }
}
