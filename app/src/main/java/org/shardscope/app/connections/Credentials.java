package org.shardscope.app.connections;

import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.shardscope.app.connections.profile.RemoteProfile;
import org.shardscope.app.connections.secret.Prompts;
import org.shardscope.app.connections.secret.Secret;
import org.shardscope.app.connections.secret.Vault;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.net.ConnectStage;

/**
 * Finds or asks for the secrets of one attempt to connect.
 *
 * @param draft while a form is being tested, the secrets typed in it. Those asked for are added to it, and none is
 *     kept or asked for twice
 */
record Credentials(RemoteProfile profile, Vault vault, Prompts prompts, Optional<Map<Secret, String>> draft) {
    interface Attempt<T> {
        T with(String secret) throws ClusterException, InterruptedException;
    }

    <T> T password(Secret secret, Attempt<T> attempt) throws ClusterException, InterruptedException {
        return use(secret, attempt, failure -> failure.stage() == ConnectStage.LOGIN);
    }

    /** Most keys have none, which is found out without asking anyone. */
    <T> T passphrase(Secret secret, Attempt<T> attempt) throws ClusterException, InterruptedException {
        try {
            return attempt.with("");
        } catch (ConnectFailure.LockedKey _) {
            return use(secret, attempt, ConnectFailure.LockedKey.class::isInstance);
        }
    }

    private <T> T use(Secret secret, Attempt<T> attempt, Predicate<ConnectFailure> isRefusal)
            throws ClusterException, InterruptedException {
        Optional<String> known = draft.map(typed -> typed.get(secret)).or(() -> vault.find(secret, mayStore(secret)));
        String refusal = "";
        while (true) {
            String value = known.isPresent() ? known.get() : ask(secret, refusal);
            try {
                T result = attempt.with(value);
                if (known.isEmpty()) {
                    draft.ifPresentOrElse(
                            typed -> typed.put(secret, value), () -> vault.keep(secret, value, mayStore(secret)));
                }
                return result;
            } catch (ClusterException e) {
                if (draft.isPresent()
                        || ConnectFailure.within(e).filter(isRefusal).isEmpty()) {
                    throw e;
                }
                refusal = Words.reason(e);
                known = Optional.empty();
            }
        }
    }

    /** One that the profile does not list, such as a jump host's, would stay in the keychain after its removal. */
    private boolean mayStore(Secret secret) {
        return profile.keychain() && profile.secrets().contains(secret);
    }

    private String ask(Secret secret, String refusal) throws ConnectFailure, InterruptedException {
        boolean saved = mayStore(secret) && vault.hasKeychain();
        return prompts.ask(new Prompts.Request(profile.name(), secret, refusal, saved))
                .orElseThrow(() -> new ConnectFailure(
                        ConnectStage.LOGIN, refusal.isEmpty() ? secret.label() + ": none was given." : refusal, null));
    }
}
