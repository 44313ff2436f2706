package org.shardscope.engine.binlog;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.shardscope.collations.ServerKind;

/** The tables that row events refer to by number. */
final class TableMaps {

    /** The server numbers a table anew whenever it reopens it. */
    private static final int MOST_KEPT = 10_000;

    /** {@code table} is empty for one that is not followed. */
    private record Definition(ByteBuffer event, Optional<TableMap> table) {}

    private final ServerKind kind;
    private final Map<Long, Definition> definitions = new LinkedHashMap<>();

    TableMaps(ServerKind kind) {
        this.kind = kind;
    }

    void define(BinlogEvent event, BiPredicate<String, String> follows) {
        BinlogEvent.Table table = event.table();
        ByteBuffer body = ByteBuffer.wrap(event.body());
        Definition known = definitions.remove(table.id());
        if (!follows.test(table.schema(), table.name())) {
            known = new Definition(body, Optional.empty());
        } else if (known == null || known.table.isEmpty() || !known.event.equals(body)) {
            known = new Definition(
                    body, Optional.of(new TableMap(kind, table.schema(), table.name(), table.columns())));
        }
        definitions.put(table.id(), known);
        if (definitions.size() > MOST_KEPT) {
            definitions.remove(definitions.keySet().iterator().next());
        }
    }

    Optional<TableMap> of(BinlogEvent rows) {
        Definition known = definitions.get(rows.reader().fixed(BinlogEvent.TABLE_ID_BYTES));
        return known == null ? Optional.empty() : known.table;
    }
}
