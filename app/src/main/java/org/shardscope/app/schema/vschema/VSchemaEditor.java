package org.shardscope.app.schema.vschema;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import javafx.beans.binding.Bindings;
import javafx.scene.Cursor;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.admin.DiffView;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.Polled;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.table.Rows;

/** One keyspace's VSchema: the text at the left, and at the right what applying it would change. */
final class VSchemaEditor {
    private final VSchemaViewModel model;
    private final JsonEditor editor;
    private final DiffView diff = new DiffView("vschema-diff");
    private final Label mistake = Widgets.notice("vschema-mistake", Tone.DANGER);
    private final Label dangers = Widgets.notice("vschema-dangers", Tone.WARNING);
    private final Label effect = Widgets.message(Styles.TEXT_MUTED, "inset");
    private final Rows<PlanPreview.Change> plans = new Rows<PlanPreview.Change>("plan-changes", PlanPreview.Change::sql)
            .wide("Query", 260, PlanPreview.Change::sql)
            .count("Runs", 56, PlanPreview.Change::executions)
            .wide("Now", 170, PlanPreview.Change::before)
            .wide("After", 160, PlanPreview.Change::after);
    private final Region root;

    VSchemaEditor(AdminWorkspace workspace, String keyspace) {
        model = new VSchemaViewModel(workspace, keyspace);
        editor = new JsonEditor(model.textProperty(), workspace.tasks());
        editor.disableProperty().bind(model.loadedProperty().not());
        mistake.setOnMouseClicked(_ -> editor.goToMark());
        mistake.setCursor(Cursor.HAND);
        effect.setId("plan-summary");
        Label failure = Widgets.notice("vschema-failure", Tone.DANGER);
        failure.textProperty().bind(model.failure());
        Label mergeNote = Widgets.notice("merge-note", Tone.WARNING);
        mergeNote.textProperty().bind(model.mergeNoteProperty());
        VBox left = Layouts.column(failure, conflict(), mergeNote, Layouts.even(textPanel()), mistake);
        VBox right = Layouts.column(
                Layouts.even(new Panel("Changes", diff)),
                dangers,
                Layouts.even(new Panel(
                        "Recent queries",
                        new VBox(effect, Layouts.even(plans.view())),
                        Widgets.muted("as Shardscope's planner routes them"))));
        root = new HBox(10, Layouts.even(left), Layouts.even(right));
        right.setPrefWidth(240);
        model.draftProperty().subscribe(_ -> update());
        model.preview().stateProperty().subscribe(_ -> update());
    }

    private Panel textPanel() {
        Button discard = Widgets.smallButton("discard-vschema", "Discard edits", model::discard);
        discard.disableProperty()
                .bind(Bindings.createBooleanBinding(
                        () -> !model.edited(), model.textProperty(), model.draftProperty()));
        Button apply = Widgets.mainButton("apply-vschema", "Apply…", model::apply);
        apply.disableProperty()
                .bind(Bindings.createBooleanBinding(
                        () -> model.overtakenProperty().get()
                                || model.draftProperty().get().changes().isEmpty(),
                        model.draftProperty(),
                        model.overtakenProperty()));
        return new Panel("VSchema", Layouts.even(editor), new Spacer(), discard, apply);
    }

    private Node conflict() {
        Label text = Widgets.notice("vschema-conflict", Tone.WARNING);
        text.textProperty()
                .bind(model.overtakenProperty()
                        .map(overtaken -> overtaken ? "Someone changed this VSchema after you began to edit it." : ""));
        Button merge = Widgets.smallButton("merge-vschema", "Merge their change", model::merge);
        merge.disableProperty()
                .bind(model.draftProperty().map(draft -> draft.vschema().isEmpty()));
        HBox row = Layouts.row(Layouts.growing(text), merge);
        Widgets.showWhile(row, model.overtakenProperty());
        return row;
    }

    private void update() {
        VSchemaDraft draft = model.draftProperty().get();
        mistake.setText(draft.mistake().orElse(""));
        editor.mark(draft.lineOfMistake());
        diff.getItems().setAll(draft.changes().lines());
        diff.setPlaceholder(
                draft.vschema().isEmpty() && draft.mistake().isPresent()
                        ? StateView.empty(Feather.ALERT_CIRCLE, "The text is not a VSchema yet", "")
                        : StateView.empty(
                                Feather.EDIT_3, "Nothing is changed", "Edit the VSchema to see what would change."));
        Polled.State<PlanPreview.Result> preview =
                model.preview().stateProperty().get();
        List<String> warnings = new ArrayList<>(draft.changes().dangers());
        preview.value().ifPresent(result -> warnings.addAll(result.findings()));
        dangers.setText(warnings.stream().limit(3).collect(Collectors.joining("\n")));
        effect.setText(
                draft.changes().isEmpty()
                        ? "An edit lists here the queries whose plan it would change."
                        : preview.value()
                                .map(PlanPreview.Result::summary)
                                .or(() -> preview.failure().map("They cannot be compared. "::concat))
                                .orElse("Planning…"));
        plans.show(preview.value().map(PlanPreview.Result::changes).orElse(List.of()));
    }

    Node view() {
        return root;
    }

    VSchemaViewModel model() {
        return model;
    }
}
