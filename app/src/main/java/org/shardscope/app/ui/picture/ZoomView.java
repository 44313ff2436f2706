package org.shardscope.app.ui.picture;

import atlantafx.base.theme.Styles;
import javafx.beans.property.DoubleProperty;
import javafx.beans.property.SimpleDoubleProperty;
import javafx.geometry.Bounds;
import javafx.geometry.Pos;
import javafx.scene.Group;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.ScrollEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.transform.Scale;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.Widgets;

/** A drawing, to drag and zoom. It starts as large as fits, though never too small to read. */
public final class ZoomView extends StackPane {
    private static final double SMALLEST = 0.15;
    private static final double READABLE = 0.75;
    private static final double LARGEST = 2.5;
    private static final double STEP = 1.2;

    private final DoubleProperty zoom = new SimpleDoubleProperty(1);
    private final Region graph;
    private final String noun;
    private final ScrollPane scroller;
    private boolean zoomedByUser;

    /** {@code start} is how far down it is scrolled at first, from 0 to 1. */
    public ZoomView(Region graph, String noun, double start) {
        this.graph = graph;
        this.noun = noun;
        Scale scale = new Scale();
        scale.xProperty().bind(zoom);
        scale.yProperty().bind(zoom);
        graph.getTransforms().add(scale);
        scroller = new ScrollPane(new StackPane(new Group(graph)));
        scroller.setFitToWidth(true);
        scroller.setFitToHeight(true);
        scroller.setPannable(true);
        scroller.setVvalue(start);
        getChildren().add(scroller);
        setMinSize(0, 0);

        layoutBoundsProperty().subscribe((_, _) -> keepFitted());
        graph.layoutBoundsProperty().subscribe((_, _) -> keepFitted());
        addEventFilter(ScrollEvent.SCROLL, event -> {
            if (event.isShortcutDown()) {
                zoomTo(zoom.get() * Math.pow(STEP, event.getDeltaY() / 40));
                event.consume();
            }
        });
        setOnZoom(event -> zoomTo(zoom.get() * event.getZoomFactor()));
        addEventHandler(KeyEvent.KEY_TYPED, event -> {
            switch (event.getCharacter()) {
                case "+", "=" -> zoomTo(zoom.get() * STEP);
                case "-" -> zoomTo(zoom.get() / STEP);
                case "0" -> zoomTo(fitting());
                default -> {}
            }
        });
    }

    /** Buttons for a toolbar, where they cover no part of the graph. */
    public HBox controls() {
        Label percent = Widgets.unclipped("", Styles.TEXT_MUTED);
        percent.setPrefWidth(40);
        percent.setAlignment(Pos.CENTER);
        percent.setId("zoom");
        percent.textProperty().bind(zoom.map(factor -> Math.round(factor.doubleValue() * 100) + "%"));
        HBox controls = new HBox(
                button("zoom-out", "Zoom out (-)", Feather.ZOOM_OUT, () -> zoomTo(zoom.get() / STEP)),
                percent,
                button("zoom-in", "Zoom in (+)", Feather.ZOOM_IN, () -> zoomTo(zoom.get() * STEP)),
                button("zoom-fit", "Show the whole " + noun + " (0)", Feather.MAXIMIZE, () -> zoomTo(fitting())));
        controls.setAlignment(Pos.CENTER);
        return controls;
    }

    private static Button button(String id, String description, Ikon icon, Runnable action) {
        Button button = Widgets.iconButton(description, icon, action);
        button.setId(id);
        return button;
    }

    private void keepFitted() {
        if (!zoomedByUser) {
            zoom.set(Math.max(READABLE, fitting()));
        }
    }

    private double fitting() {
        Bounds size = graph.getLayoutBounds();
        return size.getWidth() <= 0 || getWidth() <= 0
                ? 1
                : Math.min(1, Math.min((getWidth() - 4) / size.getWidth(), (getHeight() - 4) / size.getHeight()));
    }

    private void zoomTo(double factor) {
        zoomedByUser = true;
        double across = scroller.getHvalue();
        double down = scroller.getVvalue();
        zoom.set(Math.clamp(factor, SMALLEST, LARGEST));
        scroller.layout();
        scroller.setHvalue(across);
        scroller.setVvalue(down);
    }
}
