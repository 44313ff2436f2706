package org.shardscope.collations.table;

import java.util.Arrays;

/** The weights, some of them relative, that a table gives to a range of codes or to a contraction. */
public final class Entry {
    final int[] weights;

    public Entry(int... weights) {
        this.weights = weights;
    }

    public int[] resolve(int code) {
        int[] resolved = weights.clone();
        for (int i = 0; i < resolved.length; i++) {
            resolved[i] = Weights.resolve(resolved[i], code);
        }
        return resolved;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Entry entry && Arrays.equals(weights, entry.weights);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(weights);
    }
}
