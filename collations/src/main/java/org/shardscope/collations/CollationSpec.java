package org.shardscope.collations;

import java.util.List;
import org.shardscope.collations.table.Scheme;

/**
 * A row of the list of collations.
 *
 * @param traits those of {@code pad}, {@code accent}, {@code case} and {@code kana} that the server showed
 * @param weightTables by level, the tables behind {@code WEIGHT_STRING}
 * @param orderTables the tables behind comparison, where those are others
 * @param likeTables the tables behind {@code LIKE}, where those are not the comparison's
 */
record CollationSpec(
        String name,
        int id,
        String characterSet,
        List<String> traits,
        Scheme scheme,
        List<String> weightTables,
        List<String> orderTables,
        List<String> likeTables) {

    static CollationSpec parse(List<String> row) {
        List<String> weightTables = words(row.get(5), List.of());
        List<String> orderTables = words(row.get(6), weightTables);
        return new CollationSpec(
                row.get(0),
                Integer.parseInt(row.get(1)),
                row.get(2),
                words(row.get(3), List.of()),
                Scheme.valueOf(row.get(4)),
                weightTables,
                orderTables,
                words(row.get(7), orderTables));
    }

    boolean padSpace() {
        return traits.contains("pad");
    }

    private static List<String> words(String field, List<String> whenEmpty) {
        return field.equals("-") ? whenEmpty : List.of(field.split(",", -1));
    }
}
