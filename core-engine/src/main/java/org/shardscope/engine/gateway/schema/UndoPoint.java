package org.shardscope.engine.gateway.schema;

import static java.util.Objects.requireNonNull;
import static org.shardscope.engine.sql.Printer.identifier;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.inspect.SchemaReader;
import org.shardscope.engine.sql.ColumnSpec;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.TableElement;
import org.shardscope.engine.sql.TableKey;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerConnection;

/** A table or view as a shard had it, to which a change that only added something can be taken back. */
final class UndoPoint {
    /** What can be dropped, in an order that frees dependants first. */
    private static final List<Class<? extends TableElement>> DROP_ORDER =
            List.of(ForeignKey.class, TableElement.Check.class, TableKey.class, ColumnSpec.class);

    private final TableName name;
    private final @Nullable String before;

    UndoPoint(ServerConnection server, TableName name) {
        this.name = name;
        before = definition(server);
    }

    /** Undoes what it can with no loss of data, and tells whether the table is as it was. */
    boolean restore(ServerConnection server) {
        String now = definition(server);
        if (now != null && !now.equals(before)) {
            undo(now, Dialect.ofVersion(server.serverVersion())).ifPresent(server::update);
        }
        return Objects.equals(definition(server), before);
    }

    private @Nullable String definition(ServerConnection server) {
        try {
            return SchemaReader.around(server, name).definition(name.name());
        } catch (SqlError e) {
            if (e.is(ErrorCode.NO_SUCH_TABLE)) {
                return null;
            }
            throw e;
        }
    }

    private Optional<String> undo(String now, Dialect dialect) {
        Optional<CreateTable> table = CreateTable.shown(now, dialect);
        return before == null
                ? Optional.of((table.isPresent() ? "DROP TABLE " : "DROP VIEW ") + Printer.print(name))
                : CreateTable.shown(before, dialect)
                        .flatMap(old -> table.flatMap(changed -> dropAdditions(old, changed)));
    }

    private Optional<String> dropAdditions(CreateTable old, CreateTable changed) {
        List<TableElement> added = changed.parts().stream()
                .filter(part -> !old.parts().contains(part))
                .map(CreateTable.Part::element)
                .toList();
        List<String> drops = DROP_ORDER.stream()
                .flatMap(kind -> added.stream().filter(kind::isInstance))
                .map(UndoPoint::drop)
                .toList();
        boolean onlyAdded =
                changed.parts().containsAll(old.parts()) && changed.tail().equals(old.tail());
        return onlyAdded && drops.size() == added.size()
                ? Optional.of("ALTER TABLE " + Printer.print(name) + " " + String.join(", ", drops))
                : Optional.empty();
    }

    private static String drop(TableElement element) {
        return switch (element) {
            case ForeignKey key -> "DROP FOREIGN KEY " + identifier(key.name());
            case TableElement.Check check -> "DROP CONSTRAINT " + identifier(requireNonNull(check.name()));
            case TableKey key -> key.primary() ? "DROP PRIMARY KEY" : "DROP KEY " + identifier(key.name());
            case ColumnSpec column -> "DROP COLUMN " + identifier(column.name());
            case TableElement.Period _ -> throw new IllegalArgumentException("a period is never taken back");
        };
    }
}
