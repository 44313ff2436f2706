package org.shardscope.app.check;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.shardscope.app.advise.Sources;
import org.shardscope.app.advise.workload.WorkloadEntry;
import org.shardscope.app.advise.workload.WorkloadFormat;
import org.shardscope.app.sqltext.Placeholders;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Target;
import org.shardscope.engine.catalog.VSchemaDocument;
import org.shardscope.engine.catalog.schema.SchemaScript;
import org.shardscope.engine.control.dump.Dump;
import org.shardscope.engine.plan.check.CheckReport;
import org.shardscope.engine.plan.check.WorkloadCheck;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.vitess.VitessVersion;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Fingerprint;
import org.shardscope.engine.sql.ObjectKind;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.SqlError;

/** Judges a log or a script, with no server. */
final class FileCheck {
    /** No verdict depends on their number. */
    private static final int SHARDS = 2;

    private final Catalog catalog;
    /** Follows the file's own changes. A log may be older than the schema, so no statement is judged by it. */
    private final SchemaScript schema;

    private final String home;
    private final WorkloadCheck check;
    private final Map<String, PlanContext> contexts = new HashMap<>();
    /** What a script has chosen with USE. A log tells it for each entry. */
    private String chosen = "";

    private FileCheck(Catalog catalog, SchemaScript schema, String home, VitessVersion version) {
        this.catalog = catalog;
        this.schema = schema;
        this.home = home;
        check = new WorkloadCheck(version, catalog);
    }

    static CheckReport of(
            Path workload, Optional<WorkloadFormat> format, Dump dump, VSchemaDocument vschemas, VitessVersion version)
            throws IOException {
        Supplier<Catalog> catalog = () -> vschemas.toCatalog(dump.server(), SHARDS, dump.schemas(vschemas));
        FileCheck file = new FileCheck(catalog.get(), dump.schema(), dump.keyspace(), version);
        var _ = Sources.read(workload, format, Dialect.of(dump.server()), file::judge);
        file.check.cover(catalog.get());
        return file.check.report(file.catalog, true);
    }

    private static Target targetOf(String database) {
        try {
            return Target.parse(database);
        } catch (SqlError noTarget) {
            return Target.NONE;
        }
    }

    private void follow(Statement.Ddl ddl) {
        try {
            if (ddl.kind() != ObjectKind.DATABASE
                    && !ddl.temporary()
                    && ddl.names().stream().allMatch(name -> name.schema() == null || home.equals(name.schema()))) {
                schema.apply(ddl);
            }
        } catch (SqlError _) {
            // As when the schema has the change already.
        }
    }

    private void judge(WorkloadEntry entry) {
        Target target = targetOf(entry.database().isEmpty() ? chosen : entry.database());
        // The log's database usually has another name than the keyspace will.
        boolean known = target.keyspace() instanceof String name && catalog.findKeyspace(name) != null;
        PlanContext context = contexts.computeIfAbsent(
                known ? requireNonNull(target.keyspace()) : home, keyspace -> PlanContext.offline(catalog, keyspace));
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
        } else if (known && target.destination() != null) {
            check.pass(sent, context);
        } else {
            check.judge(sent, context);
        }
        if (statement instanceof Statement.Ddl ddl && home.equals(context.keyspace())) {
            follow(ddl);
        }
    }
}
