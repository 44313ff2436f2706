package org.shardscope.app.collation;

import atlantafx.base.theme.Styles;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.Node;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.HBox;
import org.shardscope.app.collation.compare.ComparePane;
import org.shardscope.app.collation.compare.CompareViewModel;
import org.shardscope.app.collation.controls.Controls;
import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.app.ui.Page;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.Tasks;
import org.shardscope.collations.ServerKind;

/** The collation explorer. */
public final class CollationScreen implements Screen {
    private final ObjectProperty<ServerKind> server = new SimpleObjectProperty<>(ServerKind.MYSQL);
    private final TabPane tabs = new TabPane();
    private final Page page;

    public CollationScreen(Tasks tasks) {
        tabs.getTabs().add(new Tab("Compare", new ComparePane(new CompareViewModel(server, tasks))));
        tabs.setTabClosingPolicy(TabPane.TabClosingPolicy.UNAVAILABLE);
        HBox serverChoice = new HBox(
                serverButton(ServerKind.MYSQL, Styles.LEFT_PILL), serverButton(ServerKind.MARIADB, Styles.RIGHT_PILL));
        serverChoice.getStyleClass().add("server-choice");
        page = new Page(
                "Collations", "See why strings match, and what a change of collation would break", tabs, serverChoice);
        page.getStylesheets().add(Controls.STYLESHEET);
    }

    private ToggleButton serverButton(ServerKind kind, String shape) {
        ToggleButton button = new ToggleButton(CollationNames.label(kind));
        button.getStyleClass().add(shape);
        server.subscribe(chosen -> button.setSelected(chosen == kind));
        button.setOnAction(_ -> {
            server.set(kind);
            button.setSelected(true);
        });
        return button;
    }

    @Override
    public Node view() {
        return page;
    }

    @Override
    public void shown() {
        Node first = tabs.getSelectionModel().getSelectedItem().getContent().lookup(".text-input");
        if (first != null) {
            first.requestFocus();
        }
    }
}
