package org.shardscope.engine.binlog;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.value.FieldType;
import org.shardscope.engine.wire.PayloadReader;
import org.shardscope.engine.wire.Row;

/** A table's columns as the log describes them, and the reading of its row events. */
final class TableMap {
    private static final int SIGNEDNESS = 1;
    private static final int DEFAULT_CHARSET = 2;
    private static final int COLUMN_CHARSET = 3;
    private static final int COLUMN_NAME = 4;
    private static final int SET_LABELS = 5;
    private static final int ENUM_LABELS = 6;
    private static final int LABEL_DEFAULT_CHARSET = 10;
    private static final int LABEL_COLUMN_CHARSET = 11;

    private final LoggedTable table;
    private final List<LoggedColumn> columns = new ArrayList<>();

    /** {@code in} stands at the column count. */
    TableMap(ServerKind kind, String schema, String name, PayloadReader in) {
        byte[] types = in.lengthEncodedBytes();
        PayloadReader sizes = new PayloadReader(in.lengthEncodedBytes());
        for (byte type : types) {
            columns.add(new LoggedColumn(kind, type & 0xFF, sizes));
        }
        in.skip((types.length + 7) / 8);
        List<String> names = new ArrayList<>();
        while (in.remaining() > 0) {
            readMetadata(in.int1(), new PayloadReader(in.lengthEncodedBytes()), names);
        }
        if (names.size() != types.length) {
            throw new HistoryLostException("Changes of " + name + " were logged without binlog_row_metadata = FULL");
        }
        table = new LoggedTable(schema, name, List.copyOf(names));
    }

    private void readMetadata(int field, PayloadReader in, List<String> names) {
        switch (field) {
            case SIGNEDNESS -> {
                byte[] bits = in.rest();
                List<LoggedColumn> numbers = having(LoggedColumn::isNumeric);
                for (int i = 0; i < numbers.size(); i++) {
                    numbers.get(i).unsigned = (bits[i / 8] & 0x80 >> i % 8) != 0;
                }
            }
            case DEFAULT_CHARSET, LABEL_DEFAULT_CHARSET -> {
                List<LoggedColumn> texts =
                        having(field == DEFAULT_CHARSET ? LoggedColumn::isText : LoggedColumn::hasLabels);
                int usual = (int) in.lengthEncoded();
                texts.forEach(column -> column.collation = usual);
                while (in.remaining() > 0) {
                    LoggedColumn column = texts.get((int) in.lengthEncoded());
                    column.collation = (int) in.lengthEncoded();
                }
            }
            case COLUMN_CHARSET, LABEL_COLUMN_CHARSET ->
                having(field == COLUMN_CHARSET ? LoggedColumn::isText : LoggedColumn::hasLabels)
                        .forEach(column -> column.collation = (int) in.lengthEncoded());
            case COLUMN_NAME -> {
                while (in.remaining() > 0) {
                    names.add(in.lengthEncodedText());
                }
            }
            case SET_LABELS, ENUM_LABELS -> {
                FieldType type = field == SET_LABELS ? FieldType.SET : FieldType.ENUM;
                for (LoggedColumn column : having(candidate -> candidate.type == type)) {
                    for (long left = in.lengthEncoded(); left > 0; left--) {
                        column.labels.add(in.lengthEncodedBytes());
                    }
                }
            }
            default -> {}
        }
    }

    static boolean isHeartbeat(String schema, String name) {
        return schema.equals("_vt") && name.equals("heartbeat");
    }

    boolean isHeartbeat() {
        return isHeartbeat(table.schema(), table.name());
    }

    String name() {
        return table.name();
    }

    private List<LoggedColumn> having(Predicate<LoggedColumn> trait) {
        return columns.stream().filter(trait).toList();
    }

    void readRows(int type, byte[] event, Consumer<RowChange> action) {
        PayloadReader in = new PayloadReader(event).skip(8);
        if (type >= BinlogEvent.WRITE_ROWS) {
            in.skip(in.int2() - 2);
        }
        in.lengthEncoded();
        boolean hasBefore = type != BinlogEvent.WRITE_ROWS && type != BinlogEvent.WRITE_ROWS_V1;
        boolean hasAfter = type != BinlogEvent.DELETE_ROWS && type != BinlogEvent.DELETE_ROWS_V1;
        for (int images = hasBefore && hasAfter ? 2 : 1; images > 0; images--) {
            if (readBits(in).nextClearBit(0) < columns.size()) {
                throw new HistoryLostException("Changes of " + table.name() + " were logged without all their columns");
            }
        }
        while (in.remaining() > 0) {
            action.accept(new RowChange(table, hasBefore ? readRow(in) : null, hasAfter ? readRow(in) : null));
        }
    }

    private Row readRow(PayloadReader in) {
        BitSet nulls = readBits(in);
        List<byte @Nullable []> cells = new ArrayList<>(columns.size());
        for (LoggedColumn column : columns) {
            cells.add(nulls.get(cells.size()) ? null : column.read(in));
        }
        return Row.of(cells);
    }

    private BitSet readBits(PayloadReader in) {
        return BitSet.valueOf(in.bytes((columns.size() + 7) / 8));
    }
}
