package org.shardscope.app.ui.form;

import java.util.List;
import java.util.Optional;
import javafx.beans.property.ReadOnlyObjectProperty;

/** An action from its form to its outcome, as one dialog shows it. It changes on the JavaFX thread. */
public interface Proposal {
    enum Phase {
        /** Something is yet to be entered, or is wrong. */
        INCOMPLETE,
        CHECKING,
        /** The cluster could not be asked, or its answer rules the action out. */
        CHECK_FAILED,
        READY,
        RUNNING,
        /** It has succeeded, and the dialog closes. */
        DONE
    }

    /**
     * What the dialog says about the entries.
     *
     * @param details statements or a dry run, shown as they are
     */
    record Preview(String verb, String consequence, List<String> warnings, String details) {}

    /**
     * What the dialog shows now.
     *
     * @param problem why it cannot go ahead
     * @param fieldAtFault the id of the field that the problem is about, if any
     * @param progress the last step while it runs
     * @param failure how the last attempt ended, if it did not succeed
     */
    record State(Phase phase, Preview preview, String problem, String fieldAtFault, String progress, String failure) {}

    FormModel form();

    ReadOnlyObjectProperty<State> stateProperty();

    /** What it acts on, such as "Connection: Orders (production)". */
    String target();

    /** What must be typed before it goes ahead. */
    Optional<String> nameToType();

    /** Reads the entries again, and repeats their check. */
    void refresh();

    /** Does nothing unless it is ready, and {@code typedName} is the name that it asks for, if any. */
    void proceed(String typedName);

    /** The dialog has closed. An action that has begun goes on. */
    void dismiss();
}
