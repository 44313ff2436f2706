package org.shardscope.engine.control.workflow.copy;

import com.google.common.hash.Hashing;
import java.math.BigInteger;
import java.util.List;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.inspect.SchemaReader;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;
import org.shardscope.engine.wire.ServerConnection;

/** What SHOW CREATE TABLE tells of a table. */
public final class Definitions {

    /** A table on one shard. */
    public record Located(ShardId shard, TableName table) {
        @Override
        public String toString() {
            return table + " on shard " + shard.name();
        }
    }

    private Definitions() {}

    /** The statement that creates the table in the connection's database. */
    public static CreateTable of(ServerConnection server, TableName table) {
        return withCounter(server, table).withoutCounter();
    }

    /** Changes whenever the definition does. */
    static String fingerprint(PrimaryConnections links, Located place) {
        try {
            return Hashing.sha256()
                    .hashBytes(SqlText.encode(SchemaReader.around(links.to(place.shard()), place.table())
                            .definition(place.table().name())))
                    .toString();
        } catch (SqlError e) {
            if (!e.is(ErrorCode.NO_SUCH_TABLE)) {
                throw e;
            }
            return "";
        }
    }

    /** The next AUTO_INCREMENT value of a table that lies in these places. */
    public static BigInteger counter(PrimaryConnections links, List<Located> places) {
        BigInteger highest = BigInteger.ONE;
        for (Located place : places) {
            highest = highest.max(
                    withCounter(links.to(place.shard()), place.table()).counter());
        }
        return highest;
    }

    /** Keeps a copy from giving out ids that its source has given to rows since deleted. */
    public static void carryCounter(PrimaryConnections links, List<Located> from, List<Located> to) {
        BigInteger next = counter(links, from);
        if (counter(links, to).compareTo(next) < 0) {
            for (Located place : to) {
                links.to(place.shard())
                        .update("ALTER TABLE %s AUTO_INCREMENT = %s".formatted(Printer.print(place.table()), next));
            }
        }
    }

    private static CreateTable withCounter(ServerConnection server, TableName table) {
        return SchemaReader.around(server, table)
                .createTable(table.name())
                .orElseThrow(() -> SqlError.general(table + " is a view, not a table"));
    }
}
