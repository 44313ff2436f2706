package org.shardscope.app.collation.migration;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.collation.audit.Audit;
import org.shardscope.app.collation.audit.AuditFinding;
import org.shardscope.app.collation.server.ServerAnswer;
import org.shardscope.app.collation.server.SessionSource;
import org.shardscope.app.collation.server.TextSchema;
import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.app.collation.text.Escapes;
import org.shardscope.app.ui.Words;
import org.shardscope.client.schema.SchemaInspector;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.collations.Collation;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.value.SqlError;

/** Finds what {@code ALTER TABLE ... CONVERT TO CHARACTER SET} would do to tables and their rows. It runs once. */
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
        List<TableConversion> conversions = readDefinitions(session, schema, findings);
        shardingKeys(session, schema, conversions, findings);
        List<TableScan> scans = conversions.stream()
                .map(TableScan::new)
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
            read(session, schema, scan, findings);
            if (scan.ofRelabelledKeys().orElse(null) instanceof TableScan again) {
                read(session, schema, again, findings);
            }
        }
        for (TableConversion conversion : conversions) {
            mendedVindexColumns(session, conversion);
            for (PartedChildren children : PartedChildren.of(conversion)) {
                for (int shard = 0;
                        shard < Math.max(1, schema.shards().size())
                                && conversion.blockers().isEmpty();
                        shard++) {
                    report(
                            "Matching " + conversion.table().name() + " with its parents" + use(session, schema, shard),
                            findings);
                    children.report(session);
                }
            }
        }
        findings.setAlters(new AlterScript(schema, conversions, findings.target())
                .write(request.tables().isEmpty(), findings.unchecked()));
        conversions.forEach(findings::listColumns);
        return findings;
    }

    private void read(SqlSession session, TextSchema schema, TableScan scan, MigrationFindings findings)
            throws SqlFailure {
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
            scan.reportValues();
            String activity = "Matching the keys of " + scan.table().name();
            keys.finish(group -> {
                scan.report(group);
                step(activity, findings);
            });
        }
    }

    /** A vindex has placed each row by its garbled value. */
    private static void mendedVindexColumns(SqlSession session, TableConversion table) throws SqlFailure {
        if (table.schema().shards().isEmpty() || table.utf8Holders().isEmpty()) {
            return;
        }
        session.execute("USE " + SqlSession.quoteName(table.schema().name()), 0);
        for (List<String> vindex : Audit.vindexes(session, table.table().name())) {
            for (String name : Splitter.on(',').trimResults().split(vindex.getFirst())) {
                table.table()
                        .column(name)
                        .filter(table.utf8Holders()::containsKey)
                        .ifPresent(column -> table.block("A vindex would no longer find the rows whose "
                                + table.name(column) + " is mended. Insert them anew."));
            }
        }
    }

    /** Adds to the findings what the definitions alone show. */
    private List<TableConversion> readDefinitions(SqlSession session, TextSchema schema, MigrationFindings findings)
            throws SqlFailure {
        Widths.InnoDb innoDb = Widths.InnoDb.of(session);
        Dialect dialect = schema.server().kind() == ServerKind.MARIADB ? Dialect.MARIADB : Dialect.MYSQL;
        List<TableConversion> conversions = new ArrayList<>();
        for (TableStructure table : tables(schema)) {
            stopIfCancelled();
            findings.countTable();
            Optional<CreateTable> definition;
            try {
                definition = CreateTable.shown(new SchemaInspector(session).definition(table.name()), dialect);
            } catch (SqlError | SqlFailure e) {
                if (e instanceof SqlFailure failure && failure.connectionLost()) {
                    throw failure;
                }
                findings.addUnchecked(
                        "The definition of %s could not be read. %s".formatted(table.name(), Words.reason(e)));
                continue;
            }
            TableConversion conversion = new TableConversion(schema, table, definition.orElseThrow(), findings);
            new Widths(conversion, innoDb).report();
            new Obstacles(conversion).report();
            conversions.add(conversion);
        }
        return conversions;
    }

    /** Audits the sharding keys as they would be. */
    private static void shardingKeys(
            SqlSession session, TextSchema schema, List<TableConversion> conversions, MigrationFindings findings)
            throws SqlFailure {
        if (schema.shards().isEmpty()) {
            return;
        }
        List<TableStructure> converted = conversions.stream()
                .filter(conversion -> !conversion.changed().isEmpty())
                .map(TableConversion::converted)
                .toList();
        Map<String, AuditFinding> defeated = Maps.uniqueIndex(
                Audit.shardingKeys(
                        session,
                        new TextSchema(schema.name(), schema.server(), schema.shards(), converted, List.of()),
                        _ -> true),
                AuditFinding::subject);
        for (TableConversion conversion : conversions) {
            for (Column column : conversion.changed()) {
                AuditFinding finding = defeated.get(conversion.name(column));
                if (finding != null && finding.kind() == AuditFinding.Kind.UNCHECKED) {
                    findings.addUnchecked(finding.subject() + " is a sharding key. " + finding.problem());
                } else if (finding != null) {
                    findings.addChange("%s is a sharding key. %s %s"
                            .formatted(
                                    finding.subject(),
                                    finding.problem(),
                                    finding.example().orElse("")));
                    conversion.shardingKeys().add(column);
                }
            }
        }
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
