package org.shardscope.app.connections;

import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.shardscope.app.connections.profile.SshSettings;
import org.shardscope.app.connections.secret.Secret;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.net.Address;
import org.shardscope.client.net.CommandTunnel;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.net.ConnectStage;
import org.shardscope.client.net.NetworkPath;
import org.shardscope.client.net.SshConfig;
import org.shardscope.client.net.SshDestination;
import org.shardscope.client.net.SshHost;
import org.shardscope.client.net.SshLogin;
import org.shardscope.client.net.SshTunnel;

/** Opens a profile's tunnel: its command, or its SSH servers one through another. */
record TunnelOpener(SshSettings settings, Credentials credentials, AppData data) {

    /** The last of several paths, which closes them all. */
    private record Layers(Deque<NetworkPath> lastFirst) implements NetworkPath {
        @Override
        public Socket dial(Address address) throws ConnectFailure, InterruptedException {
            return lastFirst.getFirst().dial(address);
        }

        @Override
        public void close() {
            lastFirst.forEach(NetworkPath::close);
        }
    }

    NetworkPath open(Consumer<ConnectStep> steps) throws ClusterException, InterruptedException {
        if (!settings.command().isEmpty()) {
            return new CommandTunnel(settings.command());
        }
        Layers layers = new Layers(new ArrayDeque<>(List.of(NetworkPath.DIRECT)));
        try {
            SshConfig.Chain chain = chain();
            chain.proxyCommand().map(CommandTunnel::new).ifPresent(layers.lastFirst()::push);
            List<SshHost> jumps = chain.hosts().subList(0, chain.hosts().size() - 1);
            for (SshHost jump : jumps) {
                layers.lastFirst().push(logIn(jump, layers.lastFirst().getFirst(), secret("SSH password of " + jump)));
            }
            SshHost last = chain.hosts().getLast();
            Secret own = credentials.profile().secretOf(settings);
            NetworkPath via = layers.lastFirst().getFirst();
            layers.lastFirst()
                    .push(
                            settings.key().isEmpty()
                                    ? logIn(last, via, own)
                                    : credentials.passphrase(own, attempt(last, settings.keyFile(), via)));
            steps.accept(ConnectStep.passed(
                    "SSH tunnel",
                    "Logged in as %s%s. The server's key is known."
                            .formatted(
                                    last,
                                    jumps.isEmpty()
                                            ? ""
                                            : ", through "
                                                    + Words.list(jumps.stream()
                                                            .map(SshHost::toString)
                                                            .toList()))));
            return layers;
        } catch (ClusterException | InterruptedException | RuntimeException e) {
            layers.close();
            if (e instanceof ClusterException) {
                steps.accept(ConnectStep.failed("SSH tunnel", e));
            }
            throw e;
        }
    }

    private SshConfig.Chain chain() throws ConnectFailure, InterruptedException {
        List<SshDestination> jumps = SshDestination.parseAll(settings.jumps());
        return settings.useConfig()
                ? data.sshConfig().chainTo(settings.destination(), jumps)
                : new SshConfig.Chain(
                        Optional.empty(),
                        Stream.concat(jumps.stream(), Stream.of(settings.destination()))
                                .map(SshDestination::plain)
                                .toList());
    }

    /** In ssh's order: the agent and the open keys, then each key that needs a passphrase, then a password. */
    private SshTunnel logIn(SshHost host, NetworkPath via, Secret password)
            throws ClusterException, InterruptedException {
        if (settings.useConfig()) {
            try {
                return attempt(host, Optional.empty(), via).with("");
            } catch (ConnectFailure.KeysRefused refused) {
                for (Path key : refused.lockedKeys()) {
                    try {
                        return credentials.passphrase(
                                secret("Passphrase of " + key), attempt(host, Optional.of(key), via));
                    } catch (ConnectFailure e) {
                        if (e.stage() != ConnectStage.LOGIN) {
                            throw e;
                        }
                    }
                }
                if (!refused.takesPassword()) {
                    throw refused;
                }
            }
        }
        return credentials.password(password, attempt(host, Optional.empty(), via));
    }

    private Credentials.Attempt<SshTunnel> attempt(SshHost host, Optional<Path> key, NetworkPath via) {
        return secret -> SshTunnel.open(new SshLogin(host, key, secret), via, data.knownHosts(), credentials.prompts());
    }

    private Secret secret(String label) {
        return new Secret(credentials.profile().id(), label);
    }
}
