package org.shardscope.app.collation.sort;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.shardscope.app.collation.text.Repertoire;
import org.shardscope.collations.Collation;

/**
 * A list in one collation's order.
 *
 * @param warning about characters that the character set lacks
 */
record Ranking(List<Entry> entries, int distinct, Optional<String> warning) {
    static final Ranking EMPTY = new Ranking(List.of(), 0, Optional.empty());

    /**
     * A line in its place.
     *
     * @param line its index in the list as given
     * @param rank from 1, and the same for equal entries
     * @param place its index among those of its rank
     * @param ties how many entries have its rank
     */
    record Entry(int line, String text, int rank, int place, int ties) {}

    /** Equal lines keep their order. */
    static Ranking of(List<String> lines, Collation collation) {
        List<byte[]> encoded =
                lines.stream().map(collation.characterSet()::encode).toList();
        Comparator<Integer> order = (a, b) -> collation.compare(encoded.get(a), encoded.get(b));
        List<Integer> sorted =
                IntStream.range(0, lines.size()).boxed().sorted(order).toList();
        List<Entry> entries = new ArrayList<>();
        int rank = 0;
        while (entries.size() < sorted.size()) {
            int start = entries.size();
            int end = start + 1;
            while (end < sorted.size() && order.compare(sorted.get(start), sorted.get(end)) == 0) {
                end++;
            }
            rank++;
            for (int i = start; i < end; i++) {
                entries.add(new Entry(sorted.get(i), lines.get(sorted.get(i)), rank, i - start, end - start));
            }
        }
        return new Ranking(entries, rank, Repertoire.warning(collation.characterSet(), String.join("", lines)));
    }
}
