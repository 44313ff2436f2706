package org.shardscope.engine.catalog;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A path into a VSchema document, such as {@code tables.t.column_vindexes[0]}.
 *
 * @param lines the line of each path, filled as the document is read; empty if it did not come from text
 */
record VSchemaPath(String path, @Nullable VSchemaPath parent, Map<String, Integer> lines) {
    static VSchemaPath root() {
        return new VSchemaPath("", null, new HashMap<>());
    }

    VSchemaPath at(String field) {
        return new VSchemaPath(path.isEmpty() ? field : path + "." + field, this, lines);
    }

    VSchemaPath at(int index) {
        return new VSchemaPath(path + "[" + index + "]", this, lines);
    }

    void foundOnLine(int line) {
        lines.put(path, line);
    }

    VSchemaException mistake(String problem) {
        return new VSchemaException(this + ": " + problem, "");
    }

    VSchemaException unknown(String what, String given, Collection<String> known) {
        String choices =
                known.isEmpty() ? "there is none" : "expected one of " + String.join(", ", new TreeSet<>(known));
        return new VSchemaException("%s: unknown %s '%s'".formatted(this, what, given), choices);
    }

    private @Nullable Integer line() {
        Integer line = lines.get(path);
        return line != null || parent == null ? line : parent.line();
    }

    @Override
    public String toString() {
        Integer line = line();
        return (path.isEmpty() ? "VSchema" : path) + (line == null ? "" : " (line " + line + ")");
    }
}
