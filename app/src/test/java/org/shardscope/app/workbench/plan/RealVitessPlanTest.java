package org.shardscope.app.workbench.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import javafx.scene.control.Label;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.LayoutFaults;
import org.shardscope.client.admin.schema.VSchemas;
import org.shardscope.client.plan.PlanNode;
import org.shardscope.client.plan.Plans;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.catalog.VSchema;
import org.testfx.util.WaitForAsyncUtils;
import vschema.Vschema;

/** Opt-in. Gives the scratch keyspace, which must be sharded, a table for each kind of vindex, and takes them away again. */
class RealVitessPlanTest {
    private static final String PREFIX = "plan_test_";
    private static final int ROWS = 3;

    /** A table with the columns a and b, and the values of its vindex's columns in each row. */
    private record Kind(String vindex, String type, String params, String columnType, List<String> rows) {
        List<String> values(int row) {
            return List.of(rows.get(row).split(",", -1));
        }

        String table() {
            return PREFIX + vindex;
        }

        List<String> columns() {
            return List.of("a", "b").subList(0, values(0).size());
        }

        boolean isLookup() {
            return type.contains("lookup");
        }
    }

    private static final List<String> NUMBERS = List.of("1", "4", "12345678901234567890");
    private static final List<String> TEXTS = List.of("Éva", "o'neil", "zoë 9");
    private static final List<String> PAIRS = List.of("1,7", "101,8", "201,9");
    private static final String NUMBER = "BIGINT UNSIGNED";
    private static final String TEXT = "VARCHAR(20)";

    private static final List<Kind> KINDS = List.of(
            new Kind("hash", "hash", "", "BIGINT", List.of("-4", "0", "4")),
            new Kind("xx", "xxhash", "", TEXT, TEXTS),
            new Kind("bin", "binary", "", "VARBINARY(20)", TEXTS),
            new Kind("md5", "binary_md5", "", "VARBINARY(20)", TEXTS),
            new Kind("num", "numeric", "", NUMBER, NUMBERS),
            new Kind("map", "numeric_static_map", "'json': '{\\'4\\': 18000000000000000000}'", NUMBER, NUMBERS),
            new Kind("rev", "reverse_bits", "", NUMBER, NUMBERS),
            new Kind("nul", "null", "", NUMBER, NUMBERS),
            new Kind("umd5", "unicode_loose_md5", "", TEXT, TEXTS),
            new Kind("uxx", "unicode_loose_xxhash", "", TEXT, TEXTS),
            new Kind("cfc", "cfc", "'hash': 'md5', 'offsets': '[2]'", "VARBINARY(20)", TEXTS),
            new Kind("multi", "multicol", "'column_count': '2'", NUMBER, PAIRS),
            new Kind("region", "region_experimental", "'region_bytes': '1'", NUMBER, PAIRS),
            new Kind("clu", "consistent_lookup_unique", "", TEXT, TEXTS),
            new Kind("lh", "lookup_hash", "", TEXT, TEXTS),
            new Kind("lmd5", "lookup_unicodeloosemd5_hash", "", TEXT, TEXTS));

    private static ClusterConnection vitess;
    private static String keyspace;

    @BeforeAll
    static void createTables(@TempDir Path folder) throws Exception {
        keyspace = Connections.scratchKeyspace();
        vitess = Connections.realVitess(folder);
        vitess.setReadOnly(false);
        VSchemas vschemas = new VSchemas(vitess.client());
        Vschema.Keyspace original = vschemas.get(keyspace);
        vschemas.replace(
                keyspace, original, original.toBuilder().mergeFrom(additions()).build());
        try (SqlSession session = vitess.client().openSession(keyspace)) {
            for (Kind kind : KINDS) {
                create(session, kind);
            }
            for (Kind kind : KINDS) {
                WaitForAsyncUtils.waitFor(60, TimeUnit.SECONDS, () -> isKnown(session, kind));
                for (int row = 0; row < ROWS; row++) {
                    String values = kind.values(row).stream()
                            .map(value -> value.matches("-?\\d+") ? value : "'" + value.replace("'", "''") + "'")
                            .collect(Collectors.joining(", "));
                    session.execute(
                            "INSERT INTO %s (id, %s) VALUES (%d, %s)"
                                    .formatted(kind.table(), String.join(", ", kind.columns()), row * 3 + 1, values),
                            0);
                }
            }
        }
    }

