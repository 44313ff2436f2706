package org.shardscope.engine.tablet.query;

import static java.util.stream.Collectors.toCollection;

import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;
import org.shardscope.engine.wire.ServerConnection;

/**
 * The passing of prepared XA branches from closing connections to the server. MariaDB lets another connection end such
 * a branch a moment before InnoDB has taken it over. It then reports and logs success, but the branch stays prepared,
 * with its locks, and XA RECOVER no longer lists it.
 */
public final class BranchHandover {
    /** InnoDB's status is live, whereas {@code information_schema.innodb_trx} is a cache. */
    private static final Pattern HELD = Pattern.compile(
            "^---TRANSACTION (\\d+), ACTIVE \\(PREPARED\\).*\n(?:(?!---).*\n){0,3}?MariaDB thread id (\\d+),",
            Pattern.MULTILINE);

    private final ServerConnection server;
    private final LongPredicate inUse;
    private final Set<String> awaited;

    /** Covers all that is prepared by now, except on the connections whose ids are {@code inUse}. */
    public BranchHandover(ServerConnection server, LongPredicate inUse) {
        this.server = server;
        this.inUse = inUse;
        awaited = held();
    }

    /** Whether each of those transactions has ended or is the server's, so that any connection can end it. */
    public boolean isDone() {
        if (!awaited.isEmpty()) {
            awaited.retainAll(held());
        }
        return awaited.isEmpty();
    }

    private Set<String> held() {
        String status = Objects.requireNonNull(
                server.query("SHOW ENGINE INNODB STATUS").getFirst().text(2));
        return HELD.matcher(status)
                .results()
                .filter(held -> !inUse.test(Long.parseLong(held.group(2))))
                .map(held -> held.group(1))
                .collect(toCollection(HashSet::new));
    }
}
