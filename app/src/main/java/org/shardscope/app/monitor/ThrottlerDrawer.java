package org.shardscope.app.monitor;

import java.util.Optional;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.StackPane;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.throttle.ThrottlerControls;
import org.shardscope.app.ui.Widgets;
import org.shardscope.client.topology.Keyspace;

/** The throttler's controls beside the charts, for the keyspace in focus. They exist only while it is open. */
final class ThrottlerDrawer extends StackPane {
    private static final double WIDTH = 300;

    private final ToggleButton button = new ToggleButton("Throttler", new FontIcon(Feather.SLIDERS));
    private Optional<ThrottlerControls> controls = Optional.empty();

    ThrottlerDrawer(ScreenContext context, ObservableValue<Subject> focus) {
        ClusterConnection connection = context.connection();
        String main = connection
                .topology()
                .current()
                .mainKeyspace()
                .map(Keyspace::name)
                .orElse("");
        ObservableValue<String> keyspace =
                focus.map(subject -> subject.keyspace().isEmpty() ? main : subject.keyspace());
        setMinWidth(WIDTH);
        setMaxWidth(WIDTH);
        setMinHeight(0);
        Widgets.showWhile(this, button.selectedProperty());
        button.setId("throttler-drawer");
        button.setMinWidth(USE_PREF_SIZE);
        button.setVisible(connection.capabilities().sharded());
        button.setManaged(button.isVisible());
        button.selectedProperty().addListener((_, _, open) -> {
            close();
            if (open) {
                controls = Optional.of(new ThrottlerControls(context, keyspace));
                getChildren().add(controls.get());
            }
        });
    }

    Node button() {
        return button;
    }

    void close() {
        controls.ifPresent(ThrottlerControls::close);
        controls = Optional.empty();
        getChildren().clear();
    }
}
