package org.shardscope.app.advise;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.advise.routing.AdvisedSchema;
import org.shardscope.app.advise.workload.LiveWorkload;
import org.shardscope.app.advise.workload.Workload;
import org.shardscope.app.advise.workload.WorkloadFormat;
import org.shardscope.app.terminal.ConnectionArguments.Opened;
import org.shardscope.app.terminal.FailureReport;
import org.shardscope.app.terminal.OutputFiles;
import org.shardscope.app.terminal.ProgressLines;
import org.shardscope.app.terminal.ServerArguments;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.VSchemaDocument;
import org.shardscope.engine.control.dump.Dump;
import org.shardscope.engine.value.SqlText;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code shardscope advise}. */
@Command(
        name = "advise",
        description = {
            "Reports how a workload routes, and proposes sharding keys for it.",
            "With a connection it samples rows for skew, and reads the schema and the workload there unless files are given."
        },
        customSynopsis = "shardscope advise --schema F [--vschema F] [--out F] [OPTIONS] WORKLOAD",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:It has advice",
            "1:An input cannot be used, or no statement fits the schema",
            "2:Wrong arguments"
        },
        sortOptions = false)
public final class AdviseCommand implements Callable<Integer> {
    private static final String UNNAMED = "main";

    enum Format {
        TEXT,
        JSON
    }

    @Parameters(
            arity = "0..1",
            paramLabel = "WORKLOAD",
            description =
                    "A .sql file, a slow or general log, or a vtgate query log, perhaps as .gz; - is standard input.")
    private @Nullable Path workloadFile;

    @Option(names = "--schema", paramLabel = "F", description = "CREATE TABLE statements, or a dump without data.")
    private @Nullable Path schemaFile;

    @Option(names = "--vschema", paramLabel = "F", description = "A VSchema to report on.")
    private @Nullable Path vschemaFile;

    @Option(names = "--out", paramLabel = "F", description = "Write the best VSchema here.")
    private @Nullable Path vschemaOut;

    @Option(
            names = "--out-schema",
            paramLabel = "F",
            description = "Write its tables here: the schema's, and its lookup and sequence tables.")
    private @Nullable Path schemaOut;

    @Option(
            names = "--drop-foreign-keys",
            description = "In those tables, drop the foreign keys that would make valid inserts fail on Vitess.")
    private boolean dropForeignKeys;

    @Option(
            names = "--keyspace",
            paramLabel = "K",
            description = "The connection's keyspace or database, or the one meant among several VSchemas.")
    private @Nullable String keyspace;

    @Option(
            names = "--kind",
            paramLabel = "sql|slow|general|vtgate",
            description = "What WORKLOAD is, if it does not show.")
    private @Nullable WorkloadFormat kind;

    @Option(
            names = "--server",
            paramLabel = "mysql|mariadb",
            description = "Whose SQL it is, if the schema does not show.")
    private @Nullable ServerKind server;

    @Option(names = "--format", paramLabel = "text|json", description = "(default: text)")
    private Format format = Format.TEXT;

    @Option(names = "--top", paramLabel = "N", description = "How many entries each list shows as text (default: 10).")
    private int top = 10;

    @Mixin
    private ServerArguments connection = new ServerArguments();

    @Option(names = "--no-sample", description = "Read no rows from the connection.")
    private boolean noSample;

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public Integer call() throws InterruptedException {
        CommandLine commandLine = Objects.requireNonNull(spec).commandLine();
        return FailureReport.attempt(commandLine, () -> {
            checkArguments();
            ShardingAdvice advice;
            try (Opened opened = connection.isGiven() ? connection.open() : null;
                    ProgressLines progress = new ProgressLines(commandLine.getErr(), "Reading the schema")) {
                advice = advise(Optional.ofNullable(opened).map(Opened::client), progress);
            }
            if (format == Format.JSON) {
                commandLine.getOut().println(AdviceJson.of(advice));
            } else {
                new AdviceText(commandLine.getOut(), top).print(advice);
            }
            if (advice.proposals().isEmpty()) {
                return FailureReport.tell(commandLine, "No statement of the workload uses the schema's tables.");
            }
            save(advice, format == Format.JSON ? commandLine.getErr() : commandLine.getOut());
            return ExitCode.OK;
        });
    }

    private void checkArguments() throws IOException {
        boolean connects = connection.isGiven();
        if (connects ? keyspace == null : schemaFile == null || workloadFile == null) {
            throw new IllegalArgumentException(
                    connects ? "A connection needs --keyspace." : "Give --schema and WORKLOAD, or a connection.");
        }
        if (top < 0) {
            throw new IllegalArgumentException("--top cannot be negative.");
        }
        OutputFiles.require(vschemaOut, schemaFile, vschemaFile, workloadFile, schemaOut);
        OutputFiles.require(schemaOut, schemaFile, vschemaFile, workloadFile);
    }

    private ShardingAdvice advise(Optional<ClusterClient> client, ProgressLines progress)
            throws IOException, ClusterException, InterruptedException {
        Optional<VSchemaDocument> current = vschemaFile == null
                ? Optional.empty()
                : Optional.of(Sources.vschemas(vschemaFile, Objects.requireNonNullElse(keyspace, UNNAMED)));
        String name = current.isPresent()
                ? Sources.keyspaceIn(current.get(), Objects.requireNonNull(vschemaFile), keyspace)
                : Objects.requireNonNullElse(keyspace, UNNAMED);
        if (current.isEmpty() && client.filter(ClusterClient::hasVtctld).isPresent()) {
            current = Sources.vschemas(client.get(), name);
        }
        Dump dump = schemaFile == null
                ? null
                : Sources.dump(schemaFile, current.isEmpty() ? keyspace : name, Optional.ofNullable(server), progress);
        AdvisedSchema database = dump == null ? Sources.schema(client.orElseThrow(), name) : Sources.schema(dump);
        progress.accept("Reading the workload");
        Advisor advisor = new Advisor(database, workload(database, client), progress);
        Optional.ofNullable(dump).ifPresent(advisor::know);
        if (client.isPresent() && !noSample) {
            advisor.sample(client.get());
        }
        return advisor.advise(current);
    }

    private Workload workload(AdvisedSchema database, Optional<ClusterClient> client)
            throws IOException, ClusterException, InterruptedException {
        if (workloadFile == null) {
            return LiveWorkload.read(client.orElseThrow(), database.keyspace());
        }
        return Sources.workload(workloadFile, Optional.ofNullable(kind), database.dialect());
    }

    private void save(ShardingAdvice advice, PrintWriter out) throws IOException {
        ShardingAdvice.Option best = advice.proposals().getFirst();
        if (vschemaOut != null) {
            write(vschemaOut, best.vschemas().toJson().strip() + "\n");
            out.printf("%nWrote the best VSchema to %s.%n", vschemaOut);
        }
        if (schemaOut != null) {
            write(schemaOut, advice.schemaFor(best, dropForeignKeys));
            out.printf("Wrote its tables to %s.%n", schemaOut);
        } else if (vschemaOut != null && !best.addedTables().isEmpty()) {
            out.println("It needs these tables too, which --out-schema would write with the others:");
            best.addedTables()
                    .forEach((name, all) -> all.forEach(sql -> out.println("  /* in " + name + " */ " + sql + ";")));
        }
    }

    private static void write(Path file, String text) throws IOException {
        try {
            Files.write(file, SqlText.encode(text));
        } catch (IOException e) {
            throw new IOException("Cannot write " + file + ". Check its folder and your rights.", e);
        }
    }
}
