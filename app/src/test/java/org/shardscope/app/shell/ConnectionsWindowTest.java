package org.shardscope.app.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.TraversalDirection;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.ChoiceBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.MenuButton;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.control.TextInputControl;
import javafx.stage.Stage;
import javafx.stage.Window;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.AppData;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.app.connections.profile.ProfileStore;
import org.shardscope.app.connections.profile.RemoteProfile;
import org.shardscope.app.connections.profile.ServiceSettings;
import org.shardscope.app.connections.profile.TlsSettings;
import org.shardscope.app.connections.profile.VitessSettings;
import org.shardscope.app.connections.secret.Keychain;
import org.shardscope.app.testing.Background;
import org.shardscope.app.testing.Labels;
import org.shardscope.app.testing.LayoutFaults;
import org.shardscope.app.testing.MockKubernetes;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.app.ui.Tasks;
import org.shardscope.client.Endpoint;
import org.shardscope.client.net.Tls;
import org.shardscope.client.topology.Tablet;
import org.testfx.api.FxRobot;
import org.testfx.api.FxToolkit;
import org.testfx.util.WaitForAsyncUtils;

/** Makes and uses profiles in the whole window, with its real dialogs. They lead to the sample cluster. */
@ExtendWith(SampleCluster.class)
class ConnectionsWindowTest {
    private final FxRobot robot = new FxRobot();
    private final ExecutorService background = Background.pool();
    private Endpoint gateway;
    private WindowServices services;
    private Stage stage;
    private Labels labels;

    @TempDir
    private Path folder;

    @BeforeEach
    void startJavaFx(ClusterConnection cluster) throws Exception {
        gateway = cluster.client().gateway();
        FxToolkit.registerPrimaryStage();
        Files.writeString(folder.resolve(Preferences.FILE), "open=\nscreen=Connections\nsize=1280x720\n");
    }

    private void start() {
        services = WindowServices.in(
                new AppData(folder, folder.resolve("cluster"), folder),
                Keychain.NONE,
                new Tasks(background, Platform::runLater));
        robot.interact(() -> {
            services.restore();
            stage = new Stage();
            Shell.show(stage, services);
        });
        labels = new Labels(stage);
    }

    private void quit() {
        robot.interact(stage::hide);
        services.connections().stop();
        services.preferences().save();
    }

    @AfterEach
    void closeWindow() throws Throwable {
        quit();
        WaitForAsyncUtils.waitForFxEvents();
        background.close();
        WaitForAsyncUtils.checkException();
    }

