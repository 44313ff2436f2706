package org.shardscope.app.terminal;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.connections.profile.KubernetesSettings;
import org.shardscope.app.connections.profile.RemoteProfile;
import org.shardscope.app.connections.profile.SshSettings;
import picocli.CommandLine.Option;

/** A command's options for the ways in that the window has: a bastion, a command, or Kubernetes. */
final class RouteArguments {

    @Option(
            names = "--ssh",
            paramLabel = "[USER@]HOST",
            description = "With an address: go through this SSH server, by ~/.ssh/config and the agent.")
    private @Nullable String ssh;

    @Option(
            names = "--tunnel-command",
            paramLabel = "COMMAND",
            description =
                    "With an address: go through this command's input and output. %%h is the host, and %%p the port.")
    private @Nullable String command;

    @Option(
            names = "--kube-context",
            paramLabel = "NAME",
            description = "A context of the kubeconfig, with --vitess-cluster.")
    private @Nullable String context;

    @Option(
            names = "--vitess-cluster",
            paramLabel = "NS/NAME",
            description = "A VitessCluster there. The login is its Secret's, or --user's.")
    private @Nullable String cluster;

    boolean namesCluster() {
        return context != null || cluster != null;
    }

    Optional<SshSettings> tunnel() {
        if (ssh != null && command != null) {
            throw new IllegalArgumentException("Give --ssh or --tunnel-command, but not both.");
        }
        return ssh != null
                ? Optional.of(new SshSettings(ssh, "", "", "", true, ""))
                : Optional.ofNullable(command).map(SshSettings::ofCommand);
    }

    /** One that is never saved. */
    RemoteProfile profile(String user) {
        if (context == null || cluster == null) {
            throw new IllegalArgumentException("--kube-context and --vitess-cluster go together.");
        }
        RemoteProfile usual = RemoteProfile.onKubernetes(
                "command", cluster, user, new KubernetesSettings("", context, cluster, true));
        return new RemoteProfile(usual.id(), usual.name(), false, false, usual.sql(), usual.vitess(), null);
    }
}
