package org.shardscope.engine.reads;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.engine.testing.JudgedCluster;

final class TpchTest {
    @Test
    void everyQueryMatchesOneServer(@TempDir Path folder) throws IOException, SQLException {
        try (JudgedCluster judged = Tpch.start(folder, 0.005)) {
            for (int number = 1; number <= Tpch.QUERIES; number++) {
                assertThat(judged.onJudge(Tpch.query(number)).errorCode())
                        .as("Q%d", number)
                        .isZero();
                judged.assertSame("/* ordered */ " + Tpch.query(number));
            }
            judged.cluster().topology().learners().set(JudgedCluster.KEYSPACE, Set.of());
            judged.onGateway("set store = 'column'");
            for (int number = 1; number <= Tpch.QUERIES; number++) {
                judged.assertSame("/* ordered */ /* plan: ColumnStore !Gather */ " + Tpch.query(number));
            }
        }
    }
}
