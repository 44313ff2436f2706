package org.shardscope.app.collation.command;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.collations.Collation;
import org.shardscope.collations.ServerKind;
import picocli.CommandLine.Option;

/** Chooses a collation with no server at hand. */
final class CollationOptions {
    @Option(names = "--server", paramLabel = "mysql|mariadb", description = "Whose collations. The default is mysql.")
    private String server = "mysql";

    @Option(
            names = "--collation",
            paramLabel = "C",
            description = "The default is utf8mb4_0900_ai_ci, or utf8mb4_general_ci for mariadb.")
    private @Nullable String name;

    ServerKind kind() {
        for (ServerKind kind : ServerKind.values()) {
            if (kind.name().equalsIgnoreCase(server)) {
                return kind;
            }
        }
        throw new IllegalArgumentException("--server must be mysql or mariadb, not '" + server + "'.");
    }

    Optional<Collation> named() {
        return Optional.ofNullable(name).map(given -> CollationNames.require(kind(), given));
    }

    Collation collation() {
        return named().orElseGet(() -> CollationNames.usual(kind()));
    }
}
