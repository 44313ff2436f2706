package org.shardscope.app.ui;

/** A state in a word or two, with its colour. */
public record Status(String text, Tone tone) {
    public boolean needsAttention() {
        return tone == Tone.WARNING || tone == Tone.DANGER;
    }
}
