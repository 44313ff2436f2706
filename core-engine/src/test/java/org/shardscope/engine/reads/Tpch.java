package org.shardscope.engine.reads;

import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Script;
import org.shardscope.engine.testing.JudgedCluster;

/** The TPC-H rows and queries, from Trino's generator, with every table sharded by its own key. */
final class Tpch {
    static final int QUERIES = 22;
    private static final int ROWS_PER_INSERT = 2_000;

    private Tpch() {}

    static JudgedCluster start(Path folder, double scale) throws IOException, SQLException {
        JudgedCluster judged = JudgedCluster.start(folder, JudgedCluster.resource("tpch/vschema.json"));
        load(judged::setUp, scale);
        return judged;
    }

    static void load(Consumer<String> run, double scale) {
        JudgedCluster.statements("tpch/schema.sql").forEach(run);
        for (TpchTable<?> table : TpchTable.getTables()) {
            List<String> rows = new ArrayList<>();
            for (Iterator<? extends TpchEntity> generated =
                            table.createGenerator(scale, 1, 1).iterator();
                    generated.hasNext(); ) {
                String line = generated.next().toLine();
                rows.add("('" + line.substring(0, line.length() - 1).replace("|", "','") + "')");
                if (rows.size() == ROWS_PER_INSERT || !generated.hasNext()) {
                    // At small scales the generator repeats some keys of partsupp.
                    run.accept("insert ignore into " + table.getTableName() + " values " + String.join(",", rows));
                    rows.clear();
                }
            }
        }
        run.accept(statements(15).getFirst());
    }

    static String query(int number) {
        // Neither server has Trino's decimal literals, and MariaDB takes no column list on a derived table.
        return statements(number)
                .getLast()
                .replaceAll("decimal '(.*?)'", "$1")
                .replace("count(o_orderkey)", "count(o_orderkey) AS c_count")
                .replace("c_orders (c_custkey, c_count)", "c_orders");
    }

    private static List<String> statements(int number) {
        String file = JudgedCluster.resource("io/trino/tpch/queries/q" + number + ".sql");
        return Script.splitFile(file, Dialect.DEFAULT).stream()
                .map(Script.Piece::text)
                .toList();
    }
}
