package org.shardscope.client.sql;

import java.util.List;

/**
 * What answers a session's SQL.
 *
 * @param version the whole text, such as {@code 10.11.6-MariaDB}. A gateway gives that of its shards, or one that its
 *     operator chose
 * @param vtgate whether it is Vitess's gateway
 */
public record ServerIdentity(String version, boolean vtgate) {
    public static ServerIdentity of(SqlSession session) throws SqlFailure {
        List<String> row = TextRows.read(session, "SELECT @@version, @@version_comment LIMIT 1")
                .getFirst();
        return new ServerIdentity(
                row.get(0), row.get(0).contains("Vitess") || row.get(1).contains("Git revision"));
    }

    public boolean isMariaDb() {
        return version.contains("MariaDB");
    }

    /** Such as {@code 10.11.6}. */
    public String number() {
        return version.replaceFirst("(?s)[^\\d.].*", "");
    }
}
