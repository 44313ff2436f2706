package org.shardscope.app.ui;

import static java.util.Objects.requireNonNull;

import atlantafx.base.theme.PrimerDark;
import atlantafx.base.theme.PrimerLight;
import java.util.List;
import javafx.application.Application;
import javafx.scene.Scene;
import javafx.scene.text.Font;

/** The app's fonts and stylesheets. */
public final class Look {
    public static final String TEXT_FONT = "Inter";

    private static final List<String> FONT_FILES =
            List.of("Inter-Regular.otf", "Inter-SemiBold.otf", "Inter-Bold.otf", "JetBrainsMono-Regular.ttf");

    private Look() {}

    /** Call once, before anything is drawn. */
    public static void loadFonts() {
        for (String file : FONT_FILES) {
            Font.loadFont(resource(Look.class, "fonts/" + file), 13);
        }
    }

    /** Switches a scene, its popups and every later dialog to the light or the dark theme. */
    public static void apply(Scene scene, boolean dark) {
        Application.setUserAgentStylesheet((dark ? new PrimerDark() : new PrimerLight()).getUserAgentStylesheet());
        scene.getStylesheets()
                .setAll(resource(Look.class, dark ? "dark.css" : "light.css"), resource(Look.class, "app.css"));
    }

    /** The address of a file that lies beside a class, such as a screen's own stylesheet. */
    public static String resource(Class<?> owner, String name) {
        return requireNonNull(owner.getResource(name), name).toExternalForm();
    }
}
