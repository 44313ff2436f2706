package org.shardscope.app.connections;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.shardscope.app.connections.profile.RemoteProfile;
import org.shardscope.app.connections.secret.Prompts;
import org.shardscope.app.connections.secret.Vault;
import org.shardscope.app.testing.MapKeychain;
import org.shardscope.client.ClusterException;
import org.shardscope.client.net.Address;

/** Someone with a keychain, who trusts any new SSH server, gives the answers queued, and then cancels. */
final class User implements Prompts {
    final Deque<String> answers = new ArrayDeque<>();
    final List<Request> asked = new ArrayList<>();
    final Map<String, String> keychain = new HashMap<>();
    private final AppData data;

    User(Path home) {
        data = new AppData(home, home, home.resolve(".ssh"));
    }

    /** As after a restart: nothing is in memory. */
    Connector connector(String... typed) {
        answers.clear();
        answers.addAll(List.of(typed));
        return new Connector(data, new Vault(new MapKeychain(keychain)), this);
    }

    /** Each step as "RESULT title: detail". */
    List<String> test(RemoteProfile profile, String... typed) throws ClusterException {
        List<String> steps = new ArrayList<>();
        connector(typed)
                .test(
                        profile,
                        new HashMap<>(),
                        step -> steps.add(step.result() + " " + step.title() + ": " + step.detail()));
        return steps;
    }

    @Override
    public Optional<String> ask(Request request) {
        asked.add(request);
        return Optional.ofNullable(answers.poll());
    }

    @Override
    public boolean trust(Address server, String fingerprint) {
        return true;
    }
}