    private static Vschema.Keyspace additions() {
        List<String> vindexes = new ArrayList<>();
        List<String> tables = new ArrayList<>();
        for (Kind kind : KINDS) {
            String own =
                    "{'name': '%s_v', 'columns': ['%s']}".formatted(kind.table(), String.join("', '", kind.columns()));
            String params = kind.isLookup()
                    ? "'table': '%s.%s_entry', 'from': 'a', 'to': 'target'".formatted(keyspace, kind.table())
                    : kind.params();
            vindexes.add("'%s_v': {'type': '%s', 'owner': '%s', 'params': {%s}}"
                    .formatted(kind.table(), kind.type(), kind.isLookup() ? kind.table() : "", params));
            String primary = kind.isLookup() ? "{'name': '" + PREFIX + "hash_v', 'column': 'id'}, " : "";
            tables.add("'%s': {'column_vindexes': [%s%s]}".formatted(kind.table(), primary, own));
            if (kind.isLookup()) {
                tables.add("'%s_entry': {'column_vindexes': [{'name': '%sxx_v', 'column': 'a'}]}"
                        .formatted(kind.table(), PREFIX));
            }
        }
        return VSchema.parse("{'sharded': true, 'vindexes': {%s}, 'tables': {%s}}"
                        .formatted(String.join(", ", vindexes), String.join(", ", tables))
                        .replace('\'', '"'))
                .toProto();
    }

    private static void create(SqlSession session, Kind kind) throws SqlFailure {
        session.execute(
                "CREATE TABLE %s (id BIGINT PRIMARY KEY, a %s, b BIGINT, KEY (a))"
                        .formatted(kind.table(), kind.columnType()),
                0);
        if (kind.isLookup()) {
            session.execute(
                    "CREATE TABLE %s_entry (a %s PRIMARY KEY, target %s)"
                            .formatted(
                                    kind.table(),
                                    kind.type().contains("md5") ? NUMBER : TEXT,
                                    kind.type().contains("_hash") ? NUMBER : "VARBINARY(16)"),
                    0);
        }
    }

    private static boolean isKnown(SqlSession session, Kind kind) {
        try {
            return session.query("SHOW VSCHEMA VINDEXES ON " + kind.table()).total() > 0;
        } catch (SqlFailure notYet) {
            return false;
        }
    }

    @AfterAll
    static void dropTables() throws Exception {
        if (vitess == null) {
            return;
        }
        try (var client = vitess.client();
                SqlSession session = client.openSession(keyspace)) {
            VSchemas vschemas = new VSchemas(client);
            Vschema.Keyspace current = vschemas.get(keyspace);
            Vschema.Keyspace.Builder cleaned = current.toBuilder();
            additions().getVindexesMap().keySet().forEach(cleaned::removeVindexes);
            additions().getTablesMap().keySet().forEach(cleaned::removeTables);
            session.execute(
                    "DROP TABLE IF EXISTS "
                            + String.join(", ", additions().getTablesMap().keySet()),
                    0);
            vschemas.replace(keyspace, current, cleaned.build());
        }
    }

    /** The finder counts the rows on the shard that it names, so a row found is a row that Vitess put there. */
    @Test
    void findsRowsWhereVitessPutThem() throws Exception {
        try (PlanWindow plan = new PlanWindow(vitess, keyspace)) {
            for (Kind kind : KINDS) {
                for (int row = 0; row < ROWS; row++) {
                    plan.locate(
                            keyspace + "." + kind.table() + " by " + String.join(", ", kind.columns()),
                            kind.values(row).toArray(String[]::new));
                    plan.labels().await(".state-title", "(?!Asking).+");
                    plan.labels().settle();
                    assertThat(plan.labels().texts("#locate-detail"))
                            .as("%s %s", kind.type(), plan.labels().texts(".state-detail"))
                            .singleElement()
                            .asString()
                            .endsWith(" 1 row there has this value.");
                }
            }
        }
    }

