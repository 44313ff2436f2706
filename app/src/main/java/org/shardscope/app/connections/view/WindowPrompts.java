package org.shardscope.app.connections.view;

import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import javafx.application.Platform;
import javafx.scene.control.Button;
import javafx.scene.control.ButtonBar.ButtonData;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Dialog;
import javafx.scene.control.PasswordField;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.connections.secret.Prompts;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.WindowDialogs;
import org.shardscope.client.net.Address;

/** Puts connecting's questions in dialogs, one at a time, though several connections may open at once. */
public final class WindowPrompts implements Prompts {
    private record Asking(Dialog<ButtonType> dialog, Supplier<String> answer) {}

    private final Semaphore turn = new Semaphore(1, true);
    private final Executor foreground;
    private @Nullable WindowDialogs dialogs;
    private @Nullable Dialog<ButtonType> showing;

    /** Nothing may run in the foreground until {@link #showOver} has been called. */
    public WindowPrompts(Executor foreground) {
        this.foreground = foreground;
    }

    public void showOver(WindowDialogs window) {
        dialogs = window;
    }

    @Override
    public Optional<String> ask(Request request) throws InterruptedException {
        return put(window -> {
            PasswordField field = new PasswordField();
            field.setId("dialog-secret");
            VBox content = new VBox(8);
            if (!request.refusal().isEmpty()) {
                content.getChildren().add(Widgets.wrapped(request.refusal(), "danger"));
            }
            String keeping = request.saved()
                    ? "It will be kept in the system keychain."
                    : "It will be kept only until Shardscope closes.";
            content.getChildren().addAll(Widgets.wrapped(request.secret().label()), field, Widgets.muted(keeping));
            Dialog<ButtonType> dialog = window.dialog(
                    "Connect to " + request.connection(),
                    content,
                    new ButtonType("Connect", ButtonData.OK_DONE),
                    ButtonType.CANCEL);
            dialog.setOnShown(_ -> Platform.runLater(field::requestFocus));
            return new Asking(dialog, field::getText);
        });
    }

    @Override
    public boolean trust(Address server, String fingerprint) throws InterruptedException {
        return put(window -> {
                    ButtonType trust = new ButtonType("Trust this key", ButtonData.OK_DONE);
                    VBox content = new VBox(
                            8,
                            Widgets.wrapped(
                                    "Its key has not been seen before. Check the fingerprint with whoever runs the server."),
                            Widgets.wrapped(fingerprint, "mono"));
                    Dialog<ButtonType> dialog =
                            window.dialog("Trust the SSH server " + server + "?", content, trust, ButtonType.CANCEL);
                    ((Button) dialog.getDialogPane().lookupButton(trust)).setDefaultButton(false);
                    dialog.setOnShown(_ ->
                            Platform.runLater(dialog.getDialogPane().lookupButton(ButtonType.CANCEL)::requestFocus));
                    return new Asking(dialog, () -> fingerprint);
                })
                .isPresent();
    }

    private Optional<String> put(Function<WindowDialogs, Asking> question) throws InterruptedException {
        turn.acquire();
        try {
            BlockingQueue<Optional<String>> reply = new ArrayBlockingQueue<>(1);
            foreground.execute(() -> show(question, reply));
            return reply.take();
        } finally {
            // An attempt that is cancelled takes its question away.
            foreground.execute(() -> Optional.ofNullable(showing).ifPresent(Dialog::close));
            turn.release();
        }
    }

    private void show(Function<WindowDialogs, Asking> question, BlockingQueue<Optional<String>> reply) {
        Asking asking = question.apply(Optional.ofNullable(dialogs).orElseThrow());
        Dialog<ButtonType> dialog = asking.dialog();
        dialog.setOnHidden(_ -> {
            showing = null;
            reply.add(Optional.ofNullable(dialog.getResult())
                    .filter(button -> button.getButtonData() == ButtonData.OK_DONE)
                    .map(_ -> asking.answer().get()));
        });
        showing = dialog;
        dialog.show();
    }
}
