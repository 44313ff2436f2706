package org.shardscope.engine.control.workflow;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import io.vitess.proto.Query;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.control.vtctld.VtctldCalls;
import org.shardscope.engine.control.workflow.copy.TableDiff;
import org.shardscope.engine.control.workflow.copy.WorkflowCallRegistry;
import org.shardscope.engine.wire.Row;
import tabletmanagerdata.Tabletmanagerdata;
import vtctldata.Vtctldata.VDiffCreateResponse;
import vtctldata.Vtctldata.VDiffDeleteResponse;
import vtctldata.Vtctldata.VDiffResumeResponse;
import vtctldata.Vtctldata.VDiffShowRequest;
import vtctldata.Vtctldata.VDiffShowResponse;
import vtctldata.Vtctldata.VDiffStopResponse;
import vtctlservice.VtctldGrpc;

/** The vtctld calls for VDiff. As in Vitess, a report is a result set from each target shard. */
record DiffCalls(WorkflowManager workflows) {
    private static final List<String> REPORT_COLUMNS = List.of(
            "vdiff_state",
            "last_error",
            "table_name",
            "uuid",
            "table_state",
            "table_rows",
            "started_at",
            "rows_compared",
            "completed_at",
            "has_mismatch",
            "report");
    private static final List<String> LIST_COLUMNS =
            List.of("vdiff_uuid", "workflow", "keyspace", "shard", "state", "created_at");
    private static final Set<String> NUMBERS = Set.of("table_rows", "rows_compared", "has_mismatch");
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final ObjectMapper JSON = new ObjectMapper();

    void register(VtctldCalls vtctld) {
        WorkflowCallRegistry calls = new WorkflowCallRegistry(vtctld);
        calls.add(VtctldGrpc.getVDiffCreateMethod(), request -> {
            WorkflowManager.Named named = workflows.find(request.getTargetKeyspace(), request.getWorkflow());
            UUID uuid = request.getUuid().isEmpty() ? UUID.randomUUID() : UUID.fromString(request.getUuid());
            named.workflow()
                    .step(() -> named.workflow()
                            .diffs
                            .create(uuid, named.reversed(), List.copyOf(request.getTablesList())));
            return VDiffCreateResponse.newBuilder().setUUID(uuid.toString()).build();
        });
        calls.add(VtctldGrpc.getVDiffShowMethod(), this::show);
        calls.add(VtctldGrpc.getVDiffStopMethod(), request -> {
            each(workflows.find(request.getTargetKeyspace(), request.getWorkflow()), request.getUuid(), DiffRun::stop);
            return VDiffStopResponse.getDefaultInstance();
        });
        calls.add(VtctldGrpc.getVDiffResumeMethod(), request -> {
            WorkflowManager.Named named = workflows.find(request.getTargetKeyspace(), request.getWorkflow());
            each(named, request.getUuid(), run -> {
                named.workflow().diffs.requireComparable(named.reversed());
                run.start();
            });
            return VDiffResumeResponse.getDefaultInstance();
        });
        calls.add(VtctldGrpc.getVDiffDeleteMethod(), request -> {
            WorkflowManager.Named named = workflows.find(request.getTargetKeyspace(), request.getWorkflow());
            each(named, request.getArg(), named.workflow().diffs::delete);
            return VDiffDeleteResponse.getDefaultInstance();
        });
    }

    private static void each(WorkflowManager.Named named, String which, Consumer<DiffRun> action) {
        named.workflow()
                .step(() -> named.workflow().diffs.find(which, named.reversed()).forEach(action));
    }

    private VDiffShowResponse show(VDiffShowRequest request) {
        WorkflowManager.Named named = workflows.find(request.getTargetKeyspace(), request.getWorkflow());
        List<DiffReport> reports = named.workflow().diffs.find(request.getArg(), named.reversed()).stream()
                .map(DiffRun::report)
                .toList();
        VDiffShowResponse.Builder response = VDiffShowResponse.newBuilder();
        for (String shard : named.workflow().blueprint.to(named.reversed()).shards()) {
            Tabletmanagerdata.VDiffResponse.Builder answer = Tabletmanagerdata.VDiffResponse.newBuilder();
            if (request.getArg().equals("all")) {
                answer.setOutput(result(
                        LIST_COLUMNS,
                        reports.reversed().stream()
                                .map(report -> Row.ofText(
                                        report.uuid(),
                                        named.name(),
                                        named.keyspace(),
                                        shard,
                                        label(report.state()),
                                        time(report.startedAt())))));
            } else if (!reports.isEmpty()) {
                answer.setVdiffUuid(reports.getFirst().uuid())
                        .setOutput(result(REPORT_COLUMNS, rows(reports.getFirst(), shard)));
            }
            response.putTabletResponses(shard, answer.build());
        }
        return response.build();
    }

    private static Stream<Row> rows(DiffReport report, String shard) {
        List<DiffReport.Part> parts = report.partsOn(shard);
        String state = label(report.state());
        String started = time(report.startedAt());
        String completed = time(report.completedAt());
        if (parts.isEmpty()) {
            return Stream.of(Row.ofText(
                    state, report.error(), null, report.uuid(), null, null, started, null, completed, "0", null));
        }
        return parts.stream()
                .map(part -> Row.ofText(
                        state,
                        report.error(),
                        part.table(),
                        report.uuid(),
                        part.done() ? "completed" : state,
                        Long.toString(part.rows()),
                        started,
                        Long.toString(part.tally().compared()),
                        completed,
                        part.tally().compared() == part.tally().matching() ? "0" : "1",
                        json(part)));
    }

    private static String json(DiffReport.Part part) {
        TableDiff.Tally tally = part.tally();
        ObjectNode json = JSON.createObjectNode()
                .put("TableName", part.table())
                .put("ProcessedRows", tally.compared())
                .put("MatchingRows", tally.matching())
                .put("MismatchedRows", tally.mismatched())
                .put("ExtraRowsSource", tally.onlyInSource())
                .put("ExtraRowsTarget", tally.onlyInTarget());
        for (TableDiff.Sample sample : tally.samples()) {
            if (sample.target().isEmpty()) {
                json.withArrayProperty("ExtraRowsSourceSample").addPOJO(Map.of("Row", sample.source()));
            } else if (sample.source().isEmpty()) {
                json.withArrayProperty("ExtraRowsTargetSample").addPOJO(Map.of("Row", sample.target()));
            } else {
                json.withArrayProperty("MismatchedRowsSample")
                        .addPOJO(Map.of(
                                "Source", Map.of("Row", sample.source()), "Target", Map.of("Row", sample.target())));
            }
        }
        return json.toString();
    }

    private static Query.QueryResult result(List<String> columns, Stream<Row> rows) {
        Query.QueryResult.Builder result = Query.QueryResult.newBuilder();
        columns.forEach(column -> result.addFieldsBuilder()
                .setName(column)
                .setType(NUMBERS.contains(column) ? Query.Type.INT64 : Query.Type.VARCHAR));
        rows.forEach(row -> {
            Query.Row.Builder cells = result.addRowsBuilder();
            for (int i = 0; i < row.size(); i++) {
                cells.addLengths(row.length(i))
                        .setValues(cells.getValues()
                                .concat(ByteString.copyFrom(requireNonNullElse(row.bytes(i), new byte[0]))));
            }
        });
        return result.build();
    }

    private static String label(DiffReport.State state) {
        return state.name().toLowerCase(Locale.ROOT);
    }

    private static @Nullable String time(long millis) {
        return millis == 0 ? null : TIME.format(Instant.ofEpochMilli(millis));
    }
}
