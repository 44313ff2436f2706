package org.shardscope.app.actions;

import java.util.function.Consumer;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ReadOnlyException;
import org.shardscope.client.VtctldException;

/** How an action ended, with its result or the reason. */
public record Outcome(Kind kind, String message) {
    public enum Kind {
        DONE("Done", Tone.SUCCESS),
        FAILED("Failed", Tone.DANGER),
        /** It was not begun. */
        REFUSED("Refused", Tone.WARNING),
        /** The user ended it part of the way. */
        STOPPED("Stopped", Tone.WARNING),
        /** The cluster gave no answer, and may have done it. */
        UNKNOWN("Outcome unknown", Tone.WARNING);

        private final String label;
        private final Tone tone;

        Kind(String label, Tone tone) {
            this.label = label;
            this.tone = tone;
        }

        public String label() {
            return label;
        }

        public Tone tone() {
            return tone;
        }
    }

    /** Runs the action with no question and no log. */
    public static Outcome after(Action action, Consumer<String> progress) {
        try {
            return new Outcome(Kind.DONE, action.work().run(progress));
        } catch (Exception e) {
            return of(e);
        }
    }

    static Outcome of(Exception failure) {
        if (failure instanceof Stopped stopped) {
            return new Outcome(stopped.kind(), stopped.wholeText());
        }
        if (failure instanceof VtctldException call && call.outcomeUnknown()) {
            return new Outcome(Kind.UNKNOWN, Words.reason(failure) + " Check whether it took effect.");
        }
        boolean refused = failure instanceof Refusal || failure instanceof ReadOnlyException;
        return new Outcome(refused ? Kind.REFUSED : Kind.FAILED, Words.reason(failure));
    }

    public boolean done() {
        return kind == Kind.DONE;
    }
}
