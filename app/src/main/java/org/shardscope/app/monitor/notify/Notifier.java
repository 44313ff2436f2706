package org.shardscope.app.monitor.notify;

/** Tells the user something, also while the window is not in front. May be called on any thread, and does not block. */
public interface Notifier {
    /** {@code onClick} runs on the JavaFX thread, where the notification can tell of a click. */
    void tell(String title, String text, Runnable onClick);
}
