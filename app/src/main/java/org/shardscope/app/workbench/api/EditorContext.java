package org.shardscope.app.workbench.api;

import java.util.Optional;
import java.util.function.Consumer;
import javafx.beans.value.ObservableValue;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlSession;

/**
 * One editor tab, as a pane among its results sees it. Call it from the JavaFX thread, where the callbacks also run.
 *
 * <p>Every statement sent on a session from here passes the profile's guard. One that is refused, or that the user
 * declines, fails with a {@link org.shardscope.client.sql.SqlFailure} and is not sent.
 */
public interface EditorContext {
    /** Runs in the background. It must neither close the session nor keep it. */
    interface Work<T> {
        T run(SqlSession session) throws ClusterException;
    }

    /** The statement under the caret, or the last of the selection, without its delimiter. */
    Optional<String> statement();

    /** As USE takes it: {@code shop}, {@code shop:-80@replica}, or empty. */
    ObservableValue<String> target();

    /** Whether the tab's session is in use. */
    ObservableValue<Boolean> busy();

    /** Works on the tab's own session, with its target, settings and transaction, once that is free. Cancel stops it. */
    <T> void onSession(Work<T> work, Consumer<T> onSuccess, Consumer<Exception> onFailure);

    /** Works on a new session, which is closed afterwards: for another target, or for settings that the tab must not keep. */
    <T> void onNewSession(String target, Work<T> work, Consumer<T> onSuccess, Consumer<Exception> onFailure);

    SqlOpener opener();
}
