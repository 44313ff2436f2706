package org.shardscope.engine.gateway.session.charset;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.Collation;
import org.shardscope.engine.gateway.shard.Failures;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** What SET does to a client's character sets. A null name is DEFAULT. */
public record CharsetSettings(ClientCharsets current) {
    public static final Set<String> VARIABLES =
            Set.of("character_set_client", "character_set_results", "character_set_connection", "collation_connection");

    public ClientCharsets names(@Nullable String charset, @Nullable String collationName) {
        Collation collation = collationName == null ? defaultOf(charset) : collation(collationName);
        if (charset != null
                && !collation.characterSet().equals(defaultOf(charset).characterSet())) {
            throw new SqlError(
                    ErrorCode.COLLATION_CHARSET_MISMATCH,
                    "COLLATION '%s' is not valid for CHARACTER SET '%s'".formatted(collationName, charset));
        }
        return ClientCharsets.of(server(), collation);
    }

    public ClientCharsets characterSet(@Nullable String charset) {
        Collation collation = defaultOf(charset);
        return new ClientCharsets(server(), collation.characterSet(), server().defaultCollation(), collation);
    }

    /** Sets one of {@link #VARIABLES} to a name. */
    public ClientCharsets variable(String variable, @Nullable String name) {
        Collation chosen = variable.equals("collation_connection") && name != null ? collation(name) : defaultOf(name);
        return switch (variable) {
            case "character_set_client" ->
                new ClientCharsets(server(), chosen.characterSet(), current.connection(), current.results());
            case "character_set_results" ->
                new ClientCharsets(server(), current.client(), current.connection(), chosen);
            default -> new ClientCharsets(server(), current.client(), chosen, current.results());
        };
    }

    public ClientCharsets toNull(String variable) {
        if (!variable.equals("character_set_results")) {
            throw Failures.wrongValue(variable, null);
        }
        return new ClientCharsets(server(), current.client(), current.connection(), null);
    }

    private Collation defaultOf(@Nullable String charset) {
        return charset == null
                ? server().defaultCollation()
                : server().collations()
                        .characterSet(charset)
                        .map(server()::defaultOf)
                        .orElseThrow(() ->
                                new SqlError(ErrorCode.UNKNOWN_CHARSET, "Unknown character set: '" + charset + "'"));
    }

    private Collation collation(String name) {
        return server().collations()
                .byName(name)
                .orElseThrow(() -> new SqlError(ErrorCode.UNKNOWN_COLLATION, "Unknown collation: '" + name + "'"));
    }

    private ServerProfile server() {
        return current.server();
    }
}
