package org.shardscope.app.ui;

import java.util.Optional;

/**
 * What the user is asked before something that is hard to undo.
 *
 * @param action the label of the button that goes ahead, such as "Drop keyspace"
 * @param typedName what must be typed before that button works
 */
public record Question(String title, String detail, String action, Optional<String> typedName) {
    public Question(String title, String detail, String action) {
        this(title, detail, action, Optional.empty());
    }
}
