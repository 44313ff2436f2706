package org.shardscope.engine.control.workflow.copy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.ServerConnection;

/**
 * Gathers rows into large INSERT statements, and sets aside those that a unique key keeps out. The server works on one
 * statement while the next is gathered.
 */
public final class Inserts {
    private static final int STATEMENT_CHARACTERS = 1 << 18;

    private record Entry(Key key, String row) {}

    private final ServerConnection server;
    private final String head;
    private final Map<Key, String> misfits;
    private List<Entry> gathered = new ArrayList<>();
    private List<Entry> sent = List.of();
    private long characters;
    private long written;

    /** @param head the statement up to its first row */
    Inserts(ServerConnection server, String head, Map<Key, String> misfits) {
        this.server = server;
        this.head = head;
        this.misfits = misfits;
    }

    void add(Key key, String row) {
        if (characters + row.length() > STATEMENT_CHARACTERS) {
            send();
        }
        gathered.add(new Entry(key, row));
        characters += row.length();
    }

    /** Sends what is gathered, once the statement before has ended. */
    void send() {
        awaitSent();
        if (!gathered.isEmpty()) {
            sent = gathered;
            gathered = new ArrayList<>();
            characters = 0;
            server.send(statement(sent));
            server.flush();
        }
    }

    /** Returns how many rows went in. */
    long finish() {
        send();
        awaitSent();
        return written;
    }

    private void awaitSent() {
        List<Entry> rows = sent;
        sent = List.of();
        if (!rows.isEmpty()) {
            written += insert(
                    rows.size(),
                    (from, to) -> to - from == rows.size()
                            ? server.receiveOk()
                            : server.update(statement(rows.subList(from, to))),
                    (i, why) -> misfits.put(rows.get(i).key(), why));
        }
    }

    private String statement(List<Entry> rows) {
        return rows.stream().map(Entry::row).collect(Collectors.joining(",", head, ""));
    }

    /**
     * Inserts numbered rows, halving any range in which one is a duplicate, and returns how many went in.
     *
     * @param statement runs the INSERT for the rows from one number up to another
     */
    public static long insert(
            int count, BiFunction<Integer, Integer, Ok> statement, BiConsumer<Integer, String> onMisfit) {
        try {
            return statement.apply(0, count).affectedRows();
        } catch (SqlError e) {
            if (!e.is(ErrorCode.DUPLICATE_KEY)) {
                throw e;
            }
            if (count == 1) {
                onMisfit.accept(0, e.getMessage());
                return 0;
            }
        }
        int half = count / 2;
        return insert(half, statement, onMisfit)
                + insert(
                        count - half,
                        (from, to) -> statement.apply(half + from, half + to),
                        (i, why) -> onMisfit.accept(half + i, why));
    }
}
