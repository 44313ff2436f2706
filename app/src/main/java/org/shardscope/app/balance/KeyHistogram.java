package org.shardscope.app.balance;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.Region;
import org.shardscope.app.balance.scheduler.Distribution;
import org.shardscope.app.balance.scheduler.SplitProposal;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;

/** A sample's weight from its lowest keyspace id to its highest, with a line at the split. */
final class KeyHistogram extends Region {
    private static final int STEPS = 48;
    private static final double AXIS = 18;
    private static final int SHOWN_DIGITS = 16;

    private final double[] shares;
    private final Optional<Double> split;
    private final List<Region> bars = new ArrayList<>();
    private final Region line = new Region();
    private final Label lowest;
    private final Label highest;
    private final Label point;

    KeyHistogram(SplitProposal proposal) {
        Distribution distribution = proposal.distribution();
        shares = distribution.histogram(STEPS);
        split = proposal.split().map(found -> distribution.position(found.point()));
        for (int i = 0; i < STEPS; i++) {
            Region bar = new Region();
            bar.getStyleClass().add((i + 0.5) / STEPS < split.orElse(1.0) ? "first-half" : "second-half");
            Tooltip.install(bar, new Tooltip(Words.number(shares[i] * 100, 1) + "% of the " + proposal.measure()));
            bars.add(bar);
        }
        lowest = axisLabel(distribution.lowest().toString());
        highest = axisLabel(distribution.highest().toString());
        point = Widgets.label(
                proposal.split().map(found -> found.point().toString()).orElse(""), "mono");
        line.getStyleClass().add("split-line");
        line.setVisible(split.isPresent());
        getStyleClass().add("key-histogram");
        getChildren().addAll(bars);
        getChildren().addAll(line, lowest, highest, point);
    }

    private static Label axisLabel(String id) {
        return Widgets.label(
                id.length() > SHOWN_DIGITS ? id.substring(0, SHOWN_DIGITS) + "…" : id, "mono", "text-muted");
    }

    @Override
    protected void layoutChildren() {
        double floor = getHeight() - AXIS;
        double tallest = Arrays.stream(shares).max().orElseThrow();
        double step = getWidth() / STEPS;
        for (int i = 0; i < STEPS; i++) {
            double height = shares[i] == 0 ? 0 : Math.max(1, Math.round((floor - AXIS) * shares[i] / tallest));
            double left = snapPositionX(i * step);
            bars.get(i)
                    .resizeRelocate(
                            left, floor - height, Math.max(1, snapPositionX((i + 1) * step) - left - 2), height);
        }
        List.of(lowest, highest, point).forEach(Label::autosize);
        lowest.relocate(0, floor + 3);
        highest.relocate(getWidth() - highest.getWidth(), floor + 3);
        double x = snapPositionX(split.orElse(0.0) * getWidth());
        line.resizeRelocate(x - 1, AXIS - 2, 2, floor - AXIS + 2);
        point.relocate(Math.max(0, Math.min(x - point.getWidth() / 2, getWidth() - point.getWidth())), 0);
    }
}