    @Test
    void aProductionProfileIsTestedOpenedLockedAndReopenedAtTheNextStart() throws Exception {
        start();
        choose("#new-connection", "new-vitess");
        fill("#profile-name", "Orders");
        press("#production");
        fill("#sql-address", gateway.address());
        assertThat(fieldAfter("#sql-address")).isEqualTo("sql-user");
        assertThat(fieldAfter("#sql-user")).isEqualTo("sql-password");
        assertThat(fieldAfter("#gateway-http")).isEqualTo("vtctld-address");
        assertThat(fieldAfter("#caller-id")).isEqualTo("keychain");
        fill("#sql-user", gateway.user());
        fill("#sql-password", gateway.password());
        press("#test-connection");
        labels.await(".step-failed", "vtgate: TLS");

        ChoiceBox<Tls.Mode> encryption = find("#sql-tls");
        robot.interact(() -> encryption.setValue(Tls.Mode.OFF));
        press("#test-connection");
        labels.await(".step-passed", "Topology");
        labels.await(".step-left_out", "Tablets' HTTP pages");

        press("#open-connection");
        labels.await("#lock", "Read-only · Unlock");
        labels.await("#limited", "Limited");
        assertThat(onFx(stage::getTitle)).isEqualTo("Orders (production) - Shardscope");
        assertThat(onFx(() -> stage.getScene().lookup(".main-window:production") != null))
                .isTrue();
        assertThat(onFx(() -> stage.getScene().lookup(".main-window:writable") == null))
                .isTrue();
        LayoutFaults.photograph(stage.getScene(), "production locked");
        press("#lock");
        press("#dialog-proceed");
        labels.await(".main-window:production:writable #lock", "Writable · Lock");
        LayoutFaults.photograph(stage.getScene(), "production unlocked");
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(file -> file.endsWith("audit.jsonl")))
                    .singleElement()
                    .satisfies(
                            log -> assertThat(log).content().contains("Allow changes", "The connection was unlocked."));
        }
        press("#nav-collations");
        labels.await(".page-title", "Collations");
        quit();
        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files.filter(Files::isRegularFile))
                    .allSatisfy(file -> assertThat(file).content().doesNotContain(gateway.password()));
        }

        start();
        answerPassword();
        labels.await("#lock", "Read-only · Unlock");
        labels.await(".page-title", "Collations");
        assertThat(folder.resolve("cluster")).doesNotExist();
    }

    @Test
    void eachConnectionKeepsItsOwnScreensUntilItIsRemoved() throws Exception {
        ServiceSettings sql =
                new ServiceSettings(gateway.address(), gateway.user(), false, TlsSettings.of(Tls.Mode.OFF));
        ProfileStore store = new ProfileStore(folder);
        store.save(new RemoteProfile("plain", "Legacy", false, false, sql, null, null));
        store.save(new RemoteProfile("vitess", "Staging", false, false, sql, VitessSettings.NONE, null));
        start();
        choose("#switcher", "switch-plain");
        answerPassword();
        labels.await("#status-detail", "Version .*");
        press("#nav-monitor");
        labels.await("#threads-running", "[\\d.]+");
        press("#nav-topology");
        labels.await(".state-title", "Topology needs a sharded cluster");
        press("#nav-collations");
        fill("#left-text", "typed on Legacy");
        TabPane tabs = find(".page .tab-pane");
        robot.interact(tabs.getSelectionModel()::selectLast);
        labels.await("#audit-summary", "\\d+ findings? in .*");
        robot.interact(tabs.getSelectionModel()::selectFirst);

        choose("#switcher", "switch-vitess");
        answerPassword();
        labels.await("#status-detail", ".* shards .*");
        assertThat(text("#left-text")).isNotEqualTo("typed on Legacy");
        assertThat(onFx(() -> List.copyOf(services.connections().openConnections())))
                .extracting(ClusterConnection::name)
                .containsExactly("Legacy", "Staging");
        choose("#switcher", "switch-plain");
        labels.await(".status-name", "Legacy");
        assertThat(text("#left-text")).isEqualTo("typed on Legacy");

        press("#nav-connections");
        robot.interact(() -> robot.from(stage.getScene().getRoot())
                .lookup("#profiles")
                .queryListView()
                .getSelectionModel()
                .select(1));
        WaitForAsyncUtils.waitFor(
                60, TimeUnit.SECONDS, () -> text("#profile-name").equals("Legacy"));
        press("#remove-connection");
        press("#dialog-proceed");
        labels.await(".status-name", "Staging");
        assertThat(store.load()).extracting(profile -> profile.name()).containsExactly("Staging");
    }

    @Test
    void aKubernetesContextLeadsToLiveTabletChartsThatOutlastTheirPods(ClusterConnection cluster) throws Exception {
        Files.writeString(folder.resolve(Preferences.FILE), "open=\nscreen=Connections\nsize=1100x650\n");
        try (MockKubernetes kubernetes = new MockKubernetes(cluster, folder)) {
            start();
            choose("#new-connection", "new-kubernetes");
            fill("#kubeconfig", kubernetes.settings().kubeconfig());
            ComboBox<String> context = find("#kube-context");
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> onFx(() -> context.getItems().contains("test")));
            robot.interact(() -> context.setValue("expired"));
            labels.await("#kube-status", ".*ended with code 1: log in again.");
            robot.interact(() -> context.setValue("test"));
            labels.await("#kube-status", "Found 1 VitessCluster. The Secret accounts has 1 user.");
            assertThat(text("#profile-name")).isEqualTo("orders");
            checkEveryTab("kubernetes");
            Endpoint vtctld = cluster.client().address().vtctld().orElseThrow();
            fill("#vtctld-user", vtctld.user());
            fill("#vtctld-password", vtctld.password());
            press("#open-connection");
            labels.await("#lock", "Writable.*");
            press("#nav-monitor");
            labels.await(".tile-remark", "on 4 tablets");

            Tablet tablet = cluster.topology().current().tablets().getLast();
            kubernetes.deletePod("orders-vttablet-" + tablet.alias());
            kubernetes.replaceGateway();
            labels.await("#serving-tablets", "3 of 4");
            kubernetes.addTablet(tablet);
            labels.await("#serving-tablets", "4 of 4");
            labels.await(".tile-remark", "on 4 tablets");
            assertThat(folder.resolve("connections.json")).content().doesNotContain(gateway.password());
            press("#nav-connections");
            checkEveryTab("kubernetes-open");
        }
    }

    @Test
    void aPastedUrlFillsTheFormAndItsPasswordShowsNowhere() throws Exception {
        Files.writeString(folder.resolve(Preferences.FILE), "open=\nscreen=Connections\nsize=1100x650\n");
        start();
        choose("#new-connection", "new-vitess");
        fill(
                "#sql-address",
                "mysql://%s:%s@%s/shop?ssl-mode=DISABLED"
                        .formatted(gateway.user(), gateway.password(), gateway.address()));
        assertThat(text("#sql-address")).isEqualTo(gateway.address());
        labels.await("#url-remark", "From the URL: address, user, password. Encryption: None.");
        press("#test-connection");
        labels.await(".step-passed", "Topology");
        LayoutFaults.photograph(stage.getScene(), "connection-tested");
        ChoiceBox<?> way = find("#tunnel");
        for (int choice = 1; choice <= 2; choice++) {
            robot.interact(way.getSelectionModel()::selectNext);
            checkEveryTab("connection-" + choice);
        }
    }

    private void checkEveryTab(String name) throws Exception {
        TabPane tabs = find(".page .tab-pane");
        for (Tab tab : tabs.getTabs()) {
            robot.interact(() -> tabs.getSelectionModel().select(tab));
            assertThat(LayoutFaults.in(stage.getScene())).as(tab.getText()).isEmpty();
            LayoutFaults.photograph(stage.getScene(), name + "-" + tab.getText());
        }
    }

    @Test
    void withoutAServerTheFirstPageHelps() throws Exception {
        new ProfileStore(folder).save(LocalProfile.BUILT_IN.withServer(folder.resolve("no-such-mysqld")));
        Files.delete(folder.resolve(Preferences.FILE));
        start();
        labels.await(".state-title", "The local cluster needs a database server");
        labels.await(".state-actions .button", "Locate a server");
    }

    private static <T> T onFx(Callable<T> query) {
        return WaitForAsyncUtils.waitFor(WaitForAsyncUtils.asyncFx(query));
    }

    /** Waits until the window or one of its dialogs has the node, enabled. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    private <T extends Node> T find(String selector) throws Exception {
        Callable<List<Node>> search = () -> Window.getWindows().stream()
                .filter(window ->
                        window.equals(stage) || (window instanceof Stage dialog && stage.equals(dialog.getOwner())))
                .flatMap(window -> Stream.ofNullable(window.getScene().lookup(selector)))
                .filter(node -> !node.isDisabled())
                .toList();
        WaitForAsyncUtils.waitFor(60, TimeUnit.SECONDS, () -> !onFx(search).isEmpty());
        return (T) onFx(search).getFirst();
    }

    /** Does not wait for the action, which may show a dialog. */
    private void press(String selector) throws Exception {
        ButtonBase button = find(selector);
        Platform.runLater(button::fire);
        WaitForAsyncUtils.waitForFxEvents();
    }

    private void choose(String menu, String itemId) throws Exception {
        MenuButton button = find(menu);
        robot.interact(() -> button.getItems().stream()
                .filter(item -> itemId.equals(item.getId()))
                .findFirst()
                .orElseThrow()
                .fire());
    }

    private void fill(String selector, String text) throws Exception {
        TextInputControl field = find(selector);
        robot.interact(() -> field.replaceText(0, field.getLength(), text));
    }

    private String fieldAfter(String selector) throws Exception {
        Node field = find(selector);
        return onFx(() -> {
            field.requestFocusTraversal(TraversalDirection.NEXT);
            return stage.getScene().getFocusOwner().getId();
        });
    }

    private String text(String selector) throws Exception {
        TextInputControl field = find(selector);
        return onFx(field::getText);
    }

    private void answerPassword() throws Exception {
        fill("#dialog-secret", gateway.password());
        press(".dialog-pane .button:default");
    }
}
