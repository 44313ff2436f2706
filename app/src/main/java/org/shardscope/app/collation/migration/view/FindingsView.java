package org.shardscope.app.collation.migration.view;

import atlantafx.base.theme.Styles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import javafx.css.PseudoClass;
import javafx.scene.control.Label;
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
import org.shardscope.app.collation.migration.MigrationReport;
import org.shardscope.app.collation.migration.Value;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.table.TableColumns;

/** The result of a migration check: a summary, and a table for each kind of finding. */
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
        if (!findings.hasProblems() && findings.unchecked().isEmpty()) {
            StateView clean = StateView.empty(Feather.CHECK_CIRCLE, findings.headline(), findings.detail());
            clean.getStyleClass().add("all-clear");
            getChildren().add(ExplorerParts.filling(clean));
            return;
        }
        getChildren().add(summary(findings));
        if (!findings.collisions().isEmpty()) {
            getChildren().add(Layouts.growing(collisions(findings)));
        }
        if (!findings.losses().isEmpty()) {
            getChildren().add(Layouts.growing(losses(findings.losses())));
        }
        if (!findings.obstacles().isEmpty() || !findings.unchecked().isEmpty()) {
            getChildren().add(remarks(findings));
        }
    }

    private static VBox summary(MigrationFindings findings) {
        Label sign = Widgets.badge("!", findings.hasProblems() ? Tone.DANGER : Tone.WARNING);

        Label headline = Widgets.wrapped(findings.headline(), "headline");
        headline.setId("migration-headline");
        return ExplorerParts.card(ExplorerParts.answer(
                sign,
                List.of(headline, Widgets.wrapped(findings.detail(), Styles.TEXT_MUTED)),
                Widgets.button(
                        "Copy report", Feather.COPY, () -> Widgets.copyToClipboard(MigrationReport.of(findings)))));
    }

    private static Panel collisions(MigrationFindings findings) {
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
        return new Panel(
                "Collisions", table, Widgets.badge(Words.count(findings.collisionCount(), "group"), Tone.DANGER));
    }

    private static Panel losses(List<Loss> losses) {
        TableView<Line<Loss>> table = table("losses");
        losses.forEach(loss -> table.getItems().addAll(lines(loss, loss.rows(), loss.rowCount())));
        addColumn(table, "Column", 190, line -> line.heading(loss -> loss.table() + "." + loss.column()));
        addColumn(table, "Affects", 130, line -> line.heading(loss -> Words.count(loss.rowCount(), "row")));
        addRowColumns(table);
        addColumn(table, "Characters", 250, line -> line.heading(Loss::characterList));
        return new Panel("Lost characters", table, Widgets.badge(Words.count(losses.size(), "column"), Tone.WARNING));
    }

    private static Panel remarks(MigrationFindings findings) {
        VBox sentences = new VBox();
        sentences.getStyleClass().add("remarks");
        findings.obstacles()
                .forEach(text ->
                        sentences.getChildren().add(Layouts.row(Widgets.dot(Tone.DANGER), Widgets.wrapped(text))));
        findings.unchecked()
                .forEach(text ->
                        sentences.getChildren().add(Layouts.row(Widgets.dot(Tone.WARNING), Widgets.wrapped(text))));
        return new Panel("In the schema", Layouts.scrolling(sentences));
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
        table.setId(id);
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
