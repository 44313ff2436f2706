package org.shardscope.app.connections;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.app.connections.profile.Profile;
import org.shardscope.app.connections.profile.RemoteProfile;
import org.shardscope.app.connections.secret.Prompts;
import org.shardscope.app.connections.secret.Secret;
import org.shardscope.app.connections.secret.Vault;
import org.shardscope.client.ClusterException;

/** Turns profiles into connections. */
public record Connector(AppData data, Vault vault, Prompts prompts) {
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
    public void test(RemoteProfile profile, Map<Secret, String> typed, Consumer<Step> steps) throws ClusterException {
        AtomicBoolean explained = new AtomicBoolean();
        ClusterSource source =
                new RemoteSource(new Credentials(profile, vault, prompts, Optional.of(typed)), data, step -> {
                    explained.compareAndSet(false, step.result() == Step.Result.FAILED);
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
