package org.shardscope.client.admin.workflow;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.vitess.proto.Query;
import io.vitess.proto.Topodata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.support.Wire;
import tabletmanagerdata.Tabletmanagerdata.TabletSelectionPreference;
import tabletmanagerdata.Tabletmanagerdata.VDiffResponse;
import vtctldata.Vtctldata.VDiffCreateRequest;
import vtctldata.Vtctldata.VDiffShowRequest;

/** Starts comparisons of a workflow's source and target, and reads their reports. */
public final class VDiffs {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final ClusterClient client;

    public VDiffs(ClusterClient client) {
        this.client = client;
    }

    /** Compares every row of every table. */
    public void start(Flow flow) throws ClusterException {
        var request = VDiffCreateRequest.newBuilder()
                .setTargetKeyspace(flow.keyspace())
                .setWorkflow(flow.name())
                .setUuid(UUID.randomUUID().toString())
                .addTabletTypes(Topodata.TabletType.RDONLY)
                .addAllTabletTypes(Workflows.wire(CopyOptions.USUAL.tablets()))
                .setTabletSelectionPreference(TabletSelectionPreference.INORDER)
                .setFilteredReplicationWaitTime(Wire.duration(Workflows.SWITCH_LIMIT))
                .setLimit(Long.MAX_VALUE)
                .setMaxExtraRowsToCompare(1000)
                .setMaxReportSampleRows(10)
                .setRowDiffColumnTruncateAt(128)
                .setAutoRetry(true)
                .setAutoStart(true)
                .build();
        client.vtctld().call(Wire.CHANGE_DEADLINE, stub -> stub.vDiffCreate(request));
    }

    /** Empty if there has been none. */
    public Optional<VDiff> latest(Flow flow) throws ClusterException {
        var request = VDiffShowRequest.newBuilder()
                .setTargetKeyspace(flow.keyspace())
                .setWorkflow(flow.name())
                .setArg("last")
                .build();
        return read(new TreeMap<>(
                client.vtctld().call(stub -> stub.vDiffShow(request)).getTabletResponsesMap()));
    }

    private static Optional<VDiff> read(Map<String, VDiffResponse> byShard) throws ClusterException {
        TreeSet<VDiff.State> states = new TreeSet<>();
        TreeSet<String> starts = new TreeSet<>();
        Set<String> ids = new HashSet<>();
        Set<String> errors = new LinkedHashSet<>();
        Map<String, VDiff.Table> tables = new TreeMap<>();
        for (var shard : byShard.entrySet()) {
            List<Map<String, String>> rows = rows(shard.getValue().getOutput());
            ids.add(rows.isEmpty() ? "" : rows.getFirst().getOrDefault("uuid", "?"));
            for (Map<String, String> row : rows) {
                states.add(state(row.getOrDefault("vdiff_state", "")));
                Optional.ofNullable(row.get("started_at")).ifPresent(starts::add);
                Optional.ofNullable(row.get("last_error"))
                        .ifPresent(error -> errors.add(shard.getKey() + ": " + error));
                String name = row.get("table_name");
                if (name != null) {
                    tables.merge(name, table(name, row), VDiff.Table::plus);
                }
            }
        }
        if (states.isEmpty()) {
            return Optional.empty();
        }
        if (ids.size() > 1) {
            states.add(VDiff.State.INCOMPLETE);
        }
        return Optional.of(new VDiff(
                states.first(),
                starts.isEmpty() ? "" : starts.first(),
                List.copyOf(tables.values()),
                List.copyOf(errors)));
    }

    private static VDiff.State state(String name) {
        return switch (name) {
            case "completed" -> VDiff.State.COMPLETED;
            case "pending", "started" -> VDiff.State.RUNNING;
            case "stopped" -> VDiff.State.STOPPED;
            case "error" -> VDiff.State.FAILED;
            default -> VDiff.State.INCOMPLETE;
        };
    }

    private static VDiff.Table table(String name, Map<String, String> row) throws ClusterException {
        JsonNode report;
        try {
            report = JSON.readTree(row.getOrDefault("report", "{}"));
        } catch (JsonProcessingException e) {
            throw new ClusterException("The VDiff report of " + name + " cannot be read.", e);
        }
        List<String> samples = new ArrayList<>();
        for (JsonNode pair : report.path("MismatchedRowsSample")) {
            samples.add("Source " + pair.at("/Source/Row") + "\nTarget " + pair.at("/Target/Row"));
        }
        report.path("ExtraRowsSourceSample").forEach(sample -> samples.add("Only on the source " + sample.path("Row")));
        report.path("ExtraRowsTargetSample").forEach(sample -> samples.add("Only on the target " + sample.path("Row")));
        return new VDiff.Table(
                name,
                Long.parseLong(row.getOrDefault("rows_compared", "0")),
                report.path("MismatchedRows").asLong(),
                report.path("ExtraRowsSource").asLong(),
                report.path("ExtraRowsTarget").asLong(),
                "1".equals(row.get("has_mismatch")),
                samples);
    }

    /** Each row's values by column, without the NULL and empty ones. They lie end to end, with their lengths apart. */
    private static List<Map<String, String>> rows(Query.QueryResult result) {
        List<Map<String, String>> rows = new ArrayList<>();
        for (Query.Row row : result.getRowsList()) {
            Map<String, String> values = new HashMap<>();
            int offset = 0;
            for (int column = 0; column < row.getLengthsCount(); column++) {
                int length = Math.toIntExact(row.getLengths(column));
                if (length > 0) {
                    values.put(
                            result.getFields(column).getName(),
                            row.getValues().substring(offset, offset + length).toStringUtf8());
                    offset += length;
                }
            }
            rows.add(values);
        }
        return rows;
    }
}
