package org.shardscope.collations.generator;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.shardscope.collations.table.Entry;
import org.shardscope.collations.table.TableFile.Run;
import org.shardscope.collations.table.Weights;

/** Collects weights in code order, and joins neighbours whose weights stay the same or rise with the code. */
final class Runs {
    private final List<Run> runs = new ArrayList<>();

    void add(int code, int... weights) {
        Run last = runs.isEmpty() ? null : runs.getLast();
        if (last != null && last.end() == code) {
            Entry entry = last.end() - last.start() == 1 ? generalise(last, weights) : last.entry();
            if (Arrays.equals(entry.resolve(code), weights)) {
                runs.set(runs.size() - 1, new Run(last.start(), code + 1, entry));
                return;
            }
        }
        runs.add(new Run(code, code + 1, new Entry(weights)));
    }

    void add(Run run) {
        Run last = runs.isEmpty() ? null : runs.getLast();
        if (last != null && last.end() == run.start() && last.entry().equals(run.entry())) {
            runs.set(runs.size() - 1, new Run(last.start(), run.end(), run.entry()));
        } else {
            runs.add(run);
        }
    }

    List<Run> toList() {
        return runs;
    }

    private static Entry generalise(Run single, int[] next) {
        int[] weights = single.entry().resolve(single.start());
        for (int i = 0; i < Math.min(weights.length, next.length); i++) {
            if (weights[i] != next[i]) {
                weights[i] = Weights.relative(weights[i], single.start());
            }
        }
        return new Entry(weights);
    }
}
