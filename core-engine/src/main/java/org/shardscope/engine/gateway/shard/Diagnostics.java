package org.shardscope.engine.gateway.shard;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerConnection;

/** The notes, warnings and error of one statement, from all of its shards. */
public final class Diagnostics {
    /** As many as MariaDB keeps; the count goes on. */
    private static final int MAX_KEPT = 64;

    /** The warnings of expressions that strict mode turns into errors, each with its SQLSTATE. */
    private static final Map<Integer, String> FATAL_IF_STRICT = Map.of(
            1260, "HY000", 1264, "22003", 1292, "22007", 1301, "HY000", 1365, "22012", 1366, "HY000", 1411, "HY000",
            1441, "22008", 3020, "2201E", 3156, "22018");

    /** Warnings of deprecated syntax, which every server that reads the statement gives again. */
    private static final Set<Integer> OF_SYNTAX = Set.of(1287, 1681);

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

    void raiseAsStrictMode() {
        Condition fatal = conditions.stream()
                .filter(condition ->
                        condition.level().equals("Warning") && FATAL_IF_STRICT.containsKey(condition.code()))
                .findFirst()
                .orElse(null);
        if (fatal != null) {
            conditions.clear();
            count = 0;
            throw new SqlError(
                    fatal.code(), Objects.requireNonNull(FATAL_IF_STRICT.get(fatal.code())), fatal.message());
        }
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
            List<Condition> earlier = new ArrayList<>(conditions);
            for (Row row : server.query("SHOW WARNINGS")) {
                Condition condition = new Condition(text(row, 0), Integer.parseInt(text(row, 1)), text(row, 2));
                if (OF_SYNTAX.contains(condition.code()) && earlier.remove(condition)) {
                    expected--;
                } else {
                    add(condition);
                }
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
