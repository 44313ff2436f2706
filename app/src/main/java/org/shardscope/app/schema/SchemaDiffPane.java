package org.shardscope.app.schema;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.admin.AdminPane;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.admin.DiffLine;
import org.shardscope.app.admin.DiffView;
import org.shardscope.app.schema.SchemaDiffViewModel.Model;
import org.shardscope.app.schema.diff.SchemaDiff;
import org.shardscope.app.ui.Choices;
import org.shardscope.app.ui.FormGrid;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.SqlBox;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.table.Rows;

/** How the keyspace differs from a model, table by table, and the DDL that makes it the same. */
final class SchemaDiffPane implements AdminPane {
    private final SchemaDiffViewModel model;
    private final VBox root;

    SchemaDiffPane(AdminWorkspace workspace) {
        model = new SchemaDiffViewModel(workspace);
        ObservableValue<Optional<SchemaDiff>> chosen = model.chosen();
        Label notes = Widgets.notice("diff-notes", Tone.WARNING);
        notes.textProperty().bind(model.comparison().text(found -> String.join(" ", found.notes())));
        Node start = StateView.empty(
                Feather.COLUMNS,
                "Choose what to compare it with",
                "A keyspace or database of any open connection, or a schema file or dump.");
        Node compared = Layouts.even(new HBox(10, differences(), ddl(chosen)));
        Widgets.showWhile(start, model.modelProperty().isNull());
        Widgets.showWhile(compared, model.modelProperty().isNotNull());
        root = Layouts.column(choices(workspace), notes, Layouts.growing(start), compared);
    }

    private Node choices(AdminWorkspace workspace) {
        ComboBox<Model> models = new ComboBox<>(model.models());
        models.setId("diff-model");
        models.setAccessibleText("What it is to be like");
        models.setPromptText("Choose");
        models.setPrefWidth(260);
        models.setConverter(Choices.worded(Model::label));
        models.valueProperty().bindBidirectional(model.modelProperty());
        Label make = Widgets.wholeOnHover(new Label());
        make.textProperty().bind(workspace.keyspaceProperty().map(name -> "Make " + name + " like"));
        Button again = Widgets.smallButton("diff-again", "Compare again", model::compare);
        again.disableProperty().bind(model.modelProperty().isNull());
        return Layouts.row(
                make, models, Widgets.smallButton("diff-file", "A file…", model::chooseFile), new Spacer(), again);
    }

    private Node differences() {
        Rows<SchemaDiff.Entry> tables = new Rows<SchemaDiff.Entry>("diff-tables", SchemaDiff.Entry::name)
                .wide("Table or view", 180, SchemaDiff.Entry::name)
                .status("Here it is", 120, SchemaDiffViewModel::status);
        tables.follow(
                model.comparison(),
                found -> found.whole().entries(),
                StateView.empty(Feather.CHECK, "No difference", ""));
        DiffView lines = Widgets.named("diff-definition", new DiffView("diff-definition"));
        tables.selectedProperty()
                .subscribe(entry -> lines.getItems()
                        .setAll(entry.map(each -> DiffLine.between(each.current(), each.wanted()))
                                .orElse(List.of())));
        return Layouts.even(new VBox(
                10,
                Layouts.even(new Panel("Differences", tables.view())),
                Layouts.even(new Panel(
                        "Definition", lines, Widgets.elided("Red goes, and green comes", Styles.TEXT_MUTED)))));
    }

    private Node ddl(ObservableValue<Optional<SchemaDiff>> chosen) {
        StackPane box = new StackPane();
        box.setId("diff-ddl");
        ObservableValue<String> script =
                chosen.map(diff -> diff.map(SchemaDiff::script).orElse(""));
        script.subscribe(sql -> box.getChildren().setAll(SqlBox.showing("The DDL", sql)));
        CheckBox drops = FormGrid.check(
                "diff-drops", "Drop the tables and views that are only here", model.dropsExtraProperty());
        Button copy = Widgets.smallButton("diff-copy", "Copy", () -> Widgets.copyToClipboard(script.getValue()));
        Button submit = Widgets.mainButton("diff-submit", "Submit…", model::submit);
        Stream.of(copy, submit).forEach(button -> button.disableProperty().bind(script.map(String::isEmpty)));
        VBox content = new VBox(8, Layouts.even(box), drops);
        content.getStyleClass().add("inset");
        return Layouts.even(new Panel("DDL", content, new Spacer(), copy, submit));
    }

    @Override
    public Node view() {
        return root;
    }

    @Override
    public boolean needsVtctld() {
        return false;
    }

    @Override
    public void shown() {
        model.listModels();
        model.compare();
    }

    @Override
    public void keyspaceChosen() {
        model.compare();
    }
}
