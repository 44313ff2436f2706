package org.shardscope.app.workbench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.shardscope.app.workbench.rows.Format;
import org.shardscope.client.sql.SqlSession;

/** A table of the values that are easiest to get wrong on their way out and back. */
final class Awkward {
    static final String COLUMNS = """
            (id BIGINT UNSIGNED NOT NULL PRIMARY KEY, amount DECIMAL(30, 10), day DATE, bits BIT(10), raw VARBINARY(9),
             note TEXT CHARACTER SET utf8mb4, doc JSON, ratio DOUBLE, span TIME(3), padded INT(5) ZEROFILL,
             next DECIMAL(31, 10) AS (amount + 1) STORED)""";

    static final String ROWS = """
            (id, amount, day, bits, raw, note, doc, ratio, span, padded) VALUES
            (0, NULL, NULL, NULL, x'', '', NULL, NULL, NULL, NULL),
            (1, -0.5, '2024-02-29', 0, x'5c27', _utf8mb4 x'610d0a5c273b001af09f9880', 'null', -1e-300, '00:00:00.001', 1),
            (18446744073709551615, 12345678901234567890.0123456789, '0000-00-00', b'1000000001', x'00ff', '=1+1',
             '{"a": [1, "b\\\\"c"]}', 0.30000000000000004, '-838:59:59', 42)""";

    private Awkward() {}

    /** Exports the table as SQL, empties it, and loads the file through the editor. */
    static void survivesExport(Bench bench, SqlSession judge, String table, Path file) throws Exception {
        String all = "SELECT * FROM " + table + " ORDER BY id";
        List<List<String>> before = judge.query(all).rows();
        assertThat(bench.run(all)).startsWith("3 rows");
        assertThat(bench.row(0)).startsWith("0", "∅", "∅", "∅", "0x", "");
        assertThat(bench.row(2))
                .startsWith(
                        "18446744073709551615",
                        "12345678901234567890.0123456789",
                        "0000-00-00",
                        "0x0201",
                        "0x00FF",
                        "=1+1");
        bench.export(Format.SQL, file);
        bench.labels.await("#export-status", "Wrote 3 rows to .*");
        judge.execute("DELETE FROM " + table, 0);

        bench.press("#open-a-file");
        bench.labels.await("#tabs .tab-label", file.getFileName().toString());
        bench.press("#run-script");
        assertThat(bench.said()).endsWith("5 of 5 statements done");
        assertThat(judge.query(all).rows()).isEqualTo(before);
    }
}
