package org.shardscope.engine.control.workflow.copy;

import java.util.ArrayList;
import java.util.List;
import org.shardscope.collations.Collations;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.literal.ColumnValues;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.KeyspaceId;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;

/** Says which keyspace id a table's rule gives to a row. */
public final class RowPlacer {
    private final ComputedVindex vindex;
    private final List<Field> fields;
    private final Collations collations;

    /** @param rule an ordinary table, which need not be the one whose rows are read */
    public RowPlacer(Table rule, TableShape shape, ServerKind server) {
        if (!(rule.primaryVindex().vindex() instanceof ComputedVindex computed)) {
            throw SqlError.unsupported("copying the table %s, whose primary vindex is a lookup".formatted(rule));
        }
        vindex = computed;
        fields = shape.fields(rule.primaryVindex().columns()).fields();
        collations = Collations.of(server);
        if (fields.stream().anyMatch(field -> field.column().dataType().equals("timestamp"))) {
            throw SqlError.unsupported("a TIMESTAMP as the sharding key of " + rule);
        }
    }

    /** The columns that {@link #place} reads, one after another. */
    public List<Field> fields() {
        return fields;
    }

    /** Fails if the row has no place. */
    public KeyspaceId place(Row row, int offset) {
        List<VindexValue> values = new ArrayList<>(fields.size());
        for (int i = 0; i < fields.size(); i++) {
            Field field = fields.get(i);
            VindexValue value = field.vindexValue(row.bytes(offset + i), collations);
            ColumnValues.of(field.column())
                    .requireFindable(value, vindex.function().input(i));
            values.add(value);
        }
        KeyspaceId id = vindex.map(values);
        if (id == null) {
            throw SqlError.general("The vindex %s maps %s = %s to no shard"
                    .formatted(vindex.name(), new KeyFields(fields).names(), values));
        }
        return id;
    }
}
