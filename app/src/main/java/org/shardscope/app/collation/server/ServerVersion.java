package org.shardscope.app.collation.server;

import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.client.sql.ServerIdentity;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.collations.ServerKind;

/** Which server is at the other end. A gateway gives the version of its shards. */
public record ServerVersion(ServerKind kind, String number) {
    public static ServerVersion of(SqlSession session) throws SqlFailure {
        ServerIdentity server = ServerIdentity.of(session);
        return new ServerVersion(server.isMariaDb() ? ServerKind.MARIADB : ServerKind.MYSQL, server.number());
    }

    @Override
    public String toString() {
        return CollationNames.label(kind) + " " + number;
    }
}
