package org.shardscope.app.collation.migration.view;

import atlantafx.base.theme.Styles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.collation.controls.ExplorerParts;
import org.shardscope.app.collation.migration.MigrationFindings;
import org.shardscope.app.collation.migration.MigrationFindings.Collision;
import org.shardscope.app.collation.migration.MigrationFindings.Loss;
import org.shardscope.app.collation.migration.MigrationFindings.Reach;
import org.shardscope.app.collation.migration.MigrationFindings.Row;
import org.shardscope.app.collation.migration.MigrationFindings.TextColumn;
import org.shardscope.app.collation.migration.MigrationReport;
import org.shardscope.app.collation.migration.Value;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.SqlBox;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.table.Rows;
import org.shardscope.app.ui.table.TableColumns;

/** The result of a migration check: a summary, a tab for each kind of finding, the columns and the ALTERs. */
final class FindingsView extends VBox {
    private static final PseudoClass FIRST = PseudoClass.getPseudoClass("first");

    /** A row of a table. Only the first line of a finding names it. */
    private record Line<F>(F finding, boolean first, String shard, String primaryKey, String values) {
        String heading(Function<F, String> text) {
            return first ? text.apply(finding) : "";
        }
    }

    FindingsView(MigrationFindings findings) {
        super(10);
        setMinHeight(0);
        TabPane tabs = new TabPane();
        tabs.setTabClosingPolicy(TabPane.TabClosingPolicy.UNAVAILABLE);
        if (!findings.collisions().isEmpty()) {
            tabs.getTabs().add(counted("Collisions", findings.collisionCount(), collisions(findings)));
        }
        if (!findings.losses().isEmpty()) {
            tabs.getTabs().add(counted("Lost characters", findings.losses().size(), losses(findings.losses())));
        }
        VBox remarks = remarks(findings);
        if (!remarks.getChildren().isEmpty()) {
            tabs.getTabs()
                    .add(counted(
                            "Obstacles and side effects", remarks.getChildren().size(), Layouts.scrolling(remarks)));
        }
        tabs.getTabs()
                .addAll(
                        counted("Columns", findings.columns().size(), columns(findings)),
                        new Tab("ALTERs", alters(findings)));
        VBox panel = new VBox(Layouts.even(tabs));
        panel.getStyleClass().addAll("panel", "migration-findings");
        getChildren().addAll(summary(findings), Layouts.even(panel));
    }

    private static Tab counted(String title, long count, Node content) {
        return new Tab(title + " (" + Words.whole(count) + ")", content);
    }

    private static Node columns(MigrationFindings findings) {
        Rows<TextColumn> rows = new Rows<TextColumn>("text-columns", column -> column)
                .wide("Table", 160, TextColumn::table)
                .wide("Column", 160, TextColumn::column)
                .wide("Type", 140, TextColumn::type)
                .wide("Collation", 190, TextColumn::collation)
                .wide("After the ALTERs", 190, TextColumn::after);
        rows.show(findings.columns());
        return rows.view();
    }

    private static Node alters(MigrationFindings findings) {
        VBox pane = Layouts.column(
                Layouts.row(
                        Widgets.elided(
                                "Nothing is run for you. A table that needs your decision is left out, with the reason.",
                                Styles.TEXT_MUTED),
                        Widgets.smallButton("copy-alters", "Copy", () -> Widgets.copyToClipboard(findings.alters()))),
                Layouts.even(SqlBox.showing("ALTER statements", findings.alters())));
        pane.getStyleClass().add("remarks");
        return pane;
    }

    private static VBox summary(MigrationFindings findings) {
        Label sign = findings.hasProblems() || !findings.unchecked().isEmpty()
                ? Widgets.badge("!", findings.hasProblems() ? Tone.DANGER : Tone.WARNING)
                : Widgets.badge("✓", Tone.SUCCESS);
        Label headline = Widgets.wrapped(findings.headline(), "headline");
        headline.setId("migration-headline");
        return ExplorerParts.card(ExplorerParts.answer(
                sign,
                List.of(headline, Widgets.wrapped(findings.detail(), Styles.TEXT_MUTED)),
                Widgets.button(
                        "Copy report", Feather.COPY, () -> Widgets.copyToClipboard(MigrationReport.of(findings)))));
    }

