package org.shardscope.app.workbench.schema;

import java.util.List;
import java.util.Optional;

/** What one table or view is made of. */
public record TableDetails(List<Field> columns, List<Index> indexes, List<Vindex> vindexes) {
    /** {@code generation} is how the server computes it, such as "stored as (a + b)". */
    public record Field(String name, String type, boolean nullable, boolean primary, Optional<String> generation) {}

    public record Index(String name, boolean unique, List<String> columns) {}

    /** A table's first vindex is its primary one, which places its rows. */
    public record Vindex(String name, String type, String columns) {}
}
