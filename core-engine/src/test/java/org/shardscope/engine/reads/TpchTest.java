package org.shardscope.engine.reads;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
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
        }
    }
}
