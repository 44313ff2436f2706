package org.shardscope.app.collation.server;

import java.util.Optional;
import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.collations.Collation;

/**
 * A server's own answer beside ours.
 *
 * @param theirs empty if the server lacks the collation
 */
public record ServerCheck(Collation collation, ServerVersion server, ServerAnswer ours, Optional<ServerAnswer> theirs) {
    public static ServerCheck run(SqlSession session, Collation collation, String left, String right)
            throws SqlFailure {
        return new ServerCheck(
                collation,
                ServerVersion.of(session),
                ServerAnswer.computed(collation, left, right),
                ServerAnswer.asked(session, collation, left, right));
    }

    public boolean agrees() {
        return theirs.equals(Optional.of(ours));
    }

    public String summary() {
        if (theirs.isEmpty()) {
            return server + " has no collation " + collation + ".";
        }
        if (agrees()) {
            return server + " gives the same order and the same weights.";
        }
        return "%s gives %s%s."
                .formatted(
                        server,
                        theirs.get().order() == ours.order() ? "the same order but other weights" : "another order",
                        server.kind() == collation.serverKind()
                                ? ""
                                : "; Shardscope answered for " + CollationNames.label(collation.serverKind()));
    }
}
