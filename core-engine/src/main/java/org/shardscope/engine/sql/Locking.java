package org.shardscope.engine.sql;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import org.shardscope.engine.sql.Query.Select;

/** Which of a statement's SELECTs lock their rows. The others read a snapshot. */
public enum Locking {
    NONE,
    SOME,
    ALL;

    /** A clause as {@link Select#lock()} has it, without its OF. */
    public static String ofAllTables(String clause) {
        int of = clause.indexOf(" of ");
        return of < 0
                ? clause
                : clause.substring(0, of)
                        + Stream.of(" nowait", " skip locked")
                                .filter(clause::endsWith)
                                .collect(joining());
    }

    public static Locking of(Statement statement) {
        List<Select> selects = Rewriter.find(statement, Select.class);
        if (selects.stream().allMatch(select -> select.lock() == null)) {
            return NONE;
        }
        return selects.stream()
                        .allMatch(
                                select -> select.lock() != null || select.from().isEmpty())
                ? ALL
                : SOME;
    }
}
