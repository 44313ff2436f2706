package org.shardscope.app.collation.migration;

import java.util.List;
import java.util.stream.Collectors;
import org.shardscope.app.collation.text.Escapes;

/** A column's value in a row that a check reports. */
public record Value(String column, String text, boolean quoted) {
    /** As in {@code id = 7, name = 'Maße'}. */
    public static String list(List<Value> values) {
        return values.stream()
                .map(value -> value.column + " = " + value.literal())
                .collect(Collectors.joining(", "));
    }

    public String literal() {
        return quoted ? "'" + Escapes.format(text).replace("'", "''") + "'" : Escapes.format(text);
    }
}
