package org.shardscope.engine.control.seed;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.BiMap;
import com.google.common.collect.ImmutableBiMap;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.control.dump.DumpNotes;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.SqlEdit;

/** Swaps the collations and modes that only the other kind of server knows for the nearest of this kind. */
final class ServerTranslation {
    /** MySQL's suffixes, and MariaDB's. Neither pads with spaces. */
    private static final BiMap<String, String> NEAREST = ImmutableBiMap.of(
            "0900_ai_ci", "uca1400_nopad_ai_ci",
            "0900_as_ci", "uca1400_nopad_as_ci",
            "0900_as_cs", "uca1400_nopad_as_cs",
            "0900_bin", "nopad_bin");

    private final ServerKind server;
    private final DumpNotes notes;

    ServerTranslation(ServerKind server, DumpNotes notes) {
        this.server = server;
        this.notes = notes;
    }

    String apply(String sql, Dialect dialect) {
        SqlEdit edit = new SqlEdit(sql, dialect);
        for (int i = 0; i < edit.size(); i++) {
            int at = edit.valueAfter(i);
            String value = edit.word(at).value();
            if (edit.key(i).equals("collate") || edit.key(i).equals("collation_connection")) {
                String nearest = nearest(value.toLowerCase(Locale.ROOT));
                if (nearest != null) {
                    edit.replace(at, at, nearest);
                    notes.add(
                            "Collations that this server lacks were replaced, and can differ on rare characters or trailing spaces. --mysqld runs another server",
                            value + " by " + nearest);
                }
            } else if (edit.key(i).equals("sql_mode")
                    && server == ServerKind.MYSQL
                    && edit.word(at).kind() == Lexeme.Kind.STRING) {
                edit.replace(
                        at,
                        at,
                        Literal.string(Stream.of(value.split(",", -1))
                                        .filter(mode -> !mode.equalsIgnoreCase("NO_AUTO_CREATE_USER"))
                                        .collect(joining(",")))
                                .sql());
            }
        }
        return edit.sql();
    }

    private @Nullable String nearest(String collation) {
        if (!collation.startsWith("utf8mb4_")) {
            return server == ServerKind.MYSQL && collation.equals("utf8mb3_uca1400_ai_ci")
                    ? "utf8mb3_unicode_520_ci"
                    : null;
        }
        String suffix = collation.substring("utf8mb4_".length());
        String other = server == ServerKind.MARIADB
                ? NEAREST.get(suffix)
                : NEAREST.inverse().get(suffix.replace("uca1400_a", "uca1400_nopad_a"));
        return other == null ? null : "utf8mb4_" + other;
    }
}
