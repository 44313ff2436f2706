package org.shardscope.app.monitor.chart;

import java.util.OptionalLong;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import org.shardscope.app.monitor.board.Timeline;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Interval;

/** The mouse and the keyboard on the charts. */
final class Gestures {
    private static final double ZOOM_PER_PIXEL = 1.005;

    private final TimeAxis axis;
    private final boolean selects;
    private double draggedFrom;
    private long pressedAt;

    Gestures(TimeAxis axis, boolean selects) {
        this.selects = selects;
        this.axis = axis;
    }

    /** The wheel zooms, a drag selects or pans, and a click picks a moment. */
    void watch(TimeCanvas canvas) {
        canvas.setOnScroll(event -> {
            if (Math.abs(event.getDeltaX()) > Math.abs(event.getDeltaY())) {
                pan(canvas, event.getDeltaX());
            } else {
                axis.zoom(
                        Math.pow(ZOOM_PER_PIXEL, -event.getDeltaY()), Math.clamp(canvas.position(event.getX()), 0, 1));
            }
        });
        canvas.setOnMousePressed(event -> {
            draggedFrom = event.getX();
            pressedAt = timeInRange(canvas, event.getX());
        });
        canvas.setOnMouseDragged(event -> {
            if (event.isStillSincePress()) {
                return;
            }
            if (selects && !event.isShiftDown()) {
                axis.pin(OptionalLong.empty());
                axis.select(pressedAt, timeInRange(canvas, event.getX()));
            } else {
                pan(canvas, event.getX() - draggedFrom);
                draggedFrom = event.getX();
            }
        });
        canvas.setOnMouseClicked(event -> {
            if (canvas instanceof HeatMap map && (event.getClickCount() == 2 || event.getX() < map.left())) {
                axis.drill(map.subjectAt(event.getX(), event.getY()));
            } else if (event.isStillSincePress() && canvas.timeline().range().contains(canvas.time(event.getX()))) {
                axis.pin(OptionalLong.of(canvas.time(event.getX())));
            }
        });
    }

    private static long timeInRange(TimeCanvas canvas, double x) {
        return canvas.time(Math.clamp(x, canvas.left(), canvas.right()));
    }

    private void pan(TimeCanvas canvas, double pixels) {
        axis.pan(canvas.time(0) - canvas.time(pixels));
    }

    void press(KeyEvent key, Timeline timeline) {
        switch (key.getCode()) {
            case LEFT, RIGHT -> {
                int direction = key.getCode() == KeyCode.LEFT ? -1 : 1;
                if (key.isShiftDown()) {
                    axis.pan(direction * timeline.range().length() / 4);
                } else {
                    step(direction, timeline, selects && key.isShortcutDown());
                }
            }
            case PLUS, ADD, EQUALS -> axis.zoom(0.5, 1);
            case MINUS, SUBTRACT -> axis.zoom(2, 1);
            case ESCAPE -> axis.unpick();
            case SPACE -> axis.pauseOrResume();
            case BACK_SPACE -> axis.drill(axis.focusProperty().get().parent());
            default -> {
                return;
            }
        }
        key.consume();
    }

    private void step(int direction, Timeline timeline, boolean selecting) {
        long from = axis.pinnedProperty().get().orElse(Long.MAX_VALUE);
        (direction < 0 ? timeline.frames().reversed() : timeline.frames())
                .stream()
                        .map(Frame::time)
                        .filter(time -> direction < 0 ? time.end() < from : time.start() >= from)
                        .findFirst()
                        .ifPresent(time -> {
                            if (selecting) {
                                Interval before = axis.selectionProperty().get().orElse(time);
                                axis.select(Math.min(before.start(), time.start()), Math.max(before.end(), time.end()));
                            }
                            axis.pin(OptionalLong.of(time.end()));
                        });
    }
}
