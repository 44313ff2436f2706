package org.shardscope.app.connections;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.app.connections.profile.Profile;
import org.shardscope.app.connections.profile.ProfileStore;
import org.shardscope.app.connections.profile.RemoteProfile;
import org.shardscope.app.connections.profile.ServiceSettings;
import org.shardscope.app.connections.profile.SshSettings;
import org.shardscope.app.connections.secret.Prompts;
import org.shardscope.app.connections.secret.Secret;
import org.shardscope.app.connections.secret.SystemKeychain;
import org.shardscope.app.connections.secret.TerminalPrompts;
import org.shardscope.app.connections.secret.Vault;
import org.shardscope.client.ClusterException;
import org.shardscope.client.net.NetworkPath;

/** Turns profiles into connections. */
public record Connector(AppData data, Vault vault, Prompts prompts) {
    /** For commands: the system keychain, and questions at the terminal. */
    public static Connector forTerminal(AppData data) {
        return new Connector(data, new Vault(new SystemKeychain()), new TerminalPrompts());
    }

    /** The saved cluster or server of this name. Local clusters do not count, since opening one would start it. */
    public ClusterSource saved(String name) throws IOException {
        List<Profile> profiles = new ProfileStore(data.root())
                .load().stream().filter(RemoteProfile.class::isInstance).toList();
        return source(profiles.stream()
                .filter(profile -> profile.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new IOException("No cluster or server is saved as '" + name + "'. Saved are: "
                        + (profiles.isEmpty()
                                ? "none"
                                : profiles.stream().map(Profile::name).collect(joining(", "))) + ".")));
    }

    /** A tunnel for addresses that no profile holds, which the caller closes. Blocks. */
    public NetworkPath tunnel(SshSettings settings) throws ClusterException, InterruptedException {
        settings.check();
        RemoteProfile unsaved =
                new RemoteProfile("tunnel", "the tunnel", false, false, ServiceSettings.NONE, null, settings);
        return new TunnelOpener(settings, new Credentials(unsaved, vault, prompts, Optional.empty()), data)
                .open(_ -> {});
    }

    public ClusterSource source(Profile profile) {
        return switch (profile) {
            case LocalProfile local -> new LocalClusterSource(local, data);
            case RemoteProfile remote ->
                new RemoteSource(new Credentials(remote, vault, prompts, Optional.empty()), data, _ -> {});
        };
    }

    /**
     * Connects as opening would, reports each step, and disconnects. Blocks.
     *
     * @param typed secrets that are not saved yet; those that it has to ask for are added
     */
    public void test(RemoteProfile profile, Map<Secret, String> typed, Consumer<ConnectStep> steps)
            throws ClusterException {
        AtomicBoolean explained = new AtomicBoolean();
        ClusterSource source =
                new RemoteSource(new Credentials(profile, vault, prompts, Optional.of(typed)), data, step -> {
                    explained.compareAndSet(false, step.result() == ConnectStep.Result.FAILED);
                    steps.accept(step);
                });
        try {
            source.open(_ -> {});
        } catch (ClusterException e) {
            if (!explained.get()) {
                throw e;
            }
        } finally {
            source.close();
        }
    }
}
