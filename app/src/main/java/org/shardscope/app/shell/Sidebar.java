package org.shardscope.app.shell;

import atlantafx.base.controls.Spacer;
import java.util.List;
import java.util.Locale;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.css.PseudoClass;
import javafx.geometry.Orientation;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.image.Image;
import javafx.scene.image.ImageView;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Widgets;

/** The app's name, a button for each screen, and the theme switch. */
final class Sidebar extends VBox {
    static final String APP_ICON = Look.resource(Sidebar.class, "shardscope.png");

    Sidebar(List<Destination> entries, ObjectProperty<Destination> current, BooleanProperty dark) {
        getStyleClass().add("sidebar");
        Label brand = Widgets.label("Shardscope", "brand");
        ImageView icon = new ImageView(new Image(APP_ICON, 48, 48, true, true));
        icon.setFitWidth(24);
        icon.setFitHeight(24);
        brand.setGraphic(icon);
        getChildren().add(brand);
        for (Destination entry : entries) {
            Button item = Widgets.button(entry.title(), entry.icon(), () -> current.set(entry));
            item.setId("nav-" + entry.title().toLowerCase(Locale.ROOT));
            item.getStyleClass().setAll("nav-item");
            current.subscribe(
                    shown -> item.pseudoClassStateChanged(PseudoClass.getPseudoClass("selected"), entry.equals(shown)));
            getChildren().add(item);
        }
        Button theme = Widgets.button("", Feather.MOON, () -> dark.set(!dark.get()));
        theme.setId("theme");
        theme.getStyleClass().setAll("nav-item");
        dark.subscribe(isDark -> {
            theme.setText(isDark ? "Light theme" : "Dark theme");
            theme.setGraphic(new FontIcon(isDark ? Feather.SUN : Feather.MOON));
        });
        getChildren().addAll(new Spacer(Orientation.VERTICAL), theme);
    }
}
