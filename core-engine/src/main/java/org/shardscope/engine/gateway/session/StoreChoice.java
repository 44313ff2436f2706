package org.shardscope.engine.gateway.session;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.columnar.ColumnStore;
import org.shardscope.engine.plan.context.ColumnCatalog;
import org.shardscope.engine.plan.context.Store;
import org.shardscope.engine.sql.Directives;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Reply;

/** Decides which stores a statement may read, and runs it again on another when the column store gives up. */
record StoreChoice(SessionState session) {
    private static final Duration COPY_WAIT = Duration.ofSeconds(60);

    /** Modes that change what a value or an operator means. */
    private static final List<String> UNUSUAL_MODES =
            List.of("PAD_CHAR", "EMPTY_STRING", "NO_BACKSLASH", "ORACLE", "TIME_ROUND");

    Reply run(Statement statement, BiFunction<Store, ColumnCatalog, Reply> attempt) {
        Store store = choose(statement instanceof Statement.Vexplain vexplain ? vexplain.statement() : statement);
        if (store == Store.ROW) {
            return attempt.apply(Store.ROW, ColumnCatalog.EMPTY);
        }
        ColumnStore columns = session.services.coordinator.columns();
        Deadline deadline = Deadline.after(COPY_WAIT);
        try {
            return runOn(store, columns.catalog(), attempt);
        } catch (SqlError e) {
            if (store == Store.AUTO && e.is(ErrorCode.COLUMN_STORE_INEXACT, ErrorCode.COLUMN_STORE_UNAVAILABLE)) {
                return attempt.apply(Store.ROW, ColumnCatalog.EMPTY);
            }
            Duration left = deadline.left();
            if (!e.is(ErrorCode.COLUMN_STORE_UNAVAILABLE) || !left.isPositive()) {
                throw e;
            }
            // The learners may have yet to see a change of schema, or to finish a copy.
            var patience = new ColumnStore.Patience(left, session.link::checkInterrupt);
            return runOn(store, columns.settledCatalog(keyspaces(), patience), attempt);
        }
    }

    private static Reply runOn(Store store, ColumnCatalog held, BiFunction<Store, ColumnCatalog, Reply> attempt) {
        try {
            return attempt.apply(store, held);
        } catch (SqlError e) {
            if (store == Store.COLUMN && e.is(ErrorCode.COLUMN_STORE_INEXACT)) {
                return attempt.apply(Store.COLUMN_SCANS, held);
            }
            throw e;
        }
    }

    private Store choose(Statement statement) {
        if (!(statement instanceof Query)) {
            return Store.ROW;
        }
        Store wanted = Directives.of(statement).get("STORE").map(Store::parse).orElse(session.store);
        if (wanted == Store.COLUMN) {
            return session.link.hasWritten() ? Store.ROW : hasUsualSettings() ? Store.COLUMN : Store.COLUMN_SCANS;
        }
        // A transaction's reads share one snapshot, which only the row store can keep.
        boolean free = wanted == Store.AUTO
                && !session.services.coordinator.columns().catalog().isEmpty()
                && session.autocommit
                && session.link.openTransaction() == null
                && session.target.tabletType() == TabletType.PRIMARY
                && hasUsualSettings();
        return free ? Store.AUTO : Store.ROW;
    }

    private boolean hasUsualSettings() {
        Map<String, String> variables = session.link.settings().variables();
        return UNUSUAL_MODES.stream().noneMatch(variables.getOrDefault("sql_mode", "")::contains)
                && variables.getOrDefault("collation_connection", "utf8mb4").contains("utf8mb4")
                && !variables.containsKey("max_sort_length");
    }

    private Set<String> keyspaces() {
        return session.catalog().keyspaces().stream().map(Keyspace::name).collect(Collectors.toSet());
    }
}
