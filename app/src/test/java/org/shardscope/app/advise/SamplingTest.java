package org.shardscope.app.advise;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.advise.ShardingAdvice.TableLine;
import org.shardscope.app.advise.routing.AdvisedSchema;
import org.shardscope.app.collation.ScratchServer;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;

class SamplingTest {
    @Test
    void sampledRowsRuleOutASkewedKeyInSmallAndLargeTables(@TempDir Path folder) throws Exception {
        Path workload = Files.writeString(folder.resolve("workload.sql"), """
                SELECT * FROM small WHERE tenant_id = 1 AND id = 2;
                SELECT * FROM small WHERE tenant_id = 1 AND id = 2;
                SELECT * FROM large WHERE tenant_id = 1 AND id = 2;
                SELECT * FROM even WHERE tenant_id = 1 AND id = 2;
                """);
        try (ScratchServer server = new ScratchServer(Files.createDirectory(folder.resolve("server")));
                ClusterClient client = new ClusterClient(ClusterAddress.plainServer(server.endpoint()))) {
            String columns = " (tenant_id INT, id INT, PRIMARY KEY (tenant_id, id))";
            String numbers = " FROM (WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 449)"
                    + " SELECT a.i * 450 + b.i AS i FROM n a, n b) numbers";
            server.run(
                    "CREATE TABLE small" + columns,
                    "CREATE TABLE even" + columns,
                    "CREATE TABLE large (id INT AUTO_INCREMENT PRIMARY KEY, tenant_id INT NOT NULL)",
                    // In key order the skewed tenant comes last, where reading the first rows would miss it.
                    "INSERT INTO small SELECT LEAST(i, 5000), i" + numbers + " WHERE i < 25000",
                    "INSERT INTO even SELECT i % 100, i" + numbers + " WHERE i < 2000",
                    "INSERT INTO large SELECT i + 1, LEAST(i, 40000)" + numbers);
            AdvisedSchema database = Sources.schema(client, ScratchServer.DATABASE);
            Advisor advisor =
                    new Advisor(database, Sources.workload(workload, Optional.empty(), database.dialect()), _ -> {});
            assertThat(bestOf(advisor)).extracting(TableLine::key).containsOnly("tenant_id");

            advisor.sample(client);
            List<TableLine> tables = bestOf(advisor);
            assertThat(tables).extracting(TableLine::key).containsExactly("tenant_id", "id", "id");
            assertThat(advisor.advise(Optional.empty())
                            .proposals()
                            .getFirst()
                            .addedTables()
                            .toString())
                    .contains("VALUES (0, 202501, 1000)");
            assertThat(tables.getFirst().spread()).isEqualTo("100 values in 2,000 rows, the commonest in 1.0%");
        }
    }

    private static List<TableLine> bestOf(Advisor advisor) {
        return advisor.advise(Optional.empty()).proposals().getFirst().tables();
    }
}
