package org.shardscope.app.monitor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.secret.Keychain;
import org.shardscope.app.connections.secret.Vault;
import org.shardscope.app.monitor.WebhookAddress.Keeping;
import org.shardscope.app.monitor.alerts.Webhook;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.testing.MapKeychain;
import org.shardscope.app.ui.Tasks;

class WebhookAddressTest {
    private static final String ADDRESS = "http://127.0.0.1/secret-path";

    @TempDir
    Path folder;

    private Keeping afterARun(Keychain keychain, Consumer<WebhookAddress> use) {
        try (History history = new History(folder);
                Webhook webhook = new Webhook("Orders")) {
            var address = new WebhookAddress("orders", new Vault(keychain), history, webhook, Tasks.inline());
            use.accept(address);
            return address.statusProperty().get().keeping();
        }
    }

    @Test
    void theAddressIsInTheKeychainAndNotInTheHistory() throws IOException {
        MapKeychain keychain = new MapKeychain(new HashMap<>());
        assertThat(afterARun(keychain, address -> address.set(ADDRESS))).isEqualTo(Keeping.KEPT);
        assertThat(keychain.entries()).containsValue(ADDRESS);
        assertThat(Files.readString(folder.resolve(History.FILE), ISO_8859_1))
                .contains("127.0.0.1")
                .doesNotContain("secret-path");
        assertThat(afterARun(keychain, _ -> {})).isEqualTo(Keeping.KEPT);
        assertThat(afterARun(keychain, WebhookAddress::remove)).isEqualTo(Keeping.NO_ADDRESS);
        assertThat(keychain.entries()).isEmpty();
    }

    @Test
    void withoutAKeychainTheNextRunSaysThatNothingIsPosted() {
        assertThat(afterARun(Keychain.NONE, address -> address.set(ADDRESS))).isEqualTo(Keeping.UNTIL_EXIT);
        assertThat(afterARun(
                        Keychain.NONE,
                        address -> assertThat(address.problem().orElseThrow()).contains("not posted to 127.0.0.1")))
                .isEqualTo(Keeping.LOST);
    }
}
