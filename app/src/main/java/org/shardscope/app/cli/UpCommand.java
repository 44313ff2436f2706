package org.shardscope.app.cli;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.advise.AdviceText;
import org.shardscope.app.connections.AppData;
import org.shardscope.app.rehearse.DumpSeed;
import org.shardscope.engine.control.ClusterOptions;
import org.shardscope.engine.control.ClusterOptions.KeyspaceFiles;
import org.shardscope.engine.control.Endpoints;
import org.shardscope.engine.control.LocalCluster;
import org.shardscope.engine.control.topology.SeedSource;
import org.shardscope.engine.plan.context.PlannerKind;
import org.shardscope.engine.plan.vitess.VitessVersion;
import org.shardscope.engine.service.EngineException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code shardscope up}. */
@Command(
        name = "up",
        description = "Runs the local cluster with no window, until SIGINT or SIGTERM.",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {"0:A signal stopped it", "1:The cluster could not start", "2:Wrong arguments"},
        sortOptions = false,
        sortSynopsis = false)
final class UpCommand implements Callable<Integer> {
    @Option(
            names = "--dir",
            paramLabel = "D",
            description = "The cluster's folder; one that exists is reopened. By default, the window's.")
    private @Nullable Path folder;

    @Option(names = "--shards", paramLabel = "N", description = "Shards in each sharded keyspace (default: 2).")
    private @Nullable Integer shards;

    @Option(names = "--replicas", paramLabel = "N", description = "Replicas in each shard (default: 1).")
    private @Nullable Integer replicas;

    @Option(
            names = "--learners",
            paramLabel = "N",
            description = "Columnar learners in each shard, 0 or 1 (default: 0, or as the cluster has them).")
    private @Nullable Integer learners;

    @Option(
            names = "--mysqld",
            paramLabel = "PATH",
            description = "The mariadbd or mysqld to run (default: the one installed).")
    private @Nullable Path mysqld;

    @Option(names = "--planner", paramLabel = "P", description = "The gateway's query planner (default: gen4).")
    private @Nullable PlannerKind planner;

    @Option(
            names = "--compatibility",
            paramLabel = "V",
            description = "Refuse what Vitess would: vitess, or a version such as vitess23.")
    private @Nullable VitessVersion compatibility;

    @Option(names = "--dump", paramLabel = "F", description = "A dump to load, in place of the sample. It may be .gz.")
    private @Nullable Path dump;

    @Option(
            names = "--workload",
            paramLabel = "F",
            description = "A log or .sql file by which to choose the dump's sharding keys.")
    private @Nullable Path workload;

    @Option(
            names = "--keyspace",
            paramLabel = "K",
            description =
                    "Your own keyspace, in place of the sample. Needs --vschema, or --dump, whose database is the default.")
    private @Nullable String keyspace;

    @Option(
            names = "--vschema",
            paramLabel = "F",
            description = "The keyspace's VSchema, or several as {\"keyspaces\": {...}}.")
    private @Nullable Path vschema;

    @Option(
            names = "--schema",
            paramLabel = "F",
            description = "SQL to run through the gateway when the cluster is new.")
    private @Nullable Path schema;

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public Integer call() {
        ClusterOptions options = options();
        LogFile.noteStart();
        return StopSignal.run(() -> serve(options));
    }

    private ClusterOptions options() {
        if (learners != null && learners != 0 && learners != 1) {
            throw new ParameterException(
                    commandLine(), "--learners must be 0 or 1: a second would share the first one's store.");
        }
        if (dump == null ? workload != null : schema != null) {
            throw new ParameterException(
                    commandLine(),
                    dump == null ? "--workload needs --dump." : "Give --dump or --schema, but not both.");
        }
        SeedSource files = null;
        if (dump != null) {
            files = new DumpSeed(
                    new DumpSeed.Inputs(
                            dump,
                            Optional.ofNullable(workload),
                            Optional.ofNullable(vschema),
                            Optional.ofNullable(keyspace)),
                    commandLine().getErr()::println);
        } else if (keyspace != null && vschema != null) {
            files = new KeyspaceFiles(keyspace, vschema, schema);
        } else if (keyspace != null || vschema != null || schema != null) {
            throw new ParameterException(commandLine(), "Your own keyspace needs both --keyspace and --vschema.");
        }
        Path chosen = Objects.requireNonNullElseGet(folder, ClusterOptions::defaultFolder);
        return new ClusterOptions(
                chosen,
                shards,
                replicas,
                learners == null ? null : learners == 1,
                mysqld,
                files,
                planner == null ? null : planner.toString(),
                compatibility);
    }

    private int serve(ClusterOptions options) {
        PrintWriter err = commandLine().getErr();
        try (LocalCluster cluster = LocalCluster.start(options, progress -> err.println(progress.message()))) {
            if (options.keyspace() instanceof DumpSeed seed) {
                seed.advice().map(AdviceText::chosen).ifPresent(err::println);
            }
            Stream.concat(cluster.loadNotes().stream(), cluster.vschemaFindings().stream())
                    .forEach(finding -> err.println("Note: " + finding));
            announce(cluster);
            awaitInterrupt();
            err.println("Stopping");
            return ExitCode.OK;
        } catch (EngineException e) {
            if (Thread.interrupted()) {
                err.println("Stopped");
                return ExitCode.OK;
            }
            err.println("shardscope: " + e.getMessage());
            return ExitCode.SOFTWARE;
        }
    }

    private void announce(LocalCluster cluster) {
        Endpoints endpoints = cluster.endpoints();
        PrintWriter out = commandLine().getOut();
        out.println("  MySQL    " + endpoints.mysql());
        out.println("  vtctld   " + endpoints.vtctld());
        for (Endpoints.TabletEndpoint tablet : endpoints.tablets()) {
            out.println("  Tablet   " + tablet.http() + "  " + tablet.shard() + " "
                    + tablet.type().lowerCase());
        }
        out.println("  Logs     " + AppData.logs());
        out.println("Ready. Ports and passwords are in " + cluster.endpointsFile());
    }

    private static void awaitInterrupt() {
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException stop) {
            // The interrupt is spent, so that it cannot cut the clean stop short.
        }
    }

    private CommandLine commandLine() {
        return Objects.requireNonNull(spec).commandLine();
    }
}
