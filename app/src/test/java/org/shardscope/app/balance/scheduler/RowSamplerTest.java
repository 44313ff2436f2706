package org.shardscope.app.balance.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardscope.app.collation.ScratchServer;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.schema.SchemaScript;
import org.shardscope.engine.catalog.vindex.KeyRange;
import org.shardscope.engine.sql.Dialect;

/** 100,000 rows: 30,000 of tenant 5, 15,000 of tenant 6, then 1,000 tenants of 55 rows, ever further apart. */
class RowSamplerTest {
    private static final String EVENT = "CREATE TABLE event (tenant BIGINT, n INT, PRIMARY KEY (tenant, n))";
    private static final String WORD = "CREATE TABLE word (w VARCHAR(9) PRIMARY KEY)";
    private static final Keyspace KEYSPACE = new Keyspace(
            "test", VSchema.parse("""
                    {"sharded": true, "vindexes": {"n": {"type": "numeric"}, "x": {"type": "xxhash"}},
                     "tables": {"event": {"column_vindexes": [{"column": "tenant", "name": "n"}]},
                                "word": {"column_vindexes": [{"column": "w", "name": "x"}]}}}"""), List.of("-"), SchemaScript.parse(EVENT + ";" + WORD, Dialect.MYSQL));

    private static ScratchServer server;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        server = new ScratchServer(folder);
        String thousand = "(SELECT a.d * 100 + b.d * 10 + c.d AS i FROM digit a, digit b, digit c)";
        server.run(
                EVENT,
                WORD,
                "CREATE TABLE digit (d INT)",
                "INSERT INTO digit VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)",
                "INSERT INTO word SELECT d FROM digit",
                "INSERT INTO event SELECT IF(y.i < 30, 5, IF(y.i < 45, 6, 100 + x.i * x.i)), y.i * 1000 + x.i FROM "
                        + thousand + " x, " + thousand + " y WHERE y.i < 100 ORDER BY 1, 2",
                "ANALYZE TABLE event");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest(name = "scanning at most {0} rows")
    @ValueSource(longs = {RowSampler.SCAN_LIMIT, 1_000})
    void findsTheHeavyKeyAndAnEvenSplit(long scanLimit) throws Exception {
        List<KeyWeight> keys = new RowSampler(server.session(), scanLimit)
                .sample(KEYSPACE.findTable("event"))
                .orElseThrow();
        Distribution distribution = new Distribution(KeyRange.ALL, keys);

        Distribution.HeavyKey heavy = distribution.heaviest().orElseThrow();
        assertThat(heavy.label()).isEqualTo("event.tenant = 5");
        assertThat(heavy.share()).isCloseTo(0.3, within(0.1));
        long point = Long.parseLong((distribution.split().orElseThrow().point() + "0".repeat(16)).substring(0, 16), 16);
        String below = server.session()
                .query("SELECT COUNT(*) FROM event WHERE tenant < " + point)
                .column(0)
                .getFirst();
        assertThat(Integer.parseInt(below)).isCloseTo(50_000, within(12_000));
    }

    @Test
    void aLargeTableThatCannotBeProbedIsNotScanned() throws Exception {
        assertThat(new RowSampler(server.session(), 5).sample(KEYSPACE.findTable("word")))
                .isEmpty();
        assertThat(new RowSampler(server.session(), 10)
                        .sample(KEYSPACE.findTable("word"))
                        .orElseThrow())
                .hasSize(10);
    }
}
