package org.shardscope.app.collation.migration;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.collation.server.ServerAnswer;
import org.shardscope.app.collation.server.SessionSource;
import org.shardscope.app.collation.server.TextSchema;
import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.app.collation.text.Escapes;
import org.shardscope.app.ui.Words;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.collations.Collation;

/** Finds what {@code ALTER TABLE ... CONVERT TO CHARACTER SET} would do to rows, by reading them. It runs once. */
public final class MigrationCheck {
    private static final int STEPS_BETWEEN_REPORTS = 20_000;

    private final SessionSource sessions;
    private final Request request;
    private final Consumer<Progress> listener;
    private volatile boolean cancelled;
    private volatile @Nullable SqlSession openSession;
    private long rowsExpected;
    private long steps;

    /**
     * What to check.
     *
     * @param tables none for all of the database
     * @param target a collation's name
     */
    public record Request(String database, List<String> tables, String target, ScanLimits limits) {}

    /** The fraction rests on the server's estimate of rows. */
    public record Progress(String activity, long rowsRead, double fraction) {
        @Override
        public String toString() {
            return activity + "; " + Words.count(rowsRead, "row") + " read";
        }
    }

    public MigrationCheck(SessionSource sessions, Request request, Consumer<Progress> listener) {
        this.sessions = sessions;
        this.request = request;
        this.listener = listener;
    }

    /**
     * Blocks until every row is read and matched.
     *
     * @throws IllegalArgumentException if the request names something that the server lacks
     * @throws CancellationException after {@link #cancel}
     */
    public MigrationFindings run() throws SqlFailure {
        try (SqlSession session = sessions.open(request.database())) {
            openSession = session;
            stopIfCancelled();
            return check(session, TextSchema.read(session, request.database()));
        } catch (SqlFailure failure) {
            stopIfCancelled();
            throw failure;
        }
    }

    /** May be called from any thread. */
    public void cancel() {
        cancelled = true;
        SqlSession session = openSession;
        if (session != null) {
            session.close();
        }
    }

    private MigrationFindings check(SqlSession session, TextSchema schema) throws SqlFailure {
        MigrationFindings findings = new MigrationFindings(target(session, schema));
        List<TableScan> scans = tables(schema).stream()
                .map(table -> new TableScan(schema, table, findings))
                .filter(TableScan::needsRows)
                .toList();
        rowsExpected = Math.max(1, schema.shards().size())
                * scans.stream().mapToLong(scan -> scan.table().estimatedRows()).sum();
        // In a zone with summer time, two TIMESTAMPs of a key can print alike.
        session.execute("SET time_zone = '+00:00'", 0);
        if (!schema.shards().isEmpty()) {
            // Vitess otherwise buffers a result, and refuses a large one.
            session.execute("SET workload = 'olap'", 0);
        }
        for (TableScan scan : scans) {
            int listable = request.limits().collisions() - findings.collisions().size();
            try (EqualKeys keys = new EqualKeys(request.limits(), listable)) {
                for (int shard = 0; shard < Math.max(1, schema.shards().size()); shard++) {
                    int index = shard;
                    String activity = "Reading " + scan.table().name() + use(session, schema, shard);
                    report(activity, findings);
                    session.stream(scan.sql(), row -> {
                        scan.read(row, index, keys::add);
                        step(activity, findings);
                    });
                }
                scan.reportLosses();
                String activity = "Matching the keys of " + scan.table().name();
                keys.finish(group -> {
                    scan.report(group);
                    step(activity, findings);
                });
            }
        }
        return findings;
    }

    private Collation target(SqlSession session, TextSchema schema) throws SqlFailure {
        Collation target = CollationNames.require(schema.server().kind(), request.target());
        if (target.characterSet().isBinary()) {
            throw new IllegalArgumentException(
                    "Converting to binary changes the columns' types, which this check does not cover.");
        }
        if (ServerAnswer.asked(session, target, "", "").isEmpty()) {
            throw new IllegalArgumentException(schema.server() + " has no collation " + target + ".");
        }
        return target;
    }

    private List<TableStructure> tables(TextSchema schema) {
        if (schema.tables().isEmpty()) {
            throw new IllegalArgumentException(schema.name() + " has no table that this user can see.");
        }
        if (request.tables().isEmpty()) {
            return schema.tables();
        }
        return request.tables().stream()
                .distinct()
                .map(name -> schema.table(name)
                        .orElseThrow(() -> new IllegalArgumentException(
                                "%s has no table '%s'.".formatted(schema.name(), Escapes.format(name)))))
                .toList();
    }

    /** Directs the session to one shard, and returns words for it. */
    private static String use(SqlSession session, TextSchema schema, int shard) throws SqlFailure {
        if (schema.shards().isEmpty()) {
            return "";
        }
        String name = schema.shards().get(shard);
        session.execute("USE " + SqlSession.quoteName(schema.name() + ":" + name), 0);
        return " on shard " + name;
    }

    private void step(String activity, MigrationFindings findings) {
        stopIfCancelled();
        if (++steps % STEPS_BETWEEN_REPORTS == 0) {
            report(activity, findings);
        }
    }

    /** A row is a step when it is read, and about one more when its keys are matched. */
    private void report(String activity, MigrationFindings findings) {
        double expectedSteps = 2.0 * Math.max(1, Math.max(rowsExpected, findings.rowsRead()));
        listener.accept(new Progress(activity, findings.rowsRead(), Math.min(0.99, steps / expectedSteps)));
    }

    private void stopIfCancelled() {
        if (cancelled) {
            throw new CancellationException("The check was cancelled.");
        }
    }
}
