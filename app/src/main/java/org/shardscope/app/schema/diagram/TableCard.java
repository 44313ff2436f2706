package org.shardscope.app.schema.diagram;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javafx.geometry.Pos;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.schema.diagram.KeyspaceMap.Reach;
import org.shardscope.app.schema.diagram.KeyspaceMap.Relation;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.engine.sql.ColumnSpec;

/** One table of the diagram. Its lines have a fixed height, so that its size is known before it is laid out. */
final class TableCard extends VBox {
    static final double HEAD = 26;
    private static final double LINE = 19;
    private static final double PADDING = 4;
    private static final double CHARACTER = 7;

    private final List<String> columns = new ArrayList<>();
    private int longest;

    /** It lists the columns of its keys and relations, and others until it has {@code lines}. */
    TableCard(KeyspaceMap map, String table, List<Relation> own, int lines) {
        getStyleClass().add("table-card");
        setId("card-" + table);
        setFocusTraversable(true);
        Label name = Widgets.wholeOnHover(Widgets.label(table, "table-card-name"));
        name.setMaxWidth(Double.MAX_VALUE);
        add(name, HEAD);
        longest = table.length() + 2;
        List<String> primary = map.primaryKey(table);
        List<String> sharding = map.shardingKey(table);
        Set<String> keys = Stream.of(
                        primary.stream(),
                        sharding.stream(),
                        own.stream().flatMap(relation -> relation.columns().stream()))
                .flatMap(names -> names)
                .collect(toSet());
        List<ColumnSpec> all = map.definition(table).columns();
        int room = lines - keys.size() + (all.size() == lines + 1 ? 1 : 0);
        StringBuilder spoken =
                new StringBuilder(table + (sharding.isEmpty() ? "" : ", sharded by " + String.join(", ", sharding)));
        for (ColumnSpec column : all) {
            String lower = column.name().toLowerCase(Locale.ROOT);
            if (keys.contains(lower) || room-- > 0) {
                columns.add(lower);
                Optional<Relation> relation = own.stream()
                        .filter(each -> each.columns().contains(lower))
                        .max(Comparator.comparing(each -> each.reach() == Reach.CROSSING));
                relation.ifPresent(found -> spoken.append(". %s refers to %s%s"
                        .formatted(
                                column.name(),
                                found.parent(),
                                found.reach() == Reach.CROSSING ? " across shards" : "")));
                add(
                        line(
                                column,
                                sharding.contains(lower) ? Feather.HASH : primary.contains(lower) ? Feather.KEY : null,
                                relation),
                        LINE);
            }
        }
        if (columns.size() < all.size()) {
            add(
                    new HBox(Widgets.label(Words.count(all.size() - columns.size(), "more column"), "table-card-note")),
                    LINE);
        }
        setAccessibleText(spoken.toString());
    }

    private HBox line(ColumnSpec column, @Nullable Ikon icon, Optional<Relation> relation) {
        FontIcon mark = new FontIcon(icon == null ? Feather.KEY : icon);
        mark.setVisible(icon != null);
        mark.getStyleClass().add(icon == Feather.HASH ? "sharding-key" : "primary-key");
        Label note = Widgets.elided(
                relation.map(found -> (found.reach() == Reach.CROSSING ? "⇒ " : "→ ") + found.parent())
                        .orElse(column.type().name()),
                "table-card-note");
        note.setAlignment(Pos.CENTER_RIGHT);
        relation.ifPresent(found -> note.getStyleClass().add(DiagramView.styleOf(found.reach())));
        longest = Math.max(longest, column.name().length() + note.getText().length() + 3);
        return new HBox(mark, Widgets.wholeOnHover(new Label(column.name())), note);
    }

    private void add(Region row, double height) {
        row.setMinHeight(height);
        row.setPrefHeight(height);
        getChildren().add(row);
    }

    double wantedWidth() {
        return longest * CHARACTER + 16;
    }

    double wantedHeight() {
        return HEAD + (getChildren().size() - 1) * LINE + PADDING;
    }

    /** The middle of a column's line, from the card's top. */
    double heightOf(String column) {
        return HEAD + (columns.indexOf(column) + 0.5) * LINE;
    }
}
