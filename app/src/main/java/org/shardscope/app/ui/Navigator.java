package org.shardscope.app.ui;

import java.util.Optional;

/** Lets one screen send the user to another of the same connection. */
public interface Navigator {
    /** Shows the screen with this title in the sidebar, and returns it unless it cannot work on the connection. */
    Optional<Screen> show(String title);
}
