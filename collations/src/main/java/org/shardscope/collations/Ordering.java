package org.shardscope.collations;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import org.shardscope.collations.table.Bytes;
import org.shardscope.collations.table.Encoding;
import org.shardscope.collations.table.Level;
import org.shardscope.collations.table.Scheme;
import org.shardscope.collations.table.TableStore;
import org.shardscope.collations.table.Weights;

/** A collation's loaded levels, and all that follows from them. */
final class Ordering {

    private static final int WIDE_THAI_BYTES_PER_CHARACTER = 16;

    private final CollationSpec spec;
    private final CharacterSet characterSet;
    private final Level[] levels;
    private final Level[] weightLevels;

    Ordering(CollationSpec spec, CharacterSet characterSet, TableStore store) {
        this.spec = spec;
        this.characterSet = characterSet;
        Encoding encoding = characterSet.encoding();
        this.levels = spec.scheme().levels(store.tables(spec.orderTables()), encoding, spec.padSpace());
        Scheme weighing = spec.scheme().forWeightStrings();
        this.weightLevels = weighing == spec.scheme() && spec.weightTables().equals(spec.orderTables())
                ? levels
                : weighing.levels(store.tables(spec.weightTables()), encoding, spec.padSpace());
    }

    CollationSpec spec() {
        return spec;
    }

    List<Level> levels() {
        return List.of(levels);
    }

    int compare(byte[] a, int aAt, int aEnd, byte[] b, int bAt, int bEnd) {
        for (Level level : levels) {
            int order = level.compare(a, aAt, aEnd, b, bAt, bEnd);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    byte[] weightString(byte[] text, int at, int end) {
        byte[] weights = spec.scheme().weightString(weightLevels, text, at, end);
        if (characterSet.minBytesPerCharacter() > 1 && spec.name().endsWith("_thai_520_w2")) {
            // MariaDB allows too little room here for the longest expansions, and cuts the result.
            long room = (long) WIDE_THAI_BYTES_PER_CHARACTER * characterSet.characterCount(text, at, end - at);
            return room < weights.length ? Arrays.copyOf(weights, (int) room) : weights;
        }
        return weights;
    }

    long hash(byte[] text, int at, int end) {
        Hash hash = new Hash();
        significantWeights(text, at, end, hash);
        return hash.state;
    }

    byte[] equalityKey(byte[] text, int at, int end) {
        Bytes out = new Bytes(2 * (end - at));
        significantWeights(text, at, end, weight -> {
            // Seven bits a byte, with the top bit on all but the last, so that weights of any width stay apart.
            int rest = Weights.value(weight) << 2 | Weights.width(weight);
            for (; rest >= 0x80; rest >>= 7) {
                out.write(rest | 0x80);
            }
            out.write(rest);
        });
        return out.toByteArray();
    }

    /** Passes on each level's weights, less those at its end that padding would supply, and then a zero. */
    private void significantWeights(byte[] text, int at, int end, IntConsumer consumer) {
        for (Level level : levels) {
            level.scan(text, at, end, new PaddingTrimmer(level.padding(), consumer));
            consumer.accept(Weights.NONE);
        }
    }

    private static final class PaddingTrimmer implements Level.Sink {
        private final int padding;
        private final IntConsumer consumer;
        private int heldBack;

        PaddingTrimmer(int padding, IntConsumer consumer) {
            this.padding = padding;
            this.consumer = consumer;
        }

        @Override
        public void accept(int start, int end, int weight) {
            if (weight == padding) {
                heldBack++;
                return;
            }
            for (; heldBack > 0; heldBack--) {
                consumer.accept(padding);
            }
            consumer.accept(weight);
        }
    }

    private static final class Hash implements IntConsumer {
        private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
        private long state = GOLDEN_RATIO;

        @Override
        public void accept(int weight) {
            long mixed = (state ^ weight) * GOLDEN_RATIO;
            state = mixed ^ mixed >>> 32;
        }
    }
}
