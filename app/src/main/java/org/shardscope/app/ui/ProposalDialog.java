package org.shardscope.app.ui;

import atlantafx.base.theme.Styles;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javafx.application.Platform;
import javafx.event.ActionEvent;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonBar.ButtonData;
import javafx.scene.control.ButtonType;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Dialog;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressIndicator;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import javafx.stage.Screen;
import javafx.stage.Window;
import javafx.util.Subscription;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.Proposal;
import org.shardscope.app.ui.form.Proposal.Phase;
import org.shardscope.app.ui.form.Proposal.State;

/** The one dialog of an action: its form, what it would do, the confirmation, its progress, and why it failed. */
final class ProposalDialog {
    /** What the title, the confirmation and the buttons need of the screen's height. */
    private static final double FRAME_HEIGHT = 260;
    /** Text that only just fits its lines would bring the bar up, and then need a line more. */
    private static final double SCROLL_BAR = 16;

    private final Proposal proposal;
    private final Map<String, Region> controls = new LinkedHashMap<>();
    private final FormGrid fields = new FormGrid(1);
    private final Label consequence = paragraph("form-note");
    private final Label warnings = Widgets.notice("form-warnings", Tone.WARNING);
    private final TextArea details = new TextArea();
    private final Label problem = Widgets.notice("form-problem", Tone.DANGER);
    private final Label failure = Widgets.notice("form-failure", Tone.DANGER);
    private final Label progress = paragraph("form-progress");
    private final TextField typedName = new TextField();
    private final Dialog<ButtonType> dialog;
    private final Button proceed;
    private final Button decline;
    private final Button again;

