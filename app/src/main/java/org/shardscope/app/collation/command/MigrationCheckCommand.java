package org.shardscope.app.collation.command;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.shardscope.app.collation.migration.MigrationCheck;
import org.shardscope.app.collation.migration.MigrationCheck.Progress;
import org.shardscope.app.collation.migration.MigrationCheck.Request;
import org.shardscope.app.collation.migration.MigrationFindings;
import org.shardscope.app.collation.migration.MigrationReport;
import org.shardscope.app.collation.migration.ScanLimits;
import org.shardscope.app.collation.text.Escapes;
import org.shardscope.app.terminal.ConnectionArguments.Opened;
import org.shardscope.app.terminal.ProgressLines;
import org.shardscope.app.terminal.ServerArguments;
import org.shardscope.client.ClusterException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "migration",
        description =
                "Finds what would fail, be lost or answer differently if tables were converted to another collation, and writes the ALTERs. It only reads.")
final class MigrationCheckCommand extends Subcommand {
    private static final int MOST_LISTED = 1_000_000;

    private enum Shown {
        FINDINGS,
        COLUMNS,
        SQL
    }

    @Option(
            names = {"--database", "--keyspace"},
            paramLabel = "NAME",
            required = true,
            description = "The database or keyspace.")
    private String database = "";

    @Option(names = "--table", paramLabel = "T", description = "May be repeated. The default is every table.")
    private List<String> tables = new ArrayList<>();

    @Option(
            names = {"--to", "--collation"},
            paramLabel = "C",
            required = true,
            description = "The target collation.")
    private String target = "";

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "How many collisions to list; all are counted. The default is ${DEFAULT-VALUE}.")
    private int limit = ScanLimits.DEFAULT.collisions();

    @Option(
            names = "--show",
            paramLabel = "WHAT",
            description = "findings, which is the default; columns, with their collations; or sql, the ALTERs.")
    private Shown shown = Shown.FINDINGS;

    @Mixin
    private ServerArguments server = new ServerArguments();

    @Override
    int run() throws ClusterException, IOException {
        if (limit < 0 || limit > MOST_LISTED) {
            throw new IllegalArgumentException("--limit must be from 0 to " + MOST_LISTED + ".");
        }
        Request request =
                new Request(database, tables, target, new ScanLimits(limit, ScanLimits.DEFAULT.memoryBytes()));
        MigrationFindings findings;
        try (Opened opened = server.open();
                ProgressLines progress = progress("Reading the schema")) {
            findings = new MigrationCheck(
                            opened.client()::openSession, request, step -> progress.accept(describe(step)))
                    .run();
        }
        print(
                switch (shown) {
                    case FINDINGS -> MigrationReport.of(findings);
                    case COLUMNS -> MigrationReport.columns(findings);
                    case SQL -> findings.alters();
                });
        return findings.hasProblems() ? FOUND : findings.unchecked().isEmpty() ? OK : INCOMPLETE;
    }

    private static String describe(Progress step) {
        return Escapes.escapeInvisible(step + ", about " + Math.round(100 * step.fraction()) + "% done");
    }
}
