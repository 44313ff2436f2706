package org.shardscope.app.collation.server;

import java.util.List;
import java.util.Optional;
import org.shardscope.client.schema.SchemaInspector;
import org.shardscope.client.schema.SchemaInspector.Reference;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Collations;

/**
 * One database or keyspace.
 *
 * @param shards the serving shards behind a gateway; none on a plain server
 */
public record TextSchema(
        String name,
        ServerVersion server,
        List<String> shards,
        List<TableStructure> tables,
        List<Reference> references) {
    private static final int SYNTAX_ERROR = 1064;

    /** The session must be in the database of that name. */
    public static TextSchema read(SqlSession session, String name) throws SqlFailure {
        SchemaInspector inspector = new SchemaInspector(session);
        return new TextSchema(
                name, ServerVersion.of(session), shards(session, name), inspector.tables(), inspector.references());
    }

    public Optional<TableStructure> table(String table) {
        return tables.stream().filter(known -> known.name().equals(table)).findFirst();
    }

    /** Empty if the column holds no text, or the server is newer than the library. */
    public Optional<Collation> collationOf(Column column) {
        return column.isText() ? Collations.of(server.kind()).byName(column.collation()) : Optional.empty();
    }

    private static List<String> shards(SqlSession session, String keyspace) throws SqlFailure {
        List<List<String>> all;
        try {
            all = TextRows.read(session, "SHOW VITESS_SHARDS");
        } catch (SqlFailure failure) {
            if (failure.code() == SYNTAX_ERROR) {
                return List.of();
            }
            throw failure;
        }
        List<String> shards = all.stream()
                .map(List::getFirst)
                .filter(shard -> shard.startsWith(keyspace + "/"))
                .map(shard -> shard.substring(keyspace.length() + 1))
                .toList();
        if (shards.isEmpty()) {
            throw new SqlFailure("The gateway lists no shard of the keyspace " + keyspace + ".", 0, false);
        }
        return shards;
    }
}
