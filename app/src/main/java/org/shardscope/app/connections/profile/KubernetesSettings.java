package org.shardscope.app.connections.profile;

import java.nio.file.Path;
import java.util.Optional;
import org.shardscope.client.kubernetes.OperatorCluster;

/**
 * A cluster that Vitess's operator runs.
 *
 * @param kubeconfig empty for the files that kubectl reads
 * @param cluster as {@code namespace/name}
 * @param secretLogin whether vtgate's password is read from the cluster's Secret at each connection
 */
public record KubernetesSettings(String kubeconfig, String context, String cluster, boolean secretLogin) {
    public static final KubernetesSettings NEW = new KubernetesSettings("", "", "", true);

    public Optional<Path> kubeconfigFile() {
        return TypedPath.of(kubeconfig);
    }

    void check() {
        if (context.isEmpty() || cluster.isEmpty()) {
            throw new IllegalArgumentException("Choose a context and a VitessCluster.");
        }
        var _ = kubeconfigFile();
        var _ = OperatorCluster.parse(cluster);
    }
}
