package org.shardscope.app.workbench.api;

import java.util.ArrayDeque;
import java.util.Queue;
import javafx.util.Subscription;
import org.jspecify.annotations.Nullable;

/** Carries SQL from other screens to the Workbench, which may not have been built yet. */
public final class EditorInbox implements SqlOpener {
    private record Request(String sql, String target) {}

    private final Queue<Request> waiting = new ArrayDeque<>();
    private final Runnable showWorkbench;
    private @Nullable SqlOpener workbench;

    public EditorInbox(Runnable showWorkbench) {
        this.showWorkbench = showWorkbench;
    }

    @Override
    public void open(String sql, String target) {
        waiting.add(new Request(sql, target));
        showWorkbench.run();
        deliver();
    }

    /** Hands over what has been waiting, and what comes until the subscription ends. */
    public Subscription deliverTo(SqlOpener receiver) {
        workbench = receiver;
        deliver();
        return () -> {
            if (receiver.equals(workbench)) {
                workbench = null;
            }
        };
    }

    private void deliver() {
        while (workbench != null && !waiting.isEmpty()) {
            Request request = waiting.remove();
            workbench.open(request.sql(), request.target());
        }
    }
}
