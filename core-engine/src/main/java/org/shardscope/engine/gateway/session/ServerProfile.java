package org.shardscope.engine.gateway.session;

import static java.util.Objects.requireNonNull;

import org.shardscope.collations.Collation;
import org.shardscope.collations.Collations;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerConnection;

/** What all the shards' servers have in common, and a new session starts from. */
public record ServerProfile(String version, Dialect dialect, Collations collations, Collation defaultCollation) {
    public static ServerProfile read(ServerConnection server) {
        Row row = server.query("SELECT @@sql_mode, @@collation_server").getFirst();
        Dialect dialect = Dialect.ofVersion(server.serverVersion());
        Collations collations = Collations.of(dialect.isMariaDb() ? ServerKind.MARIADB : ServerKind.MYSQL);
        return new ServerProfile(
                server.serverVersion(),
                dialect.withSqlMode(requireNonNull(row.text(0))),
                collations,
                collations.byName(requireNonNull(row.text(1))).orElseThrow());
    }

    Collation collation(int id) {
        return collations.byId(id).orElseThrow(() -> SqlError.unsupported("the collation with id " + id));
    }

    /** The name of the session's isolation variable on this kind of server. */
    String isolationVariable() {
        return dialect.isMariaDb() ? "tx_isolation" : "transaction_isolation";
    }
}
