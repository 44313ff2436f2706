package org.shardscope.app.workbench.schema;

import java.text.NumberFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.session.GuardedSession;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;
import org.shardscope.client.support.FanOut;

/** The servers' own estimates of each table's rows and bytes, summed over a keyspace's shards. */
final class TableSizes {
    private static final String QUERY =
            "SELECT TABLE_NAME, COALESCE(TABLE_ROWS, 0), COALESCE(DATA_LENGTH + INDEX_LENGTH, 0)"
                    + " FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_TYPE NOT LIKE '%VIEW'"
                    + TextRows.NO_LIMIT;

    private TableSizes() {}

    record Size(long rows, long bytes) {
        Size plus(Size other) {
            return new Size(rows + other.rows, bytes + other.bytes);
        }

        String brief() {
            NumberFormat compact = NumberFormat.getCompactNumberInstance(Locale.US, NumberFormat.Style.SHORT);
            compact.setMaximumFractionDigits(1);
            return "~" + compact.format(rows) + " · " + space();
        }

        String whole() {
            return "about " + Words.count(rows, "row") + " in " + space() + ", by the servers' estimates";
        }

        private String space() {
            int unit = Math.clamp((63 - Long.numberOfLeadingZeros(bytes)) / 10, 1, 4);
            double amount = bytes / Math.pow(1024, unit);
            return Words.number(amount, amount < 10 && unit > 1 ? 1 : 0) + " " + "kMGT".charAt(unit - 1) + "B";
        }
    }

    /** Blocks. It fails unless every shard answers, as a part would pass for the whole. */
    static Map<String, Size> of(ClusterConnection connection, String keyspace) throws ClusterException {
        List<String> targets = connection
                .topology()
                .current()
                .keyspace(keyspace)
                .map(known -> known.servingShards().stream()
                        .map(shard -> keyspace + ":" + shard.name())
                        .toList())
                .orElse(List.of(keyspace));
        FanOut<String, List<List<String>>> shards = FanOut.ask(targets, target -> {
            try (SqlSession session = GuardedSession.unattended(connection, target)) {
                return TextRows.read(session, QUERY);
            }
        });
        for (Map.Entry<String, Throwable> failed : shards.failures().entrySet()) {
            throw new ClusterException(failed.getKey() + " did not answer. " + Words.reason(failed.getValue()));
        }
        return shards.answers().values().stream()
                .flatMap(List::stream)
                .collect(Collectors.toMap(
                        List::getFirst,
                        row -> new Size(Long.parseLong(row.get(1)), Long.parseLong(row.get(2))),
                        Size::plus));
    }
}
