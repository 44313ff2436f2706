package org.shardscope.engine.gateway.session.charset;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toUnmodifiableMap;

import java.util.Map;
import java.util.Optional;
import org.shardscope.collations.CharacterSet;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Collations;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerConnection;

/** What all the shards' servers have in common, and a new session starts from. */
public record ServerProfile(
        String version,
        Dialect dialect,
        String sqlMode,
        Collations collations,
        Collation defaultCollation,
        Map<String, String> charsetDefaults) {
    public static ServerProfile read(ServerConnection server) {
        Row row = server.query("SELECT @@sql_mode, @@collation_server").getFirst();
        Dialect dialect = Dialect.ofVersion(server.serverVersion());
        Collations collations = Collations.of(server.kind());
        return new ServerProfile(
                server.serverVersion(),
                dialect.withSqlMode(requireNonNull(row.text(0))),
                requireNonNull(row.text(0)),
                collations,
                collations.byName(requireNonNull(row.text(1))).orElseThrow(),
                server.query("SHOW CHARACTER SET").stream()
                        .collect(toUnmodifiableMap(
                                charset -> requireNonNull(charset.text(0)),
                                charset -> requireNonNull(charset.text(2)))));
    }

    /** As the server has it, since MariaDB changed several in 11.5. */
    Collation defaultOf(CharacterSet charset) {
        return Optional.ofNullable(charsetDefaults.get(charset.name()))
                .flatMap(collations::byName)
                .orElse(charset.defaultCollation());
    }

    public Collation collation(int id) {
        return collations.byId(id).orElseThrow(() -> SqlError.unsupported("the collation with id " + id));
    }

    /** The name of the session's isolation variable on this kind of server. */
    public String isolationVariable() {
        return dialect.isMariaDb() ? "tx_isolation" : "transaction_isolation";
    }
}
