package org.shardscope.client.sql;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads statements for a {@link ReadOnlyAwareSession}. This module has no parser, so its user brings one. */
@FunctionalInterface
public interface StatementJudge {
    /** Without a parser: admits only what plainly begins as a read, and has the server watch over each. */
    StatementJudge PLAIN_READS = (sql, _, _) -> {
        String text = sql.toLowerCase(Locale.ROOT);
        return Stream.of("select ", "show ", "use ").anyMatch(text::startsWith)
                        && Stream.of("into", "next", "setval", ";").noneMatch(text::contains)
                ? new Evaluates(Optional.empty())
                : new Refused("it is not known to only read");
    };

    sealed interface Verdict {}

    /** {@code reason} is a clause, to follow "because". */
    record Refused(String reason) implements Verdict {}

    /** It reaches no stored function or view, and locks nothing. */
    record Harmless() implements Verdict {}

    /**
     * It reads, but a stored function could write from inside it.
     *
     * @param query the query that it runs, if that is all it does
     */
    record Evaluates(Optional<String> query) implements Verdict {}

    record Begins(boolean consistentSnapshot) implements Verdict {}

    record Ends(boolean rollsBack) implements Verdict {}

    Verdict judge(String sql, ServerIdentity server, String sqlMode);

    /** Every name in the text that could be a view's or a stored function's. Asked only of a judge that names queries. */
    default Set<String> names(String sql) {
        throw new UnsupportedOperationException();
    }

    /** Where the statement moves its session, if it is a USE. */
    default Optional<String> target(String sql) {
        return Optional.empty();
    }
}
