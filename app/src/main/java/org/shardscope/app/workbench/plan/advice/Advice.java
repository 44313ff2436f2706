package org.shardscope.app.workbench.plan.advice;

import java.util.List;
import org.shardscope.app.ui.Tone;

/** One finding about a plan, with the remedies that offline planning has confirmed. */
public record Advice(Tone tone, String title, String detail, List<Remedy> remedies) {
    /** The snippet is SQL or a vindex to copy, and may be empty. */
    public record Remedy(String text, String snippet) {}

    Advice(Tone tone, String title, String detail) {
        this(tone, title, detail, List.of());
    }

    public boolean warns() {
        return tone == Tone.WARNING || tone == Tone.DANGER;
    }
}
