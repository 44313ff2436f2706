package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.DdlDetail.AlterTable;

/** Finds what an ALTER TABLE does to columns, to the table's name and to its storage. */
final class AlterTableParser {
    private final Tokens in;
    private final List<ColumnSpec> added = new ArrayList<>();
    private final List<String> dropped = new ArrayList<>();
    private final Map<String, String> renamed = new HashMap<>();
    private final Map<String, ColumnSpec> changed = new HashMap<>();
    private @Nullable TableName newName;
    private @Nullable TableName partitionPeer;
    private boolean convertsCharset;

    private AlterTableParser(Tokens in) {
        this.in = in;
    }

    static AlterTable alterTable(Tokens in) {
        return new AlterTableParser(in).read();
    }

    private AlterTable read() {
        if (in.accept("wait")) {
            in.take();
        }
        in.accept("nowait");
        boolean onlySetsCounter = in.at(TableOptions.COUNTER, "=") && in.peek(3).kind() == Token.Kind.END;
        TableOptionsParser options = new TableOptionsParser(in, 0);
        do {
            if (in.atAny("add", "drop", "modify", "change", "rename", "convert", "exchange")) {
                change();
            }
            while (!in.atEnd() && !in.at(",")) {
                options.step();
            }
        } while (in.accept(","));

        return new AlterTable(
                added,
                dropped,
                renamed,
                changed,
                newName,
                convertsCharset,
                options.result(),
                partitionPeer,
                onlySetsCounter);
    }

    private void change() {
        switch (in.take().key()) {
            case "add" -> {
                if (atColumn()) {
                    add();
                }
            }
            case "drop" -> {
                if (atColumn()) {
                    dropped.add(PrimaryParser.column(in).name());
                }
            }
            case "modify" -> {
                if (atColumn()) {
                    ColumnSpec column = new ColumnParser(in).read();
                    changed.put(column.name(), column);
                }
            }
            case "change" -> {
                if (atColumn()) {
                    redefine(PrimaryParser.column(in).name(), new ColumnParser(in).read());
                }
            }
            case "rename" -> rename();
            default -> convertOrExchange();
        }
    }

    private void convertOrExchange() {
        if (in.accept("to")) {
            convertsCharset = true;
            return;
        }
        while (!in.accept("table")) {
            in.skip();
        }
        partitionPeer = in.tableName();
    }

    /** Steps to the column, unless the change is to something else. */
    private boolean atColumn() {
        if (CreateTableParser.atConstraint(in) || in.at("partition") || in.at("system", "versioning")) {
            return false;
        }
        in.accept("column");
        DdlParser.conditional(in);
        return true;
    }

    private void add() {
        boolean several = in.accept("(");
        do {
            if (!CreateTableParser.atConstraint(in)) {
                added.add(new ColumnParser(in).read());
            }
            if (several) {
                in.skipItem();
            }
        } while (several && in.accept(","));
        if (several) {
            in.expect(")");
        }
    }

    private void redefine(String old, ColumnSpec column) {
        changed.put(old, column);
        if (!old.equals(column.name())) {
            renamed.put(old, column.name());
        }
    }

    private void rename() {
        if (in.accept("column")) {
            DdlParser.conditional(in);
            String old = in.name();
            in.expect("to");
            renamed.put(old, in.name());
        } else if (!in.atAny("index", "key")) {
            in.acceptAny("to", "as", "=");
            newName = in.tableName();
        }
    }
}
