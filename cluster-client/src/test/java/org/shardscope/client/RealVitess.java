package org.shardscope.client;

import static org.junit.jupiter.api.Assumptions.abort;

/** The Vitess cluster that the environment names. Without one, the test that asks for it is skipped. */
public final class RealVitess {
    private RealVitess() {}

    /** A read-only client, which the caller closes. */
    public static ClusterClient client() {
        ClusterClient client = new ClusterClient(
                ClusterAddress.fromEnvironment(System.getenv()).orElseGet(() -> abort("No cluster is given")));
        client.setReadOnly(true);
        return client;
    }
}
