package org.shardscope.engine.catalog.schema;

import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.Collations;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.sql.ColumnSpec;
import org.shardscope.engine.sql.TableOptions;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/**
 * Works out the columns that a server would make of their definitions in one table.
 *
 * @param tableCollation null if unknown
 */
public record DeclaredColumns(ServerKind server, @Nullable String tableCollation) {
    /** For the table once it has these options. */
    public DeclaredColumns under(TableOptions options) {
        return new DeclaredColumns(
                server,
                collation(
                        options.value("charset").orElse(null),
                        options.value("collate").orElse(null)));
    }

    public Column column(ColumnSpec spec, boolean inPrimaryKey) {
        Set<Column.Trait> traits = EnumSet.noneOf(Column.Trait.class);
        if (!spec.nullable() || inPrimaryKey) {
            traits.add(Column.Trait.NOT_NULL);
        }
        if (spec.autoIncrement()) {
            traits.add(Column.Trait.AUTO_INCREMENT);
        }
        if (spec.invisible()) {
            traits.add(Column.Trait.INVISIBLE);
        }
        ColumnSpec.DataType type = spec.type();
        boolean listsValues = type.name().equals("enum") || type.name().equals("set");
        String arguments = type.arguments().stream()
                .map(argument -> listsValues ? "'" + argument.replace("'", "''") + "'" : argument)
                .collect(Collectors.joining(","));
        return new Column(
                spec.name(),
                type.name() + (arguments.isEmpty() ? "" : "(" + arguments + ")") + (type.unsigned() ? " unsigned" : ""),
                listsValues || type.name().endsWith("char") || type.name().endsWith("text") ? collation(type) : null,
                spec.defaultSql(),
                spec.generatedSql(),
                traits);
    }

    private @Nullable String collation(ColumnSpec.DataType type) {
        String collation = collation(type.charset(), type.collation());
        return collation != null && type.binary() && type.collation() == null
                ? collation.split("_", 2)[0] + "_bin"
                : collation;
    }

    private @Nullable String collation(@Nullable String charset, @Nullable String named) {
        if (named != null || charset == null) {
            return named != null ? named : tableCollation;
        }
        return Collations.of(server)
                .characterSet(charset)
                .orElseThrow(
                        () -> new SqlError(ErrorCode.UNKNOWN_CHARSET, "Unknown character set: '%s'".formatted(charset)))
                .defaultCollation()
                .name();
    }

    /** For a table that names no character set: a keyspace's own is utf8mb4. */
    static DeclaredColumns inKeyspace(ServerKind server) {
        return new DeclaredColumns(server, new DeclaredColumns(server, null).collation("utf8mb4", null));
    }
}
