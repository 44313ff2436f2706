package org.shardscope.engine.sql;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * An XA statement as a server writes it to its binary log.
 *
 * @param verb in lower case, such as "end" or "commit"
 * @param globalId the hex digits of the id that all of a transaction's branches share
 * @param xid the branch's whole id as SQL, in lower case
 */
public record XaStep(String verb, String globalId, String xid) {
    private static final int XID_TOKENS = 5;

    /** Empty for any other statement. */
    public static Optional<XaStep> of(String logged) {
        if (!logged.startsWith("XA ")) {
            return Optional.empty();
        }
        List<Lexeme> words = Lexeme.scan(logged, Dialect.DEFAULT);
        return words.size() < 2 + XID_TOKENS || words.getLast().kind() != Lexeme.Kind.NUMBER
                ? Optional.empty()
                : Optional.of(new XaStep(
                        words.get(1).key(),
                        words.get(2).value(),
                        logged.substring(words.get(2).start()).toLowerCase(Locale.ROOT)));
    }

    public boolean isOutcome() {
        return verb.equals("commit") || verb.equals("rollback");
    }
}
