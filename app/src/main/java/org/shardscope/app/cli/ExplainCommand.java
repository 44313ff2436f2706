package org.shardscope.app.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.advise.Sources;
import org.shardscope.app.advise.workload.WorkloadFormat;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.VSchemaCheck;
import org.shardscope.engine.catalog.VSchemaDocument;
import org.shardscope.engine.catalog.VSchemaException;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.control.dump.Dump;
import org.shardscope.engine.control.dump.UserFile;
import org.shardscope.engine.plan.Planner;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.context.PlanDescription;
import org.shardscope.engine.plan.context.PlannerKind;
import org.shardscope.engine.plan.vitess.VitessAnalysis;
import org.shardscope.engine.plan.vitess.VitessVersion;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.SqlError;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code shardscope explain}. */
@Command(
        name = "explain",
        description = "Plans each statement of FILE with no server.",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {"0:Each statement has its plan or its error", "1:A file cannot be used", "2:Wrong arguments"},
        sortOptions = false,
        sortSynopsis = false)
final class ExplainCommand implements Callable<Integer> {
    private static final int MAX_SHARDS = 256;

    enum Format {
        TEXT,
        JSON
    }

    @Option(
            names = "--vschema",
            paramLabel = "F",
            required = true,
            description = "One keyspace's VSchema, or several as {\"keyspaces\": {...}}.")
    private Path vschema = Path.of("");

    @Option(
            names = "--schema",
            paramLabel = "F",
            description = "The keyspace's CREATE TABLE and CREATE VIEW statements, or a dump.")
    private @Nullable Path schema;

    @Option(
            names = "--keyspace",
            paramLabel = "K",
            description = "The keyspace to select, and the name of a lone VSchema (default: main).")
    private @Nullable String keyspace;

    @Option(names = "--planner", paramLabel = "P", description = "The planner (default: gen4).")
    private PlannerKind planner = PlannerKind.GEN4;

    @Option(names = "--shards", paramLabel = "N", description = "Shards in each sharded keyspace (default: 2).")
    private int shards = 2;

    @Option(
            names = "--server",
            paramLabel = "S",
            description = "Whose SQL it is: mysql or mariadb (default: as the schema shows, or mysql).")
    private @Nullable ServerKind server;

    @Option(names = "--vitess", paramLabel = "N", description = "The Vitess to warn of: 22, 23 or 24 (default: 24).")
    private VitessVersion vitess = VitessVersion.LATEST;

    @Option(names = "--format", paramLabel = "text|json", description = "JSON is one line a statement (default: text).")
    private Format format = Format.TEXT;

    @Parameters(
            paramLabel = "FILE",
            description = "Statements, each ended by a semicolon, or a log of them; - is standard input.")
    private Path file = Path.of("-");

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public Integer call() {
        var commandLine = Objects.requireNonNull(spec).commandLine();
        if (shards < 1 || shards > MAX_SHARDS) {
            throw new ParameterException(commandLine, "--shards must be from 1 to " + MAX_SHARDS + ".");
        }
        try {
            PlanContext context = context(commandLine.getErr());
            if (schema != null && context.keyspace() != null) {
                VSchemaCheck.findings(context.catalog(), context.catalog().keyspace(context.keyspace()))
                        .forEach(finding -> commandLine.getErr().println("Note: " + finding));
            }
            String source = Sources.read(
                    file,
                    Optional.empty(),
                    context.dialect(),
                    statement -> explain(statement.filled().get(), context, commandLine.getOut()));
            if (!source.equals(WorkloadFormat.SQL.title())) {
                commandLine.getErr().println("Note: These are the statements of the " + source + ".");
            }
            return ExitCode.OK;
        } catch (VSchemaException mistake) {
            commandLine.getErr().println("shardscope: " + vschema + ": " + mistake.getMessage());
        } catch (IOException | EngineException | SqlError failure) {
            commandLine.getErr().println("shardscope: " + failure.getMessage());
        }
        return ExitCode.SOFTWARE;
    }

    private PlanContext context(PrintWriter err) {
        VSchemaDocument document =
                VSchemaDocument.parse(UserFile.read(vschema), Objects.requireNonNullElse(keyspace, "main"));
        var names = document.keyspaces().keySet();
        String selected =
                keyspace == null && names.size() == 1 ? names.iterator().next() : keyspace;
        if (selected == null ? schema != null || names.isEmpty() : !names.contains(selected)) {
            throw new EngineException("Choose one of the keyspaces in %s with --keyspace: %s."
                    .formatted(vschema, String.join(", ", names)));
        }
        Dump dump = schema == null ? null : Dump.read(schema, selected, server, _ -> {});
        Map<String, Schema> schemas = dump == null ? Map.of() : dump.schemas(document);
        Stream.ofNullable(dump).flatMap(read -> read.notes().stream()).forEach(note -> err.println("Note: " + note));
        ServerKind kind = dump != null ? dump.server() : Objects.requireNonNullElse(server, ServerKind.MYSQL);
        return PlanContext.offline(document.toCatalog(kind, shards, schemas), selected)
                .withPlanner(planner);
    }

    private void explain(String sql, PlanContext context, PrintWriter out) {
        Map<String, Object> line = new LinkedHashMap<>(Map.of("query", sql));
        String text;
        try {
            Statement statement = Parser.parse(sql, context.dialect());
            PlanDescription plan = VitessAnalysis.mark(
                    Planner.plan(statement, sql, context).describe(),
                    VitessAnalysis.of(statement, sql, context, vitess));
            line.put("plan", plan.toMap());
            text = PlanText.of(plan);
        } catch (SqlError error) {
            line.put("error", error.getMessage());
            text = "Error %d: %s%n".formatted(error.code(), error.getMessage());
        }
        out.println(
                format == Format.JSON ? Lines.JSON.valueToTree(line).toString() : sql + System.lineSeparator() + text);
    }

    private static final class Lines {
        static final ObjectMapper JSON = new ObjectMapper();
    }
}
