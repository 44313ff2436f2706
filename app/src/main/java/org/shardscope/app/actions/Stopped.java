package org.shardscope.app.actions;

/** Thrown by a job that ends early. Its message says what was done, and is logged; its particulars may quote values, and are not. */
public final class Stopped extends Exception {
    private static final long serialVersionUID = 1;

    private final Outcome.Kind kind;
    private final String particulars;

    public Stopped(Outcome.Kind kind, String summary, String particulars) {
        super(summary);
        this.kind = kind;
        this.particulars = particulars;
    }

    public Outcome.Kind kind() {
        return kind;
    }

    public String wholeText() {
        return (getMessage() + "\n" + particulars).strip();
    }
}
