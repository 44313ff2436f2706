package org.shardscope.engine.exec.write;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;

/**
 * Writes rows as one batch, where one server would go row by row. A batch that fails is undone and written in halves,
 * which finds the first bad row in the statement's order, or shows that the rows only had to take turns.
 */
final class BatchSplitter<T> {
    /** SQLSTATE classes of errors that a row's values cause: warning, data and constraint. */
    private static final List<String> BAD_ROW = List.of("01", "22", "23");

    private final WriteScope scope;
    private final BiFunction<List<T>, WriteScope, List<Ok>> writer;
    private final Consumer<Ok> replies;
    private final @Nullable Supplier<Ok> skipped;

    /**
     * @param writer leaves nothing behind if it fails
     * @param skipped the reply for a row that breaks a foreign key, if the statement has IGNORE
     */
    BatchSplitter(
            WriteScope scope,
            BiFunction<List<T>, WriteScope, List<Ok>> writer,
            Consumer<Ok> replies,
            @Nullable Supplier<Ok> skipped) {
        this.scope = scope;
        this.writer = writer;
        this.replies = replies;
        this.skipped = skipped;
    }

    static boolean isBadRow(SqlError error) {
        return BAD_ROW.stream().anyMatch(error.sqlState()::startsWith)
                || error.is(ErrorCode.NO_DEFAULT_VALUE, ErrorCode.WRONG_VALUE_FOR_COLUMN, ErrorCode.CHECK_VIOLATED);
    }

    static boolean breaksForeignKey(SqlError error) {
        return error.is(ErrorCode.NO_REFERENCED_ROW, ErrorCode.ROW_IS_REFERENCED);
    }

    /** {@code splits} is false if the writer's own error is sure to be the first row's. */
    void write(List<T> rows, boolean splits) {
        scope.session().checkCancelled();
        boolean splittable = splits && rows.size() > 1;
        try {
            attempt(rows, splittable).forEach(replies);
        } catch (SqlError e) {
            if (splittable && (isBadRow(e) || e.is(ErrorCode.CASCADE_TOO_DEEP, ErrorCode.STORAGE_ENGINE_FAILED))) {
                inHalves(rows, e);
            } else if (skipped != null && breaksForeignKey(e)) {
                if (skipped.get().warnings() > 0) {
                    scope.session().warn(e);
                }
                replies.accept(skipped.get());
            } else {
                throw e;
            }
        }
    }

    /** Two sessions that each wrote a row, and then waited for the other's, would deadlock. One server has them queue. */
    private List<Ok> attempt(List<T> rows, boolean splittable) {
        try {
            return writer.apply(rows, scope.forBatch(splittable, true));
        } catch (KeySearch.Contended contended) {
            return scope.session().atomically(() -> {
                contended.await();
                return writer.apply(rows, scope.forBatch(splittable, false));
            });
        }
    }

    private void inHalves(List<T> rows, SqlError ofWhole) {
        try {
            scope.session().atomically(() -> {
                write(rows.subList(0, rows.size() / 2), true);
                write(rows.subList(rows.size() / 2, rows.size()), true);
                return rows;
            });
        } catch (SqlError e) {
            // A bad value's message has the row's number, which a half counts from its own start.
            throw e.code() == ofWhole.code() && !e.sqlState().startsWith("23") ? ofWhole : e;
        }
    }
}
