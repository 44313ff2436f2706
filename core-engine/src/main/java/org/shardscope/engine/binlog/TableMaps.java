package org.shardscope.engine.binlog;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.value.SqlText;
import org.shardscope.engine.wire.PayloadReader;

/** The tables that row events refer to by number. */
final class TableMaps {
    private static final int TABLE_ID_BYTES = 6;
    /** The server numbers a table anew whenever it reopens it. */
    private static final int MOST_KEPT = 10_000;

    /** {@code table} is empty for one that is not followed. */
    private record Definition(ByteBuffer event, Optional<TableMap> table) {}

    private final ServerKind kind;
    private final Map<Long, Definition> definitions = new LinkedHashMap<>();

    TableMaps(ServerKind kind) {
        this.kind = kind;
    }

    void define(Event event, BiPredicate<String, String> follows) {
        PayloadReader in = event.reader();
        long id = in.fixed(TABLE_ID_BYTES);
        String schema = SqlText.decode(in.bytes(in.skip(2).int1()));
        String name = SqlText.decode(in.bytes(in.skip(1).int1()));
        ByteBuffer body = ByteBuffer.wrap(event.body());
        Definition known = definitions.remove(id);
        if (!follows.test(schema, name)) {
            known = new Definition(body, Optional.empty());
        } else if (known == null || known.table.isEmpty() || !known.event.equals(body)) {
            known = new Definition(body, Optional.of(new TableMap(kind, schema, name, in.skip(1))));
        }
        definitions.put(id, known);
        if (definitions.size() > MOST_KEPT) {
            definitions.remove(definitions.keySet().iterator().next());
        }
    }

    Optional<TableMap> of(Event rows) {
        Definition known = definitions.get(rows.reader().fixed(TABLE_ID_BYTES));
        return known == null ? Optional.empty() : known.table;
    }
}
