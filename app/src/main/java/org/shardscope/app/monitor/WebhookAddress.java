package org.shardscope.app.monitor;

import com.google.common.util.concurrent.MoreExecutors;
import java.net.URI;
import java.util.Optional;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.shardscope.app.connections.secret.Secret;
import org.shardscope.app.connections.secret.Vault;
import org.shardscope.app.monitor.alerts.Webhook;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.ui.Tasks;

/** Where a connection's alerts are posted. The address is kept as a password is, and the history has only its host. */
public final class WebhookAddress {
    private static final String HOST = "webhook host";

    public enum Keeping {
        NO_ADDRESS,
        KEPT,
        /** There is no keychain. */
        UNTIL_EXIT,
        /** One was set in an earlier run, and is not in the keychain. */
        LOST
    }

    public record Status(Keeping keeping, String host) {}

    private static final Status NONE = new Status(Keeping.NO_ADDRESS, "");

    private final ReadOnlyObjectWrapper<Status> status = new ReadOnlyObjectWrapper<>(NONE);
    private final Secret secret;
    private final Vault vault;
    private final History history;
    private final Webhook webhook;
    private final Tasks inOrder;

    WebhookAddress(String connectionId, Vault vault, History history, Webhook webhook, Tasks tasks) {
        secret = Secret.webhookOf(connectionId);
        this.vault = vault;
        this.history = history;
        this.webhook = webhook;
        inOrder = new Tasks(MoreExecutors.newSequentialExecutor(tasks.background()), tasks.foreground());
        inOrder.run(this::restore, status::set, _ -> {});
    }

    /** The keychain, which may ask to be unlocked, is left alone unless an address was set. */
    private Status restore() throws InterruptedException {
        String host = history.setting(HOST).orElse("");
        if (host.isEmpty()) {
            return NONE;
        }
        return vault.find(secret, true)
                .map(address -> use(Webhook.parse(address), vault.hasKeychain()))
                .orElse(new Status(Keeping.LOST, host));
    }

    private Status use(URI address, boolean kept) {
        webhook.setAddress(Optional.of(address));
        return new Status(kept ? Keeping.KEPT : Keeping.UNTIL_EXIT, address.getHost());
    }

    public ReadOnlyObjectProperty<Status> statusProperty() {
        return status.getReadOnlyProperty();
    }

    /**
     * Uses and keeps an address as a user typed it.
     *
     * @throws IllegalArgumentException if it is no web address, with the reason
     */
    public void set(String text) {
        URI address = Webhook.parse(text.strip());
        inOrder.run(
                () -> {
                    history.set(HOST, address.getHost());
                    return use(address, vault.keep(secret, address.toString(), true));
                },
                status::set,
                _ -> {});
    }

    public void remove() {
        inOrder.run(
                () -> {
                    webhook.setAddress(Optional.empty());
                    history.set(HOST, "");
                    vault.forget(secret, true);
                    return NONE;
                },
                status::set,
                _ -> {});
    }

    /** Why alerts are not being posted, as a sentence. */
    public Optional<String> problem() {
        return status.get().keeping() == Keeping.LOST
                ? Optional.of(
                        "Alerts are not posted to %s, as no keychain has its address. Enter it again under Alerts."
                                .formatted(status.get().host()))
                : webhook.problem();
    }
}
