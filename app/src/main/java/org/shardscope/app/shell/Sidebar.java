package org.shardscope.app.shell;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javafx.beans.property.BooleanProperty;
import javafx.css.PseudoClass;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.Tooltip;
import javafx.scene.image.Image;
import javafx.scene.image.ImageView;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.connections.ConnectionSlot;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.ui.Keyboard;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Widgets;

/** The app's name, the connection on show, and a button for each screen under what it is for. */
final class Sidebar extends VBox {
    static final String APP_ICON = Look.resource(Sidebar.class, "shardscope.png");

    private static final PseudoClass SELECTED = PseudoClass.getPseudoClass("selected");
    private static final PseudoClass UNSUITABLE = PseudoClass.getPseudoClass("unsuitable");

    private final List<Button> items = new ArrayList<>();
    private final WindowNavigation navigation;

    Sidebar(WindowNavigation navigation, BooleanProperty dark, Runnable help, Runnable palette) {
        this.navigation = navigation;
        getStyleClass().add("sidebar");
        VBox screens = new VBox();
        screens.getStyleClass().add("places");
        Set<Destination.Purpose> headed = EnumSet.noneOf(Destination.Purpose.class);
        for (Destination place : EnumSet.complementOf(EnumSet.of(Destination.CONNECTIONS))) {
            if (headed.add(place.purpose())) {
                screens.getChildren().add(Widgets.label(place.purpose().name(), "nav-heading"));
            }
            Button item = item(place);
            navigation
                    .connections()
                    .currentProperty()
                    .flatMap(ConnectionSlot::profileProperty)
                    .subscribe(profile ->
                            item.pseudoClassStateChanged(UNSUITABLE, !WindowNavigation.suits(place, profile)));
            screens.getChildren().add(item);
        }

        ScrollPane scroll = Layouts.scrolling(screens);
        scroll.setHbarPolicy(ScrollPane.ScrollBarPolicy.NEVER);
        VBox.setVgrow(scroll, Priority.ALWAYS);
        setMinHeight(0);
        getChildren()
                .addAll(
                        brand(),
                        new ConnectionSwitcher(navigation),
                        paletteButton(palette),
                        scroll,
                        item(Destination.CONNECTIONS),
                        new HBox(Layouts.growing(helpButton(help)), themeSwitch(dark)));
    }

    /** Goes to the screen at this position, and returns false if there is none. */
    boolean choose(int index) {
        if (index < 0 || index >= items.size()) {
            return false;
        }
        items.get(index).fire();
        return true;
    }

    private static Label brand() {
        Label brand = Widgets.label("Shardscope", "brand");
        ImageView icon = new ImageView(new Image(APP_ICON, 48, 48, true, true));
        icon.setFitWidth(24);
        icon.setFitHeight(24);
        brand.setGraphic(icon);
        return brand;
    }

    private Button item(Destination place) {
        Button item = Widgets.button(
                place.title(), place.icon(), () -> navigation.placeProperty().set(place));
        item.setId("nav-" + place.title().toLowerCase(Locale.ROOT).replace(' ', '-'));
        item.getStyleClass().setAll("nav-item");
        navigation.placeProperty().subscribe(shown -> item.pseudoClassStateChanged(SELECTED, place == shown));
        items.add(item);
        if (items.size() <= 10) {
            item.setTooltip(new Tooltip(Help.SHORTCUT + items.size() % 10));
        }
        return item;
    }

    private static Button paletteButton(Runnable open) {
        Button button = Widgets.button("Find anything", Feather.SEARCH, open);
        button.setId("palette");
        button.getStyleClass().setAll("nav-item", "nav-search");
        button.setTooltip(
                new Tooltip("Screens, actions, tables and tablets (" + Keyboard.text(Keyboard.PALETTE) + ")"));
        return button;
    }

    private static Button helpButton(Runnable help) {
        Button button = Widgets.button("Help", Feather.HELP_CIRCLE, help);
        button.setId("help");
        button.getStyleClass().setAll("nav-item");
        button.setTooltip(new Tooltip("F1"));
        return button;
    }

    private static Button themeSwitch(BooleanProperty dark) {
        Button theme = Widgets.iconButton("", Feather.MOON, () -> dark.set(!dark.get()));
        theme.setId("theme");
        theme.getStyleClass().setAll("nav-item");
        dark.subscribe(isDark -> {
            theme.setAccessibleText(isDark ? "Light theme" : "Dark theme");
            theme.getTooltip().setText(theme.getAccessibleText());
            theme.setGraphic(new FontIcon(isDark ? Feather.SUN : Feather.MOON));
        });
        return theme;
    }
}
