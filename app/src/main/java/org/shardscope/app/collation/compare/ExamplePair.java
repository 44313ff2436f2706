package org.shardscope.app.collation.compare;

import java.util.List;
import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.collations.Collation;
import org.shardscope.collations.ServerKind;

/** A pair as it would be typed, and the collation on each kind of server that shows its point. */
record ExamplePair(String title, String left, String right, String onMysql, String onMariadb) {
    static final List<ExamplePair> ALL = List.of(
            new ExamplePair("Expansion", "Maße", "Masse", "utf8mb4_0900_ai_ci", "utf8mb4_unicode_ci"),
            new ExamplePair("Contraction", "chata", "hrad", "utf8mb4_cs_0900_as_cs", "utf8mb4_uca1400_czech_as_cs"),
            new ExamplePair("Accents", "resume", "Résumé", "utf8mb4_0900_as_cs", "utf8mb4_uca1400_as_cs"),
            new ExamplePair("Trailing space", "admin", "admin\\s", "utf8mb4_bin", "utf8mb4_bin"),
            new ExamplePair("Tab", "a\\t", "a", "utf8mb4_general_ci", "utf8mb4_general_ci"),
            new ExamplePair("Ignorable", "admin", "ad\\u200Bmin", "utf8mb4_0900_ai_ci", "utf8mb4_unicode_ci"),
            new ExamplePair("Emoji", "\\u{1F600}", "\\u{1F622}", "utf8mb4_general_ci", "utf8mb4_general_ci"),
            new ExamplePair("Lost letter", "Győr", "Gyűr", "latin1_swedish_ci", "latin1_swedish_ci"));

    Collation collation(ServerKind kind) {
        return CollationNames.require(kind, kind == ServerKind.MYSQL ? onMysql : onMariadb);
    }
}
