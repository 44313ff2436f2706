package org.shardscope.engine.sql;

import static java.util.Objects.requireNonNullElse;

import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.sql.Statement.Maintenance;
import org.shardscope.engine.value.SqlError;

/** Tells which tables a statement in a binary log may have changed, in their definition or in their rows. */
public final class TableChanges {
    private final String sql;
    private final String database;
    /** Null if it cannot be read, as under another sql_mode. */
    private final @Nullable Statement statement;

    /** {@code database} is the one that was in use */
    public TableChanges(String sql, String database) {
        this.sql = sql;
        this.database = database;
        statement = read(sql);
    }

    private static @Nullable Statement read(String sql) {
        try {
            // The log does not say which of its version comments ran, so this reads them all.
            return Parser.parse(
                    sql.replace("/*M!", "/*!"), new Dialect(Dialect.Server.MYSQL, Integer.MAX_VALUE, Set.of()));
        } catch (SqlError unreadable) {
            return null;
        }
    }

    /** Whether it changes no table at all. */
    public boolean isEmpty() {
        return switch (statement) {
            case Maintenance maintenance -> maintenance.kind() != Maintenance.Kind.REPAIR;
            case Statement.Other other -> other.keyword().equals("flush");
            case Ddl ddl -> ddl.detail() instanceof DdlDetail.AlterTable alter && alter.onlySetsCounter();
            case null, default -> false;
        };
    }

    /** Whether it is CREATE INDEX, which leaves all rows and columns as they were. */
    public boolean onlyAddsIndex() {
        return statement instanceof Ddl ddl && ddl.kind() == ObjectKind.INDEX && ddl.action() == Ddl.Action.CREATE;
    }

    /** The table must name its database. Case is ignored, as some servers ignore it. */
    public boolean includes(TableName table) {
        if (isEmpty()) {
            return false;
        }
        if (!(statement instanceof Ddl ddl)) {
            return mentions(table.name());
        }
        if (ddl.kind() == ObjectKind.DATABASE) {
            boolean drops = ddl.action() == Ddl.Action.DROP || ddl.action() == Ddl.Action.CREATE_OR_REPLACE;
            return drops && ddl.names().getFirst().name().equalsIgnoreCase(table.schema());
        }
        Stream<TableName> others = ddl.detail() instanceof DdlDetail.AlterTable alter
                ? Stream.concat(Stream.ofNullable(alter.newName()), Stream.ofNullable(alter.partitionPeer()))
                : Stream.empty();
        return Stream.concat(ddl.names().stream(), others)
                .anyMatch(name -> name.name().equalsIgnoreCase(table.name())
                        && requireNonNullElse(name.schema(), database).equalsIgnoreCase(table.schema()));
    }

    /** Looks in strings and comments too, since where they end is not known. */
    private boolean mentions(String table) {
        String text = sql.toLowerCase(Locale.ROOT).replace("``", "`");
        String name = table.toLowerCase(Locale.ROOT);
        for (int at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
            if ((at == 0 || !Characters.isWordPart(text.charAt(at - 1)))
                    && !Characters.isWordPart(Characters.at(text, at + name.length()))) {
                return true;
            }
        }
        return false;
    }
}
