package org.shardscope.app.shell;

import atlantafx.base.controls.Spacer;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ConnectionState;
import org.shardscope.app.connections.CurrentCluster;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.client.Endpoint;
import org.shardscope.client.topology.Topology;

/** Which cluster the window shows, and where other clients can reach it. */
final class StatusBar extends HBox {
    StatusBar(CurrentCluster cluster) {
        getStyleClass().add("status-bar");
        cluster.stateProperty().subscribe(state -> {
            switch (state) {
                case ConnectionState.Opening(String step) -> show(Tone.WARNING, cluster.name(), step);
                case ConnectionState.Failed _ -> show(Tone.DANGER, cluster.name(), "Not running");
                case ConnectionState.Open(ClusterConnection connection) -> showOpen(connection);
            }
        });
    }

    private void show(Tone tone, String name, String detail) {
        getChildren().setAll(Widgets.dot(tone), Widgets.label(name), Widgets.muted(detail), new Spacer());
    }

    private void showOpen(ClusterConnection connection) {
        Topology topology = connection.topology();
        show(
                Tone.SUCCESS,
                connection.name(),
                String.join(
                        "  ·  ",
                        Words.count(topology.keyspaces().size(), "keyspace"),
                        Words.count(topology.shards().size(), "shard"),
                        Words.count(topology.tablets().size(), "tablet")));
        Endpoint gateway = connection.client().gateway();
        getChildren()
                .addAll(
                        Widgets.muted("Gateway"),
                        Widgets.label(gateway.toString()),
                        Widgets.iconButton(
                                "Copy the gateway's password",
                                Feather.KEY,
                                () -> Widgets.copyToClipboard(gateway.password())));
    }
}
