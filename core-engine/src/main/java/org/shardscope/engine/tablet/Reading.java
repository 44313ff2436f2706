package org.shardscope.engine.tablet;

/** A metric's value, or the reason why there is none. An unknown value is never given as zero. */
public sealed interface Reading {
    Reading NOT_COLLECTED = new Failed("metric not collected yet");

    record Measured(double value) implements Reading {}

    record Failed(String reason) implements Reading {}

    /** A failure is worse than any value. */
    static Reading worse(Reading a, Reading b) {
        if (a instanceof Measured first && b instanceof Measured second) {
            return first.value() >= second.value() ? a : b;
        }
        return a instanceof Failed ? a : b;
    }
}
