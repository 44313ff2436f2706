package org.shardscope.collations.generator;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.shardscope.collations.table.Encoding.Form;
import org.shardscope.collations.table.Scheme;
import org.shardscope.collations.table.Weights;

/**
 * How to ask for a collation's weight strings, and take them apart into levels and weights.
 *
 * @param width the bytes in a weight, or 0 if each character has one weight of its own width
 * @param clauses what to put after the text in each {@code WEIGHT_STRING} call
 */
record WeightLayout(String collation, Scheme scheme, int levels, int width, List<String> clauses) {
    private static final List<String> WHOLE = List.of("");

    static WeightLayout of(String name, Form form) {
        if (name.equals("binary") || name.equals("utf8mb4_0900_bin") || (name.endsWith("_bin") && !form.isUnicode())) {
            return new WeightLayout(name, Scheme.BYTES, 1, 0, WHOLE);
        }
        if (name.contains("_0900_")) {
            int levels = name.endsWith("_ks") ? 4 : name.endsWith("_cs") ? 3 : name.endsWith("_as_ci") ? 2 : 1;
            return new WeightLayout(name, name.contains("_ja_") ? Scheme.KANA : Scheme.SEPARATED, levels, 2, WHOLE);
        }
        if (name.contains("_uca1400_") || name.endsWith("_w2")) {
            List<String> clauses = new ArrayList<>(List.of(" LEVEL 1"));
            if (!name.contains("_ai_")) {
                clauses.add(" LEVEL 2");
            }
            if (name.endsWith("_cs")) {
                clauses.add(" LEVEL 3");
            }
            return new WeightLayout(name, Scheme.PLAIN, clauses.size(), 2, clauses);
        }
        int width =
                switch (form) {
                    case SINGLE_BYTE -> 1;
                    case MULTI_BYTE -> name.contains("_unicode_") ? 2 : 0;
                    default -> name.endsWith("_bin") && form.codeLimit() > 0x10000 ? 3 : 2;
                };
        return new WeightLayout(name, Scheme.PLAIN, 1, width, WHOLE);
    }

    /** The select list that {@link #read} reads. */
    String columns(String text) {
        return clauses.stream()
                .map(clause -> "WEIGHT_STRING(%s COLLATE `%s`%s)".formatted(text, collation, clause))
                .collect(Collectors.joining(","));
    }

    /** The weights of each level. */
    int[][] read(ResultSet row, int firstColumn) throws SQLException {
        int[][] byLevel = new int[levels][0];
        for (int i = 0; i < clauses.size(); i++) {
            byLevel[i] = weights(row.getBytes(firstColumn + i));
        }
        if (scheme.separatesLevels()) {
            int[] all = byLevel[0];
            // Zeros beyond the separators are weights: the last level's in Japanese, and the first's in Lithuanian.
            long zeros = Arrays.stream(all)
                    .filter(weight -> Weights.value(weight) == 0)
                    .count();
            long primaryZeros = scheme == Scheme.KANA ? 0 : zeros - (levels - 1);
            for (int i = 0, start = 0, level = 0; i <= all.length; i++) {
                if (i == all.length || (Weights.value(all[i]) == 0 && primaryZeros-- <= 0 && level < levels - 1)) {
                    byLevel[level++] = Arrays.copyOfRange(all, start, i);
                    start = i + 1;
                }
            }
        }
        return byLevel;
    }

    private int[] weights(byte[] bytes) {
        int size = width > 0 ? width : bytes.length == 4 ? 2 : bytes.length;
        return IntStream.range(0, bytes.length / size)
                .map(index -> {
                    int value = 0;
                    for (int i = 0; i < size; i++) {
                        value = value << 8 | (bytes[index * size + i] & 0xFF);
                    }
                    return Weights.of(value, size);
                })
                .toArray();
    }
}