    ProposalDialog(WindowDialogs dialogs, Proposal proposal) {
        this.proposal = proposal;
        ButtonType proceedType = new ButtonType("", ButtonData.OK_DONE);
        ButtonType againType = new ButtonType("Check again", ButtonData.LEFT);
        dialog = dialogs.dialog(proposal.form().title(), content(), proceedType, ButtonType.CANCEL, againType);
        dialog.getDialogPane().getStylesheets().add(Look.resource(ProposalDialog.class, "proposal.css"));
        dialog.getDialogPane().getStyleClass().add("proposal");
        proceed = button(proceedType, "form-proceed");
        decline = button(ButtonType.CANCEL, "form-cancel");
        again = button(againType, "form-check");
        keepOpen(again, proposal::refresh);
        keepOpen(proceed, () -> proposal.proceed(typedName.getText()));
        proceed.getStyleClass().add(proposal.form().isHarmless() ? Styles.ACCENT : Styles.DANGER);
        // Enter alone must not destroy anything.
        proceed.setDefaultButton(
                proposal.form().isHarmless() || proposal.nameToType().isPresent());
        // A check box would take Enter for Space.
        fields.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.ENTER && key.getTarget() instanceof CheckBox) {
                key.consume();
                if (proceed.isDefaultButton()) {
                    proceed.fire();
                }
            }
        });
    }

    void show() {
        Subscription following = Subscription.combine(
                proposal.stateProperty().subscribe(this::render),
                typedName
                        .textProperty()
                        .subscribe((_, _) -> render(proposal.stateProperty().get())));
        Node first = controls.values().stream()
                .filter(Node::isVisible)
                .findFirst()
                .orElse(proposal.nameToType().isPresent() ? typedName : decline);
        dialog.setOnShown(_ -> Platform.runLater(() -> {
            fit();
            first.requestFocus();
        }));
        dialog.setOnHidden(_ -> {
            following.unsubscribe();
            proposal.dismiss();
        });
        dialog.show();
    }

    private Node content() {
        proposal.form().fields().forEach(this::addField);
        Widgets.named("form-details", details);
        details.setEditable(false);
        details.setWrapText(true);
        details.getStyleClass().add("mono");
        Widgets.showWhile(details, details.textProperty().isNotEmpty());
        progress.setGraphic(new ProgressIndicator());
        VBox scrolled = new VBox(10, consequence, warnings, details, problem, failure);
        if (!controls.isEmpty()) {
            scrolled.getChildren().addFirst(fields);
        }
        ScrollPane scroll = new ScrollPane(scrolled) {
            /** A scroll pane would take the height that the paragraphs have unwrapped. */
            @Override
            protected double computePrefHeight(double width) {
                return Math.min(
                        scrolled.prefHeight(getPrefWidth() - SCROLL_BAR) + 2,
                        Screen.getPrimary().getVisualBounds().getHeight() - FRAME_HEIGHT);
            }
        };
        scroll.setFitToWidth(true);
        // On a small screen these would appear out of sight.
        for (Label reason : List.of(problem, failure)) {
            reason.visibleProperty().subscribe(shown -> {
                if (shown) {
                    scroll.setVvalue(scroll.getVmax());
                }
            });
        }
        VBox content = new VBox(10, scroll, progress, Widgets.wrapped(proposal.target(), Styles.TEXT_MUTED));
        typedName.setId("dialog-name");
        typedName.setAccessibleText("The name to type");
        proposal.nameToType()
                .ifPresent(name -> content.getChildren()
                        .addAll(Widgets.wrapped("Type “" + name + "” to go on.", "strong"), typedName));
        return content;
    }

    private void addField(FormField<?> field) {
        Region control = FieldControls.of(field);
        controls.put(field.id(), control);
        int before = fields.getChildren().size();
        fields.row(field instanceof FormField.Check ? "" : field.label(), control);
        if (field instanceof FormField.Mapping) {
            // Its own heading labels it.
            fields.getChildren().remove(before);
            GridPane.setConstraints(control, 0, GridPane.getRowIndex(control), 2, 1);
        }
        for (Node part :
                fields.getChildren().subList(before, fields.getChildren().size())) {
            Widgets.showWhile(part, field.shownProperty());
            // A gap of the grid's own would stay where a row is hidden.
            GridPane.setMargin(part, new Insets(4, 0, 4, 0));
        }
    }

    private void render(State state) {
        if (state.phase() == Phase.DONE) {
            dialog.close();
            return;
        }
        boolean running = state.phase() == Phase.RUNNING;
        Proposal.Preview preview = state.preview();
        consequence.setText(preview.consequence());
        warnings.setText(String.join("\n\n", preview.warnings()));
        details.setText(preview.details());
        details.setPrefRowCount(Math.clamp(
                preview.details()
                        .lines()
                        .mapToLong(line -> 1 + line.length() / 72)
                        .sum(),
                1,
                9));
        problem.setText(state.problem());
        failure.setText(state.failure());
        progress.setText(state.progress());
        controls.forEach(
                (id, control) -> control.pseudoClassStateChanged(Styles.STATE_DANGER, id.equals(state.fieldAtFault())));
        if (running) {
            // JavaFX fails to move the focus out of a list that has been disabled.
            decline.requestFocus();
        }
        fields.setDisable(running);
        proceed.setText(preview.verb());
        proceed.setDisable(state.phase() != Phase.READY
                || !proposal.nameToType().stream().allMatch(typedName.getText().strip()::equals));
        decline.setText(running ? "Hide" : preview.verb().startsWith("Cancel") ? "Go back" : "Cancel");
        again.setVisible(state.phase() == Phase.CHECK_FAILED);
        fit();
    }

    private void fit() {
        if (dialog.isShowing()) {
            Window window = dialog.getDialogPane().getScene().getWindow();
            window.sizeToScene();
            // It grows downwards, which could take its buttons off the screen.
            Screen.getScreensForRectangle(window.getX(), window.getY(), 1, 1).stream()
                    .map(Screen::getVisualBounds)
                    .findFirst()
                    .filter(screen -> window.getY() + window.getHeight() > screen.getMaxY())
                    .ifPresent(
                            screen -> window.setY(Math.max(screen.getMinY(), screen.getMaxY() - window.getHeight())));
        }
    }

    private Button button(ButtonType type, String id) {
        Button button = (Button) dialog.getDialogPane().lookupButton(type);
        button.setId(id);
        button.setMnemonicParsing(false);
        ButtonBar.setButtonUniformSize(button, false);
        return button;
    }

    private static void keepOpen(Button button, Runnable action) {
        button.addEventFilter(ActionEvent.ACTION, event -> {
            event.consume();
            action.run();
        });
    }

    private static Label paragraph(String id) {
        Label label = Widgets.message();
        label.setId(id);
        label.setMaxWidth(Double.MAX_VALUE);
        return label;
    }
}
