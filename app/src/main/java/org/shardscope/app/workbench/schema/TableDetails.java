package org.shardscope.app.workbench.schema;

import java.util.List;
import java.util.stream.Stream;
import org.shardscope.client.schema.TableStructure;

/** What one table or view is made of. */
public record TableDetails(TableStructure structure, List<Vindex> vindexes) {
    /** A table's first vindex is its primary one, which places its rows. */
    public record Vindex(String name, String type, String columns) {}

    /** The columns that place a row. There are none unless the table has a vindex. */
    public List<TableStructure.Column> shardingKey() {
        return vindexes.stream()
                .limit(1)
                .flatMap(primary -> Stream.of(primary.columns().split(",", -1)))
                .flatMap(name -> structure.column(name.strip()).stream())
                .toList();
    }
}
