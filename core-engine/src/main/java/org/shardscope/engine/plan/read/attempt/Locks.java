package org.shardscope.engine.plan.read.attempt;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Locking;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.value.SqlError;

/**
 * The locking clause of each route. A statement that locks any rows locks all that it reads, which is never too few.
 * But SKIP LOCKED drops rows, so it stays with the tables that it was written for.
 */
final class Locks {
    private final @Nullable String clause;
    private final Set<String> lockedAliases;

    Locks(Query statement) {
        List<Select> locking = locking(statement);
        this.lockedAliases = locking.stream().flatMap(Locks::aliases).collect(Collectors.toSet());
        String written = locking.isEmpty() ? null : locking.getFirst().lock();
        this.clause = written == null ? null : Locking.ofAllTables(written);
        if (skips()
                && lockedAliases.size() > 1
                && !locking.stream().map(Select::lock).allMatch(lock -> Objects.equals(lock, clause))) {
            throw SqlError.unsupported("SKIP LOCKED for only some tables of a query across shards");
        }
    }

    @Nullable
    String of(Select route) {
        return skips() && aliases(route).noneMatch(lockedAliases::contains) ? null : clause;
    }

    private boolean skips() {
        return clause != null && clause.toLowerCase(Locale.ROOT).endsWith("skip locked");
    }

    private static List<Select> locking(Query statement) {
        return Rewriter.find(statement, Select.class).stream()
                .filter(select -> select.lock() != null)
                .toList();
    }

    private static Stream<String> aliases(Select select) {
        return select.from().stream()
                .flatMap(entry -> Rewriter.find(entry, TableExpression.Table.class).stream())
                .map(TableExpression.Table::visibleName);
    }
}
