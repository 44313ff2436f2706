package org.shardscope.app.actions;

/** Thrown by an action's work that has changed nothing, to have it logged as refused rather than failed. */
public final class Refusal extends Exception {
    private static final long serialVersionUID = 1;

    public Refusal(String reason) {
        super(reason);
    }
}
