package org.shardscope.app.testing;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javafx.scene.control.Labeled;
import javafx.stage.Stage;
import org.testfx.util.WaitForAsyncUtils;

/** The texts that a window shows, read from a test's thread. */
public record Labels(Stage stage) {
    public List<String> texts(String selector) {
        return WaitForAsyncUtils.waitFor(WaitForAsyncUtils.asyncFx(() ->
                stage.getScene().getRoot().lookupAll(selector).stream()
                        .flatMap(node ->
                                node instanceof Labeled label ? Stream.ofNullable(label.getText()) : Stream.empty())
                        .toList()));
    }

    /** Lays the window out now, so that a click on what has just appeared finds it in its place. */
    public void settle() {
        WaitForAsyncUtils.waitFor(WaitForAsyncUtils.asyncFx(() -> {
            stage.getScene().getRoot().applyCss();
            stage.getScene().getRoot().layout();
        }));
    }

    /** The limit only ends a test that has already failed. */
    public void await(String selector, String pattern) {
        try {
            WaitForAsyncUtils.waitFor(
                    60, TimeUnit.SECONDS, () -> texts(selector).stream().anyMatch(text -> text.matches(pattern)));
        } catch (TimeoutException e) {
            throw new AssertionError(selector + " shows " + texts(selector) + ", not " + pattern, e);
        }
    }
}
