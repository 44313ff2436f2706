package org.shardscope.app.workbench.schema;

import java.util.List;
import org.shardscope.client.schema.TableStructure;

/** What one table or view is made of. */
public record TableDetails(TableStructure structure, List<Vindex> vindexes) {
    /** A table's first vindex is its primary one, which places its rows. */
    public record Vindex(String name, String type, String columns) {}
}
