package org.shardscope.engine.gateway.session.charset;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.CharacterSet;
import org.shardscope.collations.Collation;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.ColumnType;
import org.shardscope.engine.value.FieldType;
import org.shardscope.engine.wire.Results;
import org.shardscope.engine.wire.Row;

/** Turns a result whose columns are each in their own character set into what a server would send one client. */
public final class ResultConversion {
    private static final long MAX_LENGTH = 0xFFFF_FFFFL;
    private static final Set<FieldType> LENGTH_IN_BYTES =
            EnumSet.of(FieldType.TINY_BLOB, FieldType.MEDIUM_BLOB, FieldType.LONG_BLOB, FieldType.BLOB);

    private record Recoded(int column, CharacterSet from, CharacterSet to) {}

    private final List<ColumnDefinition> columns = new ArrayList<>();
    private final List<Recoded> recoded = new ArrayList<>();

    ResultConversion(List<ColumnDefinition> source, ClientCharsets charsets) {
        Collation results = charsets.results();
        for (ColumnDefinition column : source) {
            ColumnType type = column.type();
            if (results == null || type.collationId() == ColumnType.BINARY_COLLATION) {
                columns.add(column);
                continue;
            }
            CharacterSet from = charsets.server().collation(type.collationId()).characterSet();
            CharacterSet to = results.characterSet();
            boolean fits = from.equals(to)
                    || to.isBinary()
                    || (from.name().equals("utf8mb3") && to.name().equals("utf8mb4"));
            if (!fits) {
                recoded.add(new Recoded(columns.size(), from, to));
            }
            long characters = type.length()
                    / (LENGTH_IN_BYTES.contains(type.type())
                            ? from.minBytesPerCharacter()
                            : from.maxBytesPerCharacter());
            long length = Math.min(characters * to.maxBytesPerCharacter(), MAX_LENGTH);
            columns.add(new ColumnDefinition(
                    column.schema(),
                    column.table(),
                    column.originalTable(),
                    column.name(),
                    column.originalName(),
                    new ColumnType(type.type(), results.id(), length, type.flags(), type.decimals())));
        }
    }

    public List<ColumnDefinition> columns() {
        return columns;
    }

    /** Gives the same row, undecoded, when no column needs converting. */
    public Row convert(Row row) {
        if (recoded.isEmpty()) {
            return row;
        }
        List<byte @Nullable []> cells = Results.cells(row);
        for (Recoded change : recoded) {
            byte[] cell = cells.get(change.column());
            cells.set(change.column(), cell == null ? null : change.from().convert(cell, change.to()));
        }
        return Row.of(cells);
    }
}