    @Test
    void shardsAreAskedWithTheTypedLiteralsAndAnIndexComesBeforeALookup() throws Exception {
        try (PlanWindow plan = new PlanWindow(vitess, keyspace)) {
            plan.explain(
                    "SELECT id, AVG(a) FROM plan_test_hash WHERE b = 77 AND a BETWEEN -4 AND 9 GROUP BY id ORDER BY 2 LIMIT 3");
            plan.press("#plan-advice-mode");
            LayoutFaults.photograph(plan.window().stage().getScene(), "advice on Vitess");
            assertThat(plan.read(() -> plan.<Label>find(".advice-remedy").getText()))
                    .startsWith("An index on plan_test_hash (b, a) would");
            assertThat(plan.labels().texts(".advice-remedy"))
                    .anyMatch(remedy -> remedy.startsWith("A consistent_lookup vindex"));

            plan.press("#plan-graph-mode");
            plan.select("from plan_test_hash");
            plan.press("#explain-on-shards");
            plan.labels().await("#explained-sql", ".* where b = 77 and a between -4 and 9 .*");
            plan.labels().await("#shard-plans .table-cell", "80-");
            LayoutFaults.photograph(plan.window().stage().getScene(), "shards on Vitess");
        }
    }

    @Test
    void drawsAnalyzesAdvisesAndCompares() throws Exception {
        String join =
                "SELECT h.id, x.a FROM plan_test_hash h JOIN plan_test_xx x ON x.id = h.id WHERE h.a = 4 ORDER BY h.id";
        try (PlanWindow plan = new PlanWindow(vitess, keyspace)) {
            plan.explain(join);
            assertThat(plan.labels().texts(".plan-reach")).anyMatch(text -> text.startsWith("1 of "));
            plan.press("#plan-advice-mode");
            plan.labels().await(".advice-remedy", "A consistent_lookup_unique vindex on plan_test_xx.id .*");

            plan.press("#plan-graph-mode");
            plan.select("from plan_test_xx");
            plan.press("#explain-on-shards");
            plan.press("Run the query");
            plan.labels().await("#shard-plans .table-cell", "PRIMARY");

            plan.press("#plan-planners-mode");
            plan.labels().await("#plan-differences", ".+");
            plan.press("#run-both");
            plan.labels().await("#row-verdict", "Both gave the same 1 row, in the same order.");

            plan.analyze(join.replace("x.a", "LOWER(x.a)"));
            if (vitess.capabilities().tracesPlans()) {
                plan.labels().await(".plan-card .badge", "Costliest");
            } else {
                plan.labels().await(".state-detail", "Analyze needs Vitess 21.*");
            }

            plan.explain("SELECT id FROM plan_test_clu WHERE a = 'Éva'");
            assertThat(plan.labels().texts(".plan-heading .strong")).contains("VindexLookup");
            plan.explainOnly("SELECT COUNT(DISTINCT id), COUNT(DISTINCT b) FROM plan_test_hash");
            plan.labels().await(".state-title", "Vitess refuses this statement");
        }
    }

    @Test
    void analyzesPastTheRowLimitWithTrueCounts() throws Exception {
        assumeTrue(vitess.capabilities().tracesPlans());
        String digits =
                "(SELECT 0 d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5 UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9)";
        String big = "SELECT h.id, p.d FROM plan_test_hash h, %1$s p, %1$s q, %1$s r, %1$s s, %1$s t".formatted(digits);
        try (SqlSession session = vitess.client().openSession(keyspace)) {
            for (String sql : List.of(big, big + " ORDER BY p.d", big + " UNION ALL SELECT id, b FROM plan_test_xx")) {
                PlanNode root = Plans.trace(session, sql, false).root();
                long rows = session.queryStreamed(sql).total();
                assertThat(rows).isGreaterThanOrEqualTo(300_000);
                assertThat(root.actuals().orElseThrow().rows()).as(sql).isEqualTo(rows);
                assertThat(root.routes()
                                .mapToLong(
                                        route -> route.actuals().orElseThrow().rows())
                                .sum())
                        .as(sql)
                        .isEqualTo(rows);
            }
        }
        try (PlanWindow plan = new PlanWindow(vitess, keyspace)) {
            plan.analyze(big);
            plan.labels().await(".plan-work", "300,000 rows.*");
        }
    }

    @Test
    void aWriteIsAnalyzedOnlyWithConsent() throws Exception {
        assumeTrue(vitess.capabilities().tracesPlans());
        String written = "SELECT id FROM plan_test_hash WHERE b = 5";
        try (PlanWindow plan = new PlanWindow(vitess, keyspace)) {
            plan.session().execute("BEGIN", 0);
            plan.analyze("UPDATE plan_test_hash SET b = 5 WHERE a = 4");
            plan.labels().await(".state-title", "This statement writes");
            assertThat(plan.session().query(written).rows()).isEmpty();
            plan.press("Run it and analyze");
            plan.labels().await(".plan-work", ".*1 query");
            assertThat(plan.session().query(written).rows()).hasSize(1);
        }
    }
}
