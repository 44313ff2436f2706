package org.shardscope.app.ui;

import java.util.Locale;
import javafx.css.PseudoClass;
import javafx.scene.Node;

/** The role colour of a badge, dot or figure. The stylesheet gives each its colours in both themes. */
public enum Tone {
    NEUTRAL,
    ACCENT,
    SUCCESS,
    WARNING,
    DANGER;

    /** Gives the node this tone in place of any other. */
    public void applyTo(Node node) {
        for (Tone tone : values()) {
            node.pseudoClassStateChanged(
                    PseudoClass.getPseudoClass("tone-" + tone.name().toLowerCase(Locale.ROOT)), tone == this);
        }
    }
}
