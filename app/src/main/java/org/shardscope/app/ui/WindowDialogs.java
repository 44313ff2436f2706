package org.shardscope.app.ui;

import atlantafx.base.theme.Styles;
import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ButtonBar.ButtonData;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Dialog;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.layout.VBox;
import javafx.stage.DirectoryChooser;
import javafx.stage.FileChooser;
import javafx.stage.FileChooser.ExtensionFilter;
import javafx.stage.Window;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.ui.form.Proposal;

/** Dialogs over a window, in its theme. */
public final class WindowDialogs implements Dialogs {
    private static final System.Logger LOG = System.getLogger(WindowDialogs.class.getName());

    private final Window owner;
    private @Nullable File lastFolder;

    public WindowDialogs(Window owner) {
        this.owner = owner;
    }

    /** A dialog in the app's style, with a heading over its content. */
    public Dialog<ButtonType> dialog(String title, Node content, ButtonType... buttons) {
        Dialog<ButtonType> dialog = new Dialog<>();
        dialog.initOwner(owner);
        dialog.setTitle("Shardscope");
        VBox body = new VBox(Widgets.wrapped(title, "dialog-title"), content);
        body.getStyleClass().add("dialog-body");
        dialog.getDialogPane().setContent(body);
        dialog.getDialogPane().getButtonTypes().setAll(buttons);
        Keyboard.support(dialog.getDialogPane());
        return dialog;
    }

    @Override
    public boolean confirm(Question question) {
        ButtonType proceed = new ButtonType(question.action(), ButtonData.OK_DONE);
        VBox content = new VBox(10, Widgets.wrapped(question.detail()));
        ButtonType decline = question.action().startsWith("Cancel")
                ? new ButtonType("Go back", ButtonData.CANCEL_CLOSE)
                : ButtonType.CANCEL;
        Dialog<ButtonType> dialog = dialog(question.title(), content, proceed, decline);
        Button button = (Button) dialog.getDialogPane().lookupButton(proceed);
        button.setId("dialog-proceed");
        button.setMnemonicParsing(false);
        button.getStyleClass().add(Styles.DANGER);
        // Enter alone must not destroy anything.
        button.setDefaultButton(question.typedName().isPresent());
        Node focus = dialog.getDialogPane().lookupButton(decline);
        focus.setId("dialog-cancel");
        if (question.typedName().isPresent()) {
            String name = question.typedName().get();
            TextField typed = new TextField();
            typed.setId("dialog-name");
            typed.textProperty()
                    .subscribe(text -> button.setDisable(!text.strip().equals(name)));
            content.getChildren().addAll(Widgets.wrapped("Type “" + name + "” to go on.", "strong"), typed);
            focus = typed;
        }
        Node first = focus;
        dialog.setOnShown(_ -> Platform.runLater(first::requestFocus));
        return dialog.showAndWait().equals(Optional.of(proceed));
    }

    @Override
    public void propose(Proposal proposal) {
        new ProposalDialog(this, proposal).show();
    }

    @Override
    public void error(String title, Throwable failure) {
        LOG.log(Level.INFO, title, failure);
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        TextArea details = new TextArea(trace.toString());
        details.setEditable(false);
        details.getStyleClass().add("mono");
        Dialog<ButtonType> dialog = dialog(title, Widgets.wrapped(Words.reason(failure)), ButtonType.CLOSE);
        dialog.getDialogPane().setExpandableContent(details);
        dialog.showAndWait();
    }

    @Override
    public Optional<Path> openFile(String title, String... extensions) {
        FileChooser chooser = chooser(title);
        if (extensions.length > 0) {
            List<String> patterns = Arrays.stream(extensions).map("*."::concat).toList();
            chooser.getExtensionFilters()
                    .addAll(
                            new ExtensionFilter(String.join(", ", patterns), patterns),
                            new ExtensionFilter("All files", "*"));
        }
        return chosen(chooser.showOpenDialog(owner));
    }

    @Override
    public Optional<Path> saveFile(String title, String suggestedName) {
        FileChooser chooser = chooser(title);
        chooser.setInitialFileName(suggestedName);
        return chosen(chooser.showSaveDialog(owner));
    }

    @Override
    public Optional<Path> chooseFolder(String title) {
        DirectoryChooser chooser = new DirectoryChooser();
        chooser.setTitle(title);
        return chosen(chooser.showDialog(owner));
    }

    private FileChooser chooser(String title) {
        FileChooser chooser = new FileChooser();
        chooser.setTitle(title);
        if (lastFolder != null && lastFolder.isDirectory()) {
            chooser.setInitialDirectory(lastFolder);
        }
        return chooser;
    }

    private Optional<Path> chosen(@Nullable File file) {
        if (file != null) {
            lastFolder = file.getParentFile();
        }
        return Optional.ofNullable(file).map(File::toPath);
    }
}
