package org.shardscope.app.workbench.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.rows.RowStore;
import org.shardscope.app.workbench.session.GuardedSession;
import org.shardscope.app.workbench.text.SqlStatement;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.client.sql.ResultSink;

/** Takes one statement's results to disk as fast as they come, since a server drops a reader that stalls. */
final class ResultCollector implements ResultSink {
    private final SqlStatement statement;
    private final ScriptRun.Setting setting;
    private final GuardedSession session;
    private final long start = System.nanoTime();
    private final List<FetchedResult> results = new ArrayList<>();
    private @Nullable RowStore current;
    private Optional<String> overflow = Optional.empty();
    private long affected;
    private int warnings;

    ResultCollector(SqlStatement statement, ScriptRun.Setting setting, GuardedSession session) {
        this.session = session;
        this.statement = statement;
        this.setting = setting;
    }

    @Override
    public void columns(List<ResultColumn> columns) {
        end(Optional.empty());
        current = new RowStore(
                columns.subList(
                        0,
                        columns.size()
                                - setting.paging().map(Paging::hiddenColumns).orElse(0)),
                setting.spool());
        results.add(new FetchedResult(statement, current, session.target(), session.dialect()));
        setting.listener().began(results.getLast());
    }

    @Override
    public void row(byte[] @Nullable [] values) {
        RowStore rows = requireNonNull(current);
        if (overflow.isPresent()) {
            return;
        }
        int shown = rows.columns().size();
        if (setting.paging().isPresent()) {
            results.getLast().hidden().add(Arrays.copyOfRange(values, shown, values.length));
            if (rows.size() == setting.paging().get().rows()) {
                return;
            }
        }
        if (rows.size() >= setting.limits().rows()
                || setting.spool().size() >= setting.limits().bytes()) {
            overflow(setting.limits().describe() + " For more, use “Run to file”.");
            return;
        }
        try {
            rows.add(values.length == shown ? values : Arrays.copyOf(values, shown));
        } catch (IOException e) {
            overflow("They could not be written to disk: " + Words.reason(e));
        }
    }

    private void overflow(String reason) {
        overflow = Optional.of(reason);
        setting.listener().overflowed(statement);
    }

    @Override
    public void affected(long count) {
        affected = count;
    }

    @Override
    public void warnings(int count) {
        warnings = count;
    }

    /** Ends the result under way, if there is one. */
    void end(Optional<String> cut) {
        if (current != null) {
            try {
                current.flush();
            } catch (IOException _) {
                // The last page stays in memory, where it can still be read.
            }
            setting.listener().ended(results.getLast(), new FetchedResult.Ending(time(), overflow.or(() -> cut)));
            current = null;
        }
    }

    Optional<String> overflow() {
        return overflow;
    }

    Duration time() {
        return Duration.ofNanos(System.nanoTime() - start);
    }

    List<FetchedResult> results() {
        return results;
    }

    String summary() {
        String counted = results.isEmpty()
                ? Words.count(affected, "row") + " affected"
                : results.stream()
                        .map(result -> Words.count(result.rows().size(), "row"))
                        .collect(joining(", "));
        return counted
                + (overflow.isPresent() ? " kept" : "")
                + (warnings == 0 ? "" : ", " + Words.count(warnings, "warning"));
    }

    boolean warned() {
        return warnings > 0;
    }
}
