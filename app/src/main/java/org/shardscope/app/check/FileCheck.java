package org.shardscope.app.check;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.shardscope.app.advise.Sources;
import org.shardscope.app.advise.workload.WorkloadEntry;
import org.shardscope.app.advise.workload.WorkloadFormat;
import org.shardscope.app.sqltext.Placeholders;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.plan.check.CheckReport;
import org.shardscope.engine.plan.check.WorkloadCheck;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.vitess.VitessVersion;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Fingerprint;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.SqlError;

/** Judges a log or a script, with no server. */
final class FileCheck {
    private final Catalog catalog;
    private final String home;
    private final WorkloadCheck check;
    private final Map<String, PlanContext> contexts = new HashMap<>();
    /** What a script has chosen with USE. A log tells it for each entry. */
    private String chosen = "";

    private FileCheck(Catalog catalog, String home, VitessVersion version) {
        this.catalog = catalog;
        this.home = home;
        check = new WorkloadCheck(version, catalog);
    }

    static CheckReport of(
            Path workload, Optional<WorkloadFormat> format, Catalog catalog, String home, VitessVersion version)
            throws IOException {
        FileCheck file = new FileCheck(catalog, home, version);
        var _ = Sources.read(workload, format, Dialect.of(catalog.server()), file::judge);
        return file.check.report(file.catalog, true);
    }

    private void judge(WorkloadEntry entry) {
        String database = entry.database().isEmpty() ? chosen : entry.database();
        // The log's database usually has another name than the keyspace will.
        PlanContext context = contexts.computeIfAbsent(
                catalog.findKeyspace(database) == null ? home : database,
                keyspace -> PlanContext.offline(catalog, keyspace));
        String sql = Placeholders.unnamed(entry.filled().get());
        Statement statement;
        Statement filled;
        try {
            statement = Parser.parse(sql, context.dialect());
            String withValues = Placeholders.fill(sql, Map.of());
            filled = withValues.equals(sql) ? statement : Parser.parse(withValues, context.dialect());
        } catch (SqlError | StackOverflowError unreadable) {
            if (!List.of("", ";").contains(Fingerprint.of(sql, context.dialect()))) {
                check.unreadable(sql, entry.line(), context.dialect());
            }
            return;
        }
        var sent = new WorkloadCheck.Sent(entry.connection(), sql, statement, filled, entry.line(), false);
        if (statement instanceof Statement.Use use) {
            chosen = entry.connection().isEmpty() ? use.target() : chosen;
            check.pass(sent, context);
        } else {
            check.judge(sent, context);
        }
    }
}
