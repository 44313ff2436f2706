package org.shardscope.engine.control.dump;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.LiteralRows;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.SqlError;

/**
 * A statement of a dump that a cluster should run.
 *
 * @param database the one in use; empty if none is known
 * @param rows null unless it inserts only constants
 * @param statement null if it has {@code rows}, or cannot be parsed
 * @param binary whether the file has said that its strings are bytes
 */
public record DumpEntry(
        String file,
        ScriptReader.Piece piece,
        Dialect dialect,
        boolean binary,
        String database,
        String sql,
        @Nullable LiteralRows rows,
        @Nullable Statement statement) {

    public String place() {
        return file + ", line " + piece.line();
    }

    public String databaseOf(TableName table) {
        return requireNonNullElse(table.schema(), database);
    }

    public static EngineException failure(String place, SqlError error) {
        return new EngineException("%s: %s (error %s)".formatted(place, error.getMessage(), error.code()), error);
    }
}
