package org.shardscope.app.balance.scheduler;

import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.KeyspaceId;
import org.shardscope.engine.catalog.vindex.VindexValue;

/**
 * One sampled key, and how many rows or queries it stands for.
 *
 * @param label such as {@code orders.customer_id = 7}
 */
record KeyWeight(KeyspaceId id, double weight, String label) {
    /** Empty if the table's primary vindex gives the values no keyspace id. */
    static Optional<KeyWeight> of(Table table, List<VindexValue> values, double weight) {
        ComputedVindex vindex = (ComputedVindex) table.primaryVindex().vindex();
        String label =
                table.name() + "." + String.join(", ", table.primaryVindex().columns()) + " = "
                        + values.stream().map(KeyWeight::show).collect(Collectors.joining(", "));
        return Optional.ofNullable(vindex.map(values)).map(id -> new KeyWeight(id, weight, label));
    }

    /** Whether the keyspace ids of its rows follow from their values alone. */
    static boolean isComputedFor(Table table) {
        return table.kind() == Table.Kind.ORDINARY && table.primaryVindex().vindex() instanceof ComputedVindex;
    }

    private static String show(VindexValue value) {
        String text = value.toString();
        return text.codePoints().anyMatch(point -> Character.isISOControl(point) || point == 0xFFFD)
                ? "0x" + HexFormat.of().formatHex(value.bytes())
                : text;
    }
}
