package org.shardscope.engine.control.workflow.copy;

import java.util.List;

/** The values of some columns of a row, as SQL literals. */
public record Key(List<String> literals) {
    boolean hasNull() {
        return literals.contains("NULL");
    }

    @Override
    public String toString() {
        return "(" + String.join(", ", literals) + ")";
    }
}
