package org.shardscope.client;

import static org.junit.jupiter.api.Assumptions.abort;

import java.util.Optional;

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

    /** The keyspace that tests may change, after {@link ClusterClient#setReadOnly}. */
    public static String scratchKeyspace() {
        return Optional.ofNullable(System.getenv("SHARDSCOPE_SCRATCH_KEYSPACE"))
                .orElseGet(() -> abort("No keyspace may be changed"));
    }
}
