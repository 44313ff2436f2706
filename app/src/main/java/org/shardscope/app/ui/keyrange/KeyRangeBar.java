package org.shardscope.app.ui.keyrange;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.engine.catalog.vindex.KeyRange;
import org.shardscope.engine.catalog.vindex.KeyspaceId;

/** The key space from left to right, with each shard as wide as its range. Shards that overlap lie in further lanes. */
public final class KeyRangeBar extends Region {
    private static final double LANE_HEIGHT = 30;
    private static final double LANE_GAP = 4;
    private static final double MARKER_HEIGHT = 22;

    /** A shard by its name, such as {@code -80} or {@code 0}. The caption follows the name, and may be empty. */
    public record Segment(String shard, String caption, Tone tone) {}

    /** A keyspace id to point at. An empty label leaves only the pin. */
    public record Marker(KeyspaceId keyspaceId, String label) {}

    private record Placed(Button button, String shard, KeyRange range, int lane) {
        /** Its whole text, or the shard alone, or nothing: a part of a key range would mislead. */
        void fit(double width) {
            button.setText(Stream.of(button.getAccessibleText(), shard)
                    .filter(text -> Widgets.widthOf(text, button.getFont())
                                    + button.snappedLeftInset()
                                    + button.snappedRightInset()
                            <= width)
                    .findFirst()
                    .orElse(""));
        }
    }

    private record Pin(Region line, Label label, double position) {}

    private final List<Placed> segments = new ArrayList<>();
    private final List<Pin> pins = new ArrayList<>();
    private @Nullable Consumer<String> onChosen;

    public KeyRangeBar() {
        getStyleClass().add("key-range-bar");
        getStylesheets().add(Look.resource(KeyRangeBar.class, "key-range.css"));
        setMinHeight(USE_PREF_SIZE);
        setMaxHeight(USE_PREF_SIZE);
    }

    /** Where a keyspace id lies, from 0 to 1. */
    public static double position(byte[] keyspaceId) {
        double position = 0;
        for (int i = Math.min(keyspaceId.length, Long.BYTES) - 1; i >= 0; i--) {
            position = (position + Byte.toUnsignedInt(keyspaceId[i])) / 256;
        }
        return position;
    }

    /** Lets a click or a key choose a shard. Call it before {@link #show}. */
    public void setOnChosen(Consumer<String> action) {
        onChosen = action;
    }

    /** Each segment takes the first lane that has room, so give the serving shards first. */
    public void show(List<Segment> shards, List<Marker> markers) {
        segments.clear();
        pins.clear();
        getChildren().clear();
        shards.forEach(this::add);
        for (Marker marker : markers) {
            Pin pin = new Pin(
                    new Region(),
                    Widgets.label(marker.label(), "key-label", "mono"),
                    position(marker.keyspaceId().bytes()));
            pin.line().getStyleClass().add("key-pin");
            pin.line().setMouseTransparent(true);
            pins.add(pin);
            getChildren().addAll(pin.line(), pin.label());
        }
    }

    private void add(Segment segment) {
        KeyRange range = KeyRange.parse(segment.shard());
        String text = segment.shard() + (segment.caption().isEmpty() ? "" : "  ·  " + segment.caption());
        Button button = new Button(text);
        button.setMnemonicParsing(false);
        button.getStyleClass().setAll("key-segment");
        button.setTooltip(new Tooltip(text));
        button.setAccessibleText(text);
        button.setMinSize(0, 0);
        segment.tone().applyTo(button);
        Consumer<String> action = onChosen;
        button.setFocusTraversable(action != null);
        if (action != null) {
            button.getStyleClass().add("choosable");
            button.setOnAction(_ -> action.accept(segment.shard()));
        }
        int lane = 0;
        while (isTaken(lane, range)) {
            lane++;
        }
        segments.add(new Placed(button, segment.shard(), range, lane));
        getChildren().add(button);
    }

    private boolean isTaken(int lane, KeyRange range) {
        return segments.stream()
                .anyMatch(other -> other.lane() == lane && other.range().intersects(range));
    }

    private double top() {
        return pins.isEmpty() ? 0 : MARKER_HEIGHT;
    }

    @Override
    protected double computePrefHeight(double width) {
        int lanes = segments.stream().mapToInt(Placed::lane).max().orElse(0) + 1;
        return top() + lanes * (LANE_HEIGHT + LANE_GAP) - LANE_GAP;
    }

    @Override
    protected double computePrefWidth(double height) {
        return 320;
    }

    @Override
    protected void layoutChildren() {
        double width = getWidth();
        for (Placed segment : segments) {
            byte[] end = segment.range().end();
            double left = snapPositionX(position(segment.range().start()) * width);
            double right = snapPositionX(end.length == 0 ? width : position(end) * width);
            double gap = end.length > 0 && right - left > 6 ? 2 : 0;
            segment.fit(right - left - gap);
            segment.button()
                    .resizeRelocate(
                            left,
                            top() + segment.lane() * (LANE_HEIGHT + LANE_GAP),
                            Math.max(1, right - left - gap),
                            LANE_HEIGHT);
        }
        for (Pin pin : pins) {
            double x = snapPositionX(Math.clamp(pin.position() * width - 1, 0, Math.max(0, width - 2)));
            pin.line().resizeRelocate(x, top() - 6, 2, getHeight() - top() + 6);
            double labelWidth = Math.min(width, snapSizeX(pin.label().prefWidth(-1)));
            pin.label()
                    .resizeRelocate(
                            snapPositionX(Math.clamp(x - labelWidth / 2, 0, width - labelWidth)),
                            0,
                            labelWidth,
                            MARKER_HEIGHT - 6);
        }
    }
}
