package org.shardscope.app.incidents.statement;

import java.util.Map;
import java.util.Optional;
import org.shardscope.app.sqltext.Placeholders;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.SqlError;

/**
 * One statement over all its values and shards.
 *
 * @param key the same for all its spellings, and stored
 * @param database its keyspace, or a plain server's default database
 * @param text with {@code ?} for each value
 * @param asWritten whether the text is the client's own, and not rebuilt from a digest
 * @param tag the application that a comment last named, or empty
 */
public record WatchedStatement(long key, String database, String text, boolean asWritten, String tag) {
    /** Stands for all that there was no room for, on a server or in the history. */
    public static final WatchedStatement OTHERS = new WatchedStatement(1, "", "(other statements)", true, "");
    /** For a session whose statement the server does not show. */
    public static final WatchedStatement UNKNOWN = new WatchedStatement(2, "", "(statement not shown)", true, "");

    /** For the threads that apply a source's row changes. */
    public static final WatchedStatement REPLICATION = new WatchedStatement(3, "", "(replication)", true, "");

    /** The statement with made-up values, to be planned in {@link #database} and never run. Empty if there is no plan to show. */
    public Optional<String> planSql() {
        String sql = Placeholders.fill(text, Map.of());
        try {
            return switch (Parser.parse(sql, Dialect.DEFAULT)) {
                case Query _, Statement.Insert _, Statement.Update _, Statement.Delete _ -> Optional.of(sql);
                default -> Optional.empty();
            };
        } catch (SqlError cutShort) {
            return Optional.empty();
        }
    }
}
