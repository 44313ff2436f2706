package org.shardscope.client.sql;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What answers a session's SQL.
 *
 * @param version the whole text, such as {@code 10.11.6-MariaDB}. A gateway gives that of its shards, or one that its
 *     operator chose
 * @param comment its {@code @@version_comment}, in which vtgate describes its own build
 */
public record ServerIdentity(String version, String comment) {
    private static final Pattern VTGATE_BUILD = Pattern.compile("Version: v?(\\d{1,3})\\..*Git revision.*");

    public static ServerIdentity of(SqlSession session) throws SqlFailure {
        List<String> row = TextRows.read(session, "SELECT @@version, @@version_comment LIMIT 1")
                .getFirst();
        return new ServerIdentity(row.get(0), row.get(1));
    }

    /** Whether it is Vitess's gateway. */
    public boolean vtgate() {
        return version.contains("Vitess") || comment.contains("Git revision");
    }

    /** The major version, if it is vtgate and tells it. */
    public OptionalInt vitessRelease() {
        Matcher build = VTGATE_BUILD.matcher(comment);
        return build.matches() ? OptionalInt.of(Integer.parseInt(build.group(1))) : OptionalInt.empty();
    }

    public boolean isMariaDb() {
        return version.contains("MariaDB");
    }

    public boolean isMySqlBefore(int... release) {
        int[] parts = Arrays.stream(number().split("\\.", 0))
                .filter(part -> part.matches("\\d{1,9}"))
                .mapToInt(Integer::parseInt)
                .toArray();
        return !isMariaDb() && parts.length > 0 && Arrays.compare(parts, release) < 0;
    }

    /** Such as {@code 10.11.6}. */
    public String number() {
        return version.replaceFirst("(?s)[^\\d.].*", "");
    }
}
