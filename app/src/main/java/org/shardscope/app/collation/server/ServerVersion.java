package org.shardscope.app.collation.server;

import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.collations.ServerKind;

/** Which server is at the other end. A gateway gives the version of its shards. */
public record ServerVersion(ServerKind kind, String number) {
    public static ServerVersion of(SqlSession session) throws SqlFailure {
        String version = TextRows.read(session, "SELECT VERSION()").getFirst().getFirst();
        return new ServerVersion(
                version.contains("MariaDB") ? ServerKind.MARIADB : ServerKind.MYSQL,
                version.replaceFirst("(?s)[^\\d.].*", ""));
    }

    @Override
    public String toString() {
        return CollationNames.label(kind) + " " + number;
    }
}
