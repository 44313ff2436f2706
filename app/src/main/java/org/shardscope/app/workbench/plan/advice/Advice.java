package org.shardscope.app.workbench.plan.advice;

import java.util.List;
import org.shardscope.app.ui.Tone;

/** One finding about a plan, with its remedies. */
public record Advice(Tone tone, String title, String detail, List<Remedy> remedies) {
    /** The snippet is SQL or a vindex to copy, and may be empty. */
    public record Remedy(String text, String snippet) {}

    public Advice(Tone tone, String title, String detail) {
        this(tone, title, detail, List.of());
    }

    public boolean warns() {
        return tone == Tone.WARNING || tone == Tone.DANGER;
    }
}
