package org.shardscope.app.monitor.chart;

import java.util.OptionalLong;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import org.shardscope.app.monitor.board.Timeline;
import org.shardscope.app.monitor.series.Frame;

/** The mouse and the keyboard on the charts. */
final class Gestures {
    private static final double ZOOM_PER_PIXEL = 1.005;

    private final Steering steering;
    private double draggedFrom;

    Gestures(Steering steering) {
        this.steering = steering;
    }

    /** The wheel zooms, a drag pans, and a click picks a moment. */
    void watch(TimeCanvas canvas) {
        canvas.setOnScroll(event -> {
            if (Math.abs(event.getDeltaX()) > Math.abs(event.getDeltaY())) {
                pan(canvas, event.getDeltaX());
            } else {
                steering.zoom(
                        Math.pow(ZOOM_PER_PIXEL, -event.getDeltaY()), Math.clamp(canvas.position(event.getX()), 0, 1));
            }
        });
        canvas.setOnMousePressed(event -> draggedFrom = event.getX());
        canvas.setOnMouseDragged(event -> {
            if (!event.isStillSincePress()) {
                pan(canvas, event.getX() - draggedFrom);
                draggedFrom = event.getX();
            }
        });
        canvas.setOnMouseClicked(event -> {
            if (canvas instanceof HeatMap map && (event.getClickCount() == 2 || event.getX() < map.left())) {
                steering.drill(map.subjectAt(event.getX(), event.getY()));
            } else if (event.isStillSincePress() && canvas.timeline().range().contains(canvas.time(event.getX()))) {
                steering.pin(OptionalLong.of(canvas.time(event.getX())));
            }
        });
    }

    private void pan(TimeCanvas canvas, double pixels) {
        steering.pan(canvas.time(0) - canvas.time(pixels));
    }

    void press(KeyEvent key, Timeline timeline, OptionalLong pinned) {
        switch (key.getCode()) {
            case LEFT, RIGHT -> {
                int direction = key.getCode() == KeyCode.LEFT ? -1 : 1;
                if (key.isShiftDown()) {
                    steering.pan(direction * timeline.range().length() / 4);
                } else {
                    step(direction, timeline, pinned);
                }
            }
            case PLUS, ADD, EQUALS -> steering.zoom(0.5, 1);
            case MINUS, SUBTRACT -> steering.zoom(2, 1);
            case ESCAPE -> steering.pin(OptionalLong.empty());
            default -> {
                return;
            }
        }
        key.consume();
    }

    private void step(int direction, Timeline timeline, OptionalLong pinned) {
        long from = pinned.orElse(Long.MAX_VALUE);
        (direction < 0 ? timeline.frames().reversed() : timeline.frames())
                .stream()
                        .map(Frame::time)
                        .filter(time -> direction < 0 ? time.end() < from : time.start() >= from)
                        .findFirst()
                        .ifPresent(time -> steering.pin(OptionalLong.of(time.end())));
    }
}
