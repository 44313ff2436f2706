package org.shardscope.app.collation.compare;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import javafx.geometry.HPos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import org.shardscope.app.collation.compare.StringCompareViewModel.Compared;
import org.shardscope.app.collation.compare.Strip.Column;
import org.shardscope.app.collation.compare.Strip.Mark;
import org.shardscope.app.collation.text.Glyphs;
import org.shardscope.app.ui.Widgets;
import org.shardscope.collations.Comparison.Position;
import org.shardscope.collations.Explanation.Strength;
import org.shardscope.collations.Explanation.Weight;

/** Both strings, one above the other, with each character's code point, bytes and weights beneath it. */
final class WeightGrid extends GridPane {
    /** Of a longer string, the part around the deciding weight is drawn. */
    private static final int MOST_COLUMNS = 60;

    private static final int ROWS_ABOVE_WEIGHTS = 4;

    private final List<Strength> levels;
    private final int decidingLevel;

    WeightGrid(Compared compared) {
        levels = compared.comparison().left().levels();
        decidingLevel = compared.comparison().level();
        getStyleClass().add("weight-grid");
        addStrip("A", compared.left(), 0);
        Region gap = new Region();
        gap.setMinHeight(10);
        add(gap, 0, height());
        addStrip("B", compared.right(), height() + 1);
    }

    private int height() {
        return ROWS_ABOVE_WEIGHTS + levels.size();
    }

    private void addStrip(String name, Strip strip, int top) {
        add(Widgets.unclipped(name, "string-name"), 0, top + 1);
        add(Widgets.unclipped("Code point", "row-name"), 0, top + 2);
        add(Widgets.unclipped("Bytes", "row-name"), 0, top + 3);
        for (int level = 0; level < levels.size(); level++) {
            add(Widgets.unclipped(levelName(level), "row-name"), 0, top + ROWS_ABOVE_WEIGHTS + level);
        }
        int size = strip.columns().size();
        int centre = strip.deciding().map(Position::unit).orElse(0);
        int from = Math.clamp(centre - MOST_COLUMNS / 2, 0, Math.max(0, size - MOST_COLUMNS));
        int to = Math.min(size, from + MOST_COLUMNS);
        int x = 1;
        if (from > 0) {
            add(Widgets.unclipped(from + " more …", "row-name"), x++, top + 1);
        }
        for (int i = from; i < to; i++) {
            int index = i;
            addColumn(strip.columns().get(i), strip.deciding().filter(at -> at.unit() == index), x++, top);
        }
        if (to < size || size == 0) {
            add(Widgets.unclipped(size == 0 ? "empty" : "… " + (size - to) + " more", "row-name"), x, top + 1);
        }
    }

    private void addColumn(Column column, Optional<Position> deciding, int x, int top) {
        Region card = new Region();
        card.getStyleClass().addAll("unit", styleOf(column.mark()));
        if (deciding.isPresent()) {
            card.setId("deciding-unit");
        }
        add(card, x, top, 1, height());
        Label mark = Widgets.unclipped(caption(column.mark()), "unit-mark");
        mark.getStyleClass().add(styleOf(column.mark()));
        centre(mark, x, top);
        centre(glyphs(column), x, top + 1);
        String codePoints = column.mark() == Mark.PADDING
                ? ""
                : column.text().codePoints().mapToObj(Glyphs::codePoint).collect(Collectors.joining(" "));
        centre(Widgets.unclipped(codePoints, "unit-code"), x, top + 2);
        centre(Widgets.unclipped(column.bytes(), "unit-code"), x, top + 3);
        for (int level = 0; level < levels.size(); level++) {
            int decidingWeight =
                    level == decidingLevel ? deciding.map(Position::weight).orElse(-1) : -1;
            centre(weights(column.weights().get(level), decidingWeight), x, top + ROWS_ABOVE_WEIGHTS + level);
        }
    }

    private static Node glyphs(Column column) {
        HBox glyphs = new HBox();
        glyphs.getStyleClass().add("glyphs");
        column.text().codePoints().forEach(codePoint -> {
            boolean named = codePoint != ' ' && Glyphs.isInvisible(codePoint);
            Label glyph = Widgets.unclipped(Glyphs.of(codePoint), named ? "glyph-name" : "glyph");
            glyph.setTooltip(new Tooltip(Glyphs.fullName(codePoint)));
            glyphs.getChildren().add(glyph);
        });
        return glyphs;
    }

    private static Node weights(List<Weight> weights, int deciding) {
        HBox row = new HBox();
        row.getStyleClass().add("weights");
        if (weights.isEmpty()) {
            row.getChildren().add(Widgets.unclipped("–", "no-weight"));
        }
        weights.forEach(weight -> row.getChildren().add(Widgets.unclipped(weight.hex(), "weight")));
        if (deciding >= 0) {
            row.getChildren().get(deciding).getStyleClass().add("deciding");
        }
        return row;
    }

    private void centre(Node node, int x, int y) {
        setHalignment(node, HPos.CENTER);
        add(node, x, y);
    }

    private String levelName(int level) {
        if (levels.size() == 1) {
            return "Weight";
        }
        return switch (levels.get(level)) {
            case PRIMARY -> "Primary: letter";
            case SECONDARY -> "Secondary: accent";
            case TERTIARY -> "Tertiary: case";
            case QUATERNARY -> "Quaternary";
        };
    }

    private static String caption(Mark mark) {
        return switch (mark) {
            case NONE -> "";
            case LOST -> "becomes ?";
            default -> mark.name().toLowerCase(Locale.ROOT);
        };
    }

    private static String styleOf(Mark mark) {
        return "mark-" + mark.name().toLowerCase(Locale.ROOT);
    }
}
