package org.shardscope.engine.plan.check;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import org.shardscope.engine.plan.check.CheckReport.Issue;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Statement;

/**
 * One connection's transactions. A test suite rolls each test back, and turns the application's own transactions into
 * savepoints. So in one that is rolled back, each statement and each released savepoint counts as committed.
 */
final class SessionTrace {
    private static final int MAX_SAVEPOINTS = 16;
    private static final int MAX_PARTS = 10_000;

    record Found(String subject, long line, Issue issue) {}

    private final SequencedMap<String, TransactionTrace> savepoints = new LinkedHashMap<>();
    /** Of the open transaction's statements and released savepoints. */
    private final List<Found> parts = new ArrayList<>();

    private TransactionTrace open = new TransactionTrace();
    private boolean autocommit = true;
    private boolean begun;

    boolean isAsNew() {
        return autocommit && !begun && !hasWritten() && savepoints.isEmpty();
    }

    boolean hasWritten() {
        return open.statements() > 0;
    }

    /** Returns what has become known with this statement. */
    List<Found> follow(WorkloadCheck.Sent sent, String kind, List<RowWrite> writes) {
        List<Found> found = new ArrayList<>();
        switch (sent.statement()) {
            case Statement.Begin _ -> commit(true, found);
            case Statement.Commit end -> commit(end.chain(), found);
            case Statement.Ddl _, Statement.LockTables _ -> commit(false, found);
            case Statement.Rollback end -> {
                found.addAll(parts);
                end(end.chain());
            }
            case Statement.Savepoint(String name) when begun || !autocommit || sent.inTransaction() -> mark(name);
            case Statement.RollbackTo(String name) -> unwind(name).ifPresent(_ -> mark(name));
            case Statement.Release(String name) ->
                unwind(name).filter(span -> span.statements() > 1).ifPresent(this::keepPart);
            case Statement.SetVariables set -> set.settings().forEach(setting -> follow(setting, found));
            default -> {}
        }
        if (!writes.isEmpty()) {
            open.add(kind, sent.line(), writes).forEach(issue -> found.add(new Found(kind, sent.line(), issue)));
            if (autocommit && !begun && !sent.inTransaction()) {
                commit(false, found);
            } else {
                TransactionTrace alone = new TransactionTrace();
                alone.add(kind, sent.line(), writes);
                keepPart(alone);
                savepoints.values().forEach(span -> span.add(kind, sent.line(), writes));
            }
        }
        return found;
    }

    private void follow(Statement.Setting setting, List<Found> found) {
        if (setting instanceof Statement.Setting.Variable(var variable, Expression value)
                && variable.name().equals("autocommit")) {
            boolean on = !(value instanceof Expression.Literal literal
                    && Set.of("0", "off", "false").contains(literal.value().toLowerCase(Locale.ROOT)));
            if (on && !autocommit) {
                commit(false, found);
            }
            autocommit = on;
        }
    }

    private void mark(String name) {
        savepoints.putLast(name.toLowerCase(Locale.ROOT), new TransactionTrace());
        if (savepoints.size() > MAX_SAVEPOINTS) {
            savepoints.pollFirstEntry();
        }
    }

    /** Forgets the savepoint and all later ones, and returns what was written since. */
    private Optional<TransactionTrace> unwind(String name) {
        String key = name.toLowerCase(Locale.ROOT);
        Optional<TransactionTrace> span = Optional.ofNullable(savepoints.get(key));
        while (savepoints.containsKey(key)) {
            savepoints.pollLastEntry();
        }
        return span;
    }

    private void keepPart(TransactionTrace part) {
        part.onCommit().filter(_ -> parts.size() < MAX_PARTS).ifPresent(parts::add);
    }

    private void commit(boolean beginsAnother, List<Found> found) {
        open.onCommit().ifPresent(found::add);
        end(beginsAnother);
    }

    private void end(boolean beginsAnother) {
        open = new TransactionTrace();
        savepoints.clear();
        parts.clear();
        begun = beginsAnother;
    }
}
