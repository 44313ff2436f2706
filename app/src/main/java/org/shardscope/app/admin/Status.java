package org.shardscope.app.admin;

import org.shardscope.app.ui.Tone;

/** A state in a word or two, with its colour. */
public record Status(String text, Tone tone) {
    public boolean needsAttention() {
        return tone == Tone.WARNING || tone == Tone.DANGER;
    }
}
