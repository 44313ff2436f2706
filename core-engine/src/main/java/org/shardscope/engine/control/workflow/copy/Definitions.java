package org.shardscope.engine.control.workflow.copy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import java.math.BigInteger;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardscope.engine.binlog.Commit.LoggedStatement;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;
import org.shardscope.engine.wire.ServerConnection;

/** What SHOW CREATE TABLE tells of a table. */
public final class Definitions {
    private static final Pattern COUNTER = Pattern.compile("(?m)^(\\)[^'\\n]*) AUTO_INCREMENT=(\\d+)");

    /** A table on one shard. */
    public record Located(ShardId shard, TableName table) {
        @Override
        public String toString() {
            return table + " on shard " + shard.name();
        }
    }

    private Definitions() {}

    /** The statement that creates the table in the connection's database. */
    public static String of(ServerConnection server, TableName table) {
        return COUNTER.matcher(show(server, table)).replaceFirst("$1");
    }

    /** Changes whenever the definition does. */
    static String fingerprint(Links links, Located place) {
        try {
            return Hashing.sha256()
                    .hashBytes(SqlText.encode(of(links.to(place.shard()), place.table())))
                    .toString();
        } catch (SqlError e) {
            if (!e.is(ErrorCode.NO_SUCH_TABLE)) {
                throw e;
            }
            return "";
        }
    }

    /** The next AUTO_INCREMENT value of a table that lies in these places. */
    public static BigInteger counter(Links links, List<Located> places) {
        BigInteger highest = BigInteger.ONE;
        for (Located place : places) {
            Matcher found = COUNTER.matcher(show(links.to(place.shard()), place.table()));
            if (found.find()) {
                highest = highest.max(new BigInteger(found.group(2)));
            }
        }
        return highest;
    }

    /** Keeps a copy from giving out ids that its source has given to rows since deleted. */
    public static void carryCounter(Links links, List<Located> from, List<Located> to) {
        BigInteger next = counter(links, from);
        if (counter(links, to).compareTo(next) < 0) {
            for (Located place : to) {
                links.to(place.shard())
                        .update("ALTER TABLE %s AUTO_INCREMENT = %s".formatted(Printer.print(place.table()), next));
            }
        }
    }

    /** Whether a logged statement may have changed the definition or the rows of one of these tables. */
    static boolean isTouched(LoggedStatement logged, Set<TableName> tables) {
        if (logged.sql().matches("(?is)\\s*(analyze|optimize|flush)\\b.*|ALTER TABLE [^,]+ AUTO_INCREMENT = \\d+")) {
            return false;
        }
        try {
            if (Parser.parse(logged.sql()) instanceof Ddl ddl) {
                return ddl.names().stream()
                        .map(name -> new TableName(requireNonNullElse(name.schema(), logged.database()), name.name()))
                        .anyMatch(tables::contains);
            }
        } catch (SqlError underAnotherSqlMode) {
            // The names in its text decide.
        }
        return tables.stream()
                .anyMatch(table -> Pattern.compile("(?<!\\w)" + Pattern.quote(table.name()) + "(?!\\w)")
                        .matcher(logged.sql())
                        .find());
    }

    private static String show(ServerConnection server, TableName table) {
        return requireNonNull(server.query("SHOW CREATE TABLE " + Printer.print(table))
                .getFirst()
                .text(1));
    }
}
