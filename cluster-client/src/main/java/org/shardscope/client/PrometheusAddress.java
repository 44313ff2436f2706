package org.shardscope.client;

import java.net.URI;
import java.util.Optional;

/**
 * A Prometheus that scrapes a cluster's tablets.
 *
 * @param labels PromQL matchers that pick this cluster's series, without braces; may be empty
 * @param authorization the header's value
 */
public record PrometheusAddress(URI root, String labels, Optional<String> authorization) {
    /** Leaves out the login, so that it is safe to log. */
    @Override
    public String toString() {
        return root.toString();
    }
}
