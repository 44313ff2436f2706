package org.shardscope.app.connections;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.util.net.SshdSocketAddress;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.forward.AcceptAllForwardingFilter;
import org.shardscope.app.connections.profile.SshSettings;

/** An SSH server on loopback that notes which ports it is asked to reach. */
final class Bastion implements AutoCloseable {
    static final String PASSWORD = "ssh-word";

    final Set<Integer> portsReached = ConcurrentHashMap.newKeySet();
    private final SshServer server = SshServer.setUpDefaultServer();

    Bastion() throws IOException, GeneralSecurityException {
        server.setHost("127.0.0.1");
        server.setKeyPairProvider(KeyPairProvider.wrap(KeyUtils.generateKeyPair("ecdsa-sha2-nistp256", 256)));
        server.setPasswordAuthenticator((_, password, _) -> password.equals(PASSWORD));
        server.setForwardingFilter(new AcceptAllForwardingFilter() {
            @Override
            public boolean canConnect(Type type, SshdSocketAddress address, Session session) {
                portsReached.add(address.getPort());
                return true;
            }
        });
        server.start();
    }

    SshSettings settings() {
        return new SshSettings("127.0.0.1:" + server.getPort(), "dba", "", "", false, "");
    }

    @Override
    public void close() throws IOException {
        server.stop(true);
    }
}
