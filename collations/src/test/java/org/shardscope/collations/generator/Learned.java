package org.shardscope.collations.generator;

import java.util.List;
import org.shardscope.collations.table.Scheme;
import org.shardscope.collations.table.TableFile;

/** A collation's tables for weight strings, for comparison and for {@code LIKE}. */
record Learned(Scheme scheme, List<TableFile> weights, List<TableFile> order, List<TableFile> like) {
    Learned(Scheme scheme, List<TableFile> tables) {
        this(scheme, tables, tables, tables);
    }
}
