package org.shardscope.client.admin.activity;

import io.vitess.proto.Query;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.VtctldException;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.WatchQuery;
import org.shardscope.client.support.Wire;
import vtctldata.Vtctldata.ExecuteFetchAsAppRequest;
import vtctldata.Vtctldata.ExecuteFetchAsDBARequest;

/** A tablet's server through vtctld, on a pooled connection that no query counter of Vitess sees. */
public record TabletChannel(ClusterClient client, String alias, Duration deadline) implements ServerChannel {

    private static final Pattern SERVER_ERROR = Pattern.compile("\\(errno (\\d{1,5})\\)");

    @Override
    public List<List<String>> read(String sql) throws ClusterException {
        client.ownStatements().noteOnServer(alias, sql);
        var request = ExecuteFetchAsAppRequest.newBuilder()
                .setTabletAlias(Wire.alias(alias))
                .setQuery(sql)
                .setMaxRows(WatchQuery.MOST_ROWS)
                .setUsePool(true)
                .build();
        try {
            return client
                    .vtctld()
                    .call(deadline, stub -> stub.executeFetchAsApp(request))
                    .getResult()
                    .getRowsList()
                    .stream()
                    .map(TabletChannel::cells)
                    .toList();
        } catch (VtctldException e) {
            String message = String.valueOf(e.getMessage());
            Matcher error = SERVER_ERROR.matcher(message);
            if (error.find()) {
                throw new SqlFailure(
                        Wire.innermost(message.substring(0, error.start())).strip(),
                        Integer.parseInt(error.group(1)),
                        false);
            }
            throw e;
        }
    }

    private static List<String> cells(Query.Row row) {
        List<String> cells = new ArrayList<>(row.getLengthsCount());
        int start = 0;
        for (int i = 0; i < row.getLengthsCount(); i++) {
            int end = start + (int) Math.max(0, row.getLengths(i));
            cells.add(row.getValues().substring(start, end).toStringUtf8());
            start = end;
        }
        return cells;
    }

    @Override
    public void kill(long connection) throws ClusterException {
        var request = ExecuteFetchAsDBARequest.newBuilder()
                .setTabletAlias(Wire.alias(alias))
                .setQuery("KILL " + connection)
                .build();
        var _ = client.vtctld().call(stub -> stub.executeFetchAsDBA(request));
    }
}
