package org.shardscope.app.workbench.run;

import org.shardscope.app.ui.Words;

/** How much of a result is kept. The bytes are shared by all the results of a run. */
public record ResultLimits(int rows, long bytes) {
    public static final ResultLimits DEFAULT = new ResultLimits(10_000_000, 2L << 30);

    String describe() {
        return "The Workbench keeps up to %s or %s GB."
                .formatted(Words.count(rows, "row"), Words.number(bytes / (double) (1 << 30), 0));
    }
}
