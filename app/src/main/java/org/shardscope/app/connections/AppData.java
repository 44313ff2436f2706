package org.shardscope.app.connections;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import org.shardscope.app.connections.profile.KubernetesSettings;
import org.shardscope.app.connections.profile.Profile;
import org.shardscope.client.kubernetes.Kubeconfig;
import org.shardscope.client.net.KnownHosts;
import org.shardscope.client.net.SshConfig;
import org.shardscope.engine.control.ClusterOptions;

/**
 * Where the app keeps its files.
 *
 * @param localCluster the folder of the local cluster that needs no profile
 * @param sshFolder the user's {@code ~/.ssh}, which is only read, as is {@code .kube} beside it
 */
public record AppData(Path root, Path localCluster, Path sshFolder) {
    /** The user's own. */
    public static AppData standard() {
        Path cluster = ClusterOptions.defaultFolder();
        return new AppData(requireNonNull(cluster.getParent()), cluster, usersSshFolder());
    }

    /** Everything in one folder, as {@code --dir} asks. */
    public static AppData in(Path folder) {
        return new AppData(folder.toAbsolutePath(), folder.toAbsolutePath(), usersSshFolder());
    }

    /** The folder of the log, which {@code --dir} does not move. */
    public static Path logs() {
        return standard().root().resolve("logs");
    }

    private static Path usersSshFolder() {
        return Path.of(System.getProperty("user.home"), ".ssh");
    }

    /** For what the app keeps about a connection. It may not exist yet. */
    public Path dataFolder(Profile profile) {
        return root.resolve("connections").resolve(profile.id());
    }

    ConnectionIdentity identity(Profile profile) {
        return new ConnectionIdentity(profile.id(), profile.name(), profile.production(), dataFolder(profile));
    }

    SshConfig sshConfig() {
        return new SshConfig(sshFolder, System.getenv());
    }

    public Kubeconfig kubeconfig(KubernetesSettings settings) {
        return settings.kubeconfigFile()
                .map(file -> new Kubeconfig(List.of(file)))
                .orElseGet(() -> Kubeconfig.usual(sshFolder.resolveSibling(""), System.getenv()));
    }

    KnownHosts knownHosts() {
        return new KnownHosts(root.resolve("known_hosts"), List.of(sshFolder.resolve("known_hosts")));
    }
}
