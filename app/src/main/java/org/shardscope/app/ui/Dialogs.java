package org.shardscope.app.ui;

import java.nio.file.Path;
import java.util.Optional;
import org.shardscope.app.ui.form.Proposal;

/** Asks and tells the user. Call it on the JavaFX thread; each method returns once the user has answered. */
public interface Dialogs {
    boolean confirm(Question question);

    /** Opens an action's dialog. This alone returns at once: the proposal hears what the user does. */
    void propose(Proposal proposal);

    /** Shows the failure's message, and its stack trace on request. */
    void error(String title, Throwable failure);

    /** With no extension given, any file can be chosen. An extension has no dot. */
    Optional<Path> openFile(String title, String... extensions);

    Optional<Path> saveFile(String title, String suggestedName);

    Optional<Path> chooseFolder(String title);
}
