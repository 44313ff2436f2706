package org.shardscope.engine.gateway.shard;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerConnection;

/** The notes, warnings and error of one statement, from all of its shards. */
public final class Diagnostics {
    /** As many as MariaDB keeps; the count goes on. */
    private static final int MAX_KEPT = 64;

    public record Condition(String level, int code, String message) {}

    private final List<Condition> conditions = new ArrayList<>();
    private int count;

    public List<Condition> conditions() {
        return conditions;
    }

    public int count() {
        return count;
    }

    public void warn(ErrorCode code, String message) {
        add(new Condition("Warning", code.number(), message));
    }

    public List<Condition> errors() {
        return conditions.stream()
                .filter(condition -> condition.level().equals("Error"))
                .toList();
    }

    /** Forgets whatever is raised while {@code work} runs. */
    <T> T ignoring(Supplier<T> work) {
        Runnable forget = forgetting();
        try {
            return work.get();
        } finally {
            forget.run();
        }
    }

    /** Gives an action that forgets whatever is raised from now on. */
    Runnable forgetting() {
        int kept = conditions.size();
        int counted = count;
        return () -> {
            conditions.subList(kept, conditions.size()).clear();
            count = counted;
        };
    }

    /** Keeps one of each condition, for a statement that every shard ran alike. */
    public void dropRepeats() {
        List<Condition> distinct = conditions.stream().distinct().toList();
        count -= conditions.size() - distinct.size();
        conditions.clear();
        conditions.addAll(distinct);
    }

    public void note(SqlError passedOver) {
        add(new Condition("Note", passedOver.code(), passedOver.getMessage()));
    }

    public void fail(SqlError error) {
        add(new Condition("Error", error.code(), error.getMessage()));
    }

    /** Fetches the warnings of the server's last reply, which are gone once the connection has another use. */
    public void collect(ServerConnection server) {
        int reported = server.warnings();
        if (reported == 0) {
            return;
        }
        int expected = count + reported;
        if (conditions.size() < MAX_KEPT) {
            for (Row row : server.query("SHOW WARNINGS")) {
                add(new Condition(text(row, 0), Integer.parseInt(text(row, 1)), text(row, 2)));
            }
        }
        count = expected;
    }

    private void add(Condition condition) {
        count++;
        if (conditions.size() < MAX_KEPT) {
            conditions.add(condition);
        }
    }

    private static String text(Row row, int column) {
        return Objects.requireNonNull(row.text(column));
    }
}
