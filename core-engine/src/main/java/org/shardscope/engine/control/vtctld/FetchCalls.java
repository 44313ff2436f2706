package org.shardscope.engine.control.vtctld;

import com.google.protobuf.ByteString;
import io.vitess.proto.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardscope.client.sql.ServerCounters;
import org.shardscope.client.sql.WatchQuery;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.wire.Row;
import vtctldata.Vtctldata.ExecuteFetchAsAppRequest;
import vtctldata.Vtctldata.ExecuteFetchAsAppResponse;
import vtctldata.Vtctldata.ExecuteFetchAsDBARequest;
import vtctldata.Vtctldata.ExecuteFetchAsDBAResponse;
import vtctlservice.VtctldGrpc;

/**
 * vtctld's calls that run SQL on a tablet's server. They take only the statements that watch it, and KILL: any other
 * would pass by the gateway, which keeps keys unique across shards.
 */
public record FetchCalls(LocalTopology topology) {
    private static final Pattern KILL = Pattern.compile("KILL (\\d{1,18})");
    /** A watcher asks what is instrumented before all else, and again after a restart. No binary log has this change. */
    private static final String START_INSTRUMENTS =
            "UPDATE performance_schema.setup_consumers SET enabled = 'YES' WHERE name = 'global_instrumentation' AND enabled = 'NO'";

    private static final String REFUSAL = "the local cluster runs statements only through its gateway";

    public void register(VtctldCalls calls) {
        calls.unary(VtctldGrpc.getExecuteFetchAsAppMethod(), this::read);
        calls.unary(VtctldGrpc.getExecuteFetchAsDBAMethod(), this::kill);
    }

    private ExecuteFetchAsAppResponse read(ExecuteFetchAsAppRequest request) {
        String sql = request.getQuery();
        if (!sql.equals(ServerCounters.QUERY) && !WatchQuery.includes(sql)) {
            throw new IllegalArgumentException(REFUSAL);
        }
        ExecuteFetchAsAppResponse.Builder response = ExecuteFetchAsAppResponse.newBuilder();
        try {
            if (sql.equals(WatchQuery.INSTRUMENTS.sql())) {
                var _ = topology.tablet(request.getTabletAlias()).watch(START_INSTRUMENTS);
            }
            topology.tablet(request.getTabletAlias())
                    .watch(sql)
                    .forEach(row -> response.getResultBuilder().addRows(message(row)));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new EngineException("The cluster is stopping.", e);
        }
        return response.build();
    }

    private static Query.Row message(Row row) {
        Query.Row.Builder message = Query.Row.newBuilder();
        List<ByteString> cells = new ArrayList<>();
        for (int column = 0; column < row.size(); column++) {
            byte[] cell = row.bytes(column);
            message.addLengths(cell == null ? -1 : cell.length);
            cells.add(cell == null ? ByteString.EMPTY : ByteString.copyFrom(cell));
        }
        return message.setValues(ByteString.copyFrom(cells)).build();
    }

    private ExecuteFetchAsDBAResponse kill(ExecuteFetchAsDBARequest request) {
        Matcher kill = KILL.matcher(request.getQuery());
        if (!kill.matches()) {
            throw new IllegalArgumentException(REFUSAL);
        }
        String alias = topology.tablet(request.getTabletAlias()).spec().alias().toString();
        if (!topology.gateway().sessions().killBorrower(alias, Long.parseLong(kill.group(1)))) {
            throw new IllegalArgumentException(
                    "connection " + kill.group(1) + " on " + alias + " belongs to no client of the gateway");
        }
        return ExecuteFetchAsDBAResponse.getDefaultInstance();
    }
}
