package org.shardscope.app.ui;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.stage.Stage;
import javafx.util.Subscription;

/** Owns a screen's listeners, tasks and timers, so that one close ends them all. Call it on the JavaFX thread. */
public final class Lifetime {
    private final Deque<Subscription> owned = new ArrayDeque<>();
    private volatile boolean closed;

    /** Takes a subscription, or anything else to do on closing, such as {@code session::close}. */
    public void own(Subscription subscription) {
        if (closed) {
            subscription.unsubscribe();
        } else {
            owned.push(subscription);
        }
    }

    /** Calls the listener now and after each change. */
    public <T> void watch(ObservableValue<T> value, Consumer<? super T> listener) {
        own(value.subscribe(listener));
    }

    /** A task that closing cancels. */
    public BackgroundTask task(Tasks tasks) {
        BackgroundTask task = tasks.newTask();
        own(task::cancel);
        return task;
    }

    /** Runs {@code tick} after {@code first}, and then once each period. */
    public void repeat(Duration first, Duration period, Runnable tick) {
        CompletableFuture.delayedExecutor(first.toMillis(), TimeUnit.MILLISECONDS, Platform::runLater)
                .execute(() -> {
                    if (!closed) {
                        repeat(period, period, tick);
                        tick.run();
                    }
                });
    }

    /** Runs {@code tick} once each period, but only while the user can see the node. */
    public void whileShown(Node node, Duration period, Runnable tick) {
        repeat(period, period, () -> {
            if (isShown(node)) {
                tick.run();
            }
        });
    }

    /** Whether the node is in a window, and that is not minimised. */
    public static ObservableValue<Boolean> inSight(Node node) {
        return node.sceneProperty()
                .flatMap(scene -> scene.windowProperty()
                        .flatMap(window -> window instanceof Stage stage ? stage.iconifiedProperty() : null)
                        .orElse(false))
                .map(minimised -> !minimised)
                .orElse(false);
    }

    public static boolean isShown(Node node) {
        return inSight(node).getValue()
                && Stream.iterate(node, Objects::nonNull, Node::getParent).allMatch(Node::isVisible);
    }

    /** May be asked on any thread. */
    public boolean closed() {
        return closed;
    }

    /** Ends the newest first. Closing twice is harmless. */
    public void close() {
        closed = true;
        while (!owned.isEmpty()) {
            owned.pop().unsubscribe();
        }
    }
}