    private static Node collisions(MigrationFindings findings) {
        TableView<Line<Collision>> table = table("collisions");
        findings.collisions()
                .forEach(
                        collision -> table.getItems().addAll(lines(collision, collision.rows(), collision.rowCount())));
        addColumn(table, "Table", 130, line -> line.heading(Collision::table));
        addColumn(table, "Unique key", 190, line -> line.heading(Collision::key));
        addRowColumns(table);
        table.getColumns()
                .add(TableColumns.painted(
                        "Outcome",
                        250,
                        line -> line,
                        (cell, line) -> cell.setGraphic(line.first ? outcome(line.finding) : null)));
        return table;
    }

    private static Node losses(List<Loss> losses) {
        TableView<Line<Loss>> table = table("losses");
        losses.forEach(loss -> table.getItems().addAll(lines(loss, loss.rows(), loss.rowCount())));
        addColumn(table, "Column", 190, line -> line.heading(loss -> loss.table() + "." + loss.column()));
        addColumn(table, "Affects", 130, line -> line.heading(loss -> Words.count(loss.rowCount(), "row")));
        addRowColumns(table);
        addColumn(table, "Characters", 250, line -> line.heading(Loss::characterList));
        return table;
    }

    private static VBox remarks(MigrationFindings findings) {
        VBox sentences = new VBox();
        sentences.getStyleClass().add("remarks");
        BiConsumer<Status, List<String>> add = (kind, texts) -> texts.forEach(text -> sentences
                .getChildren()
                .add(Layouts.row(Widgets.badge(kind.text(), kind.tone()), Widgets.wrapped(text))));
        add.accept(new Status("Obstacle", Tone.DANGER), findings.obstacles());
        add.accept(new Status("Side effect", Tone.WARNING), findings.changes());
        add.accept(new Status("Not checked", Tone.NEUTRAL), findings.unchecked());
        return sentences;
    }

    private static <F> List<Line<F>> lines(F finding, List<Row> rows, long count) {
        List<Line<F>> lines = new ArrayList<>();
        for (Row row : rows) {
            String values = row.values().stream().map(Value::literal).collect(Collectors.joining(", "));
            lines.add(new Line<>(finding, lines.isEmpty(), row.shard(), Value.list(row.primaryKey()), values));
        }
        if (count > rows.size()) {
            lines.add(new Line<>(finding, false, "", "", "and " + Words.count(count - rows.size(), "more row")));
        }
        return lines;
    }

    private static <F> TableView<Line<F>> table(String id) {
        TableView<Line<F>> table = new TableView<>();
        Widgets.named(id, table);
        table.getStyleClass().addAll(Styles.DENSE, "findings");
        table.setFixedCellSize(ExplorerParts.ROW_HEIGHT);
        table.setPrefHeight(100);
        table.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        table.setRowFactory(_ -> {
            TableRow<Line<F>> row = new TableRow<>();
            row.itemProperty().subscribe(line -> row.pseudoClassStateChanged(FIRST, line != null && line.first));
            return row;
        });
        return table;
    }

    private static <F> void addRowColumns(TableView<Line<F>> table) {
        addColumn(table, "Value", 270, Line::values).getStyleClass().add("data");
        addColumn(table, "Primary key", 160, Line::primaryKey).getStyleClass().add("data");
        addColumn(table, "Shard", 70, Line::shard).getStyleClass().add("data");
    }

    private static <R> TableColumn<R, String> addColumn(
            TableView<R> table, String title, double width, Function<R, String> text) {
        TableColumn<R, String> column = TableColumns.text(title, width, text);
        table.getColumns().add(column);
        return column;
    }

    private static Label outcome(Collision collision) {
        return Widgets.badge(
                collision.consequence(), collision.reach() == Reach.ACROSS_SHARDS ? Tone.WARNING : Tone.DANGER);
    }
}
