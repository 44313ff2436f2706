package org.shardscope.app.workbench.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import javafx.scene.control.ComboBox;
import javafx.scene.control.TextArea;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.SampleCluster;

@ExtendWith(SampleCluster.class)
class PlanPaneTest {
    private static final String JOIN =
            "SELECT /*vt+ PLANNER=left2right */ l.line_no, p.name FROM order_line l JOIN product p ON p.id = l.product_id"
                    + " WHERE l.customer_id = 4 ORDER BY l.line_no";
    private static final String INSERT = "INSERT INTO product VALUES (987654, 'Analyzed', 'test', 1)";

    private PlanWindow plan;

    @BeforeEach
    void open(ClusterConnection cluster) throws Exception {
        plan = new PlanWindow(cluster, "shop");
    }

    @AfterEach
    void close() {
        plan.close();
    }

    private List<String> inserted() throws Exception {
        return plan.session()
                .query("SELECT name FROM product WHERE id = 987654")
                .column(0);
    }

    @Test
    void drawsRoutesAsGraphTreeAndJson() {
        plan.explain(JOIN);
        assertThat(plan.labels().texts(".plan-reach"))
                .containsExactlyInAnyOrder("1 of 2 shards in shop:  80-", "Shards of shop chosen as it runs");
        assertThat(plan.labels().texts(".plan-gist")).contains("Vindex hash of 4");

        plan.press("#zoom-fit");
        List<String> fitted = plan.labels().texts("#zoom");
        plan.press("#zoom-in");
        assertThat(plan.labels().texts("#zoom")).isNotEqualTo(fitted);

        plan.press("#plan-tree-mode");
        plan.labels().await("#plan-tree .tree-table-cell", "Route EqualUnique");
        plan.press("#plan-json-mode");
        assertThat(plan.read(() -> plan.<TextArea>find("#plan-text").getText())).contains("\"OperatorType\": \"Join\"");
    }

    @Test
    void asksEachShardForItsOwnPlan() {
        plan.explain("SELECT name FROM customer WHERE name = 'x' ORDER BY name LIMIT 3");
        plan.select("customer");
        plan.press("#explain-on-shards");
        plan.labels().await("#shard-plans .table-cell", "80-");
        assertThat(plan.labels().texts("#shard-plans .table-cell")).contains("-80", "ref");
    }

    @Test
    void runsAJoinForTheValuesOfItsSecondRouteOnlyWhenAsked() {
        plan.explain(JOIN);
        plan.select("from product");
        plan.press("#explain-on-shards");
        plan.labels().await(".state-title", "This route has variables");
        plan.press("Run the query");
        plan.labels().await("#shard-plans .table-cell", "PRIMARY");
    }

    @Test
    void analysisCountsRowsAndMarksTheCostliest() throws Exception {
        long rows = plan.session().query(JOIN).total();
        plan.analyze(JOIN);
        plan.labels().await(".plan-work", rows + " rows · 1 query · .*s");
        plan.awaitAdvice();
        assertThat(plan.labels().texts(".plan-card .badge")).containsOnlyOnce("Costliest");
    }

    @Test
    void aWriteIsAnalyzedOnlyWithConsent() throws Exception {
        plan.session().execute("BEGIN", 0);
        plan.explain(INSERT);
        plan.analyze(INSERT);
        plan.labels().await(".state-title", "This statement writes");
        assertThat(inserted()).isEmpty();

        plan.press("Run it and analyze");
        plan.labels().await(".plan-work", ".*1 query.*");
        assertThat(inserted()).containsExactly("Analyzed");
    }

    @Test
    void aReadOnlyConnectionOffersNoConsent(ClusterConnection cluster, @TempDir Path folder) throws Exception {
        ClusterConnection production = Connections.production(cluster, folder);
        try (var _ = production.client();
                PlanWindow guarded = new PlanWindow(production, "shop")) {
            guarded.analyze(INSERT);
            guarded.labels().await(".state-detail", ".*read-only.*");
            assertThat(guarded.labels().texts(".state-view .button")).isEmpty();
        }
    }

    @Test
    void comparesPlannersAndTheirRows() {
        plan.explain("SELECT c.name, p.name FROM customer c JOIN product p ON p.id = c.id"
                + " JOIN orders o ON o.customer_id = c.id WHERE c.city = 'Boston' ORDER BY c.name");
        plan.press("#plan-planners-mode");
        plan.labels().await("#plan-differences", "\\d+ differences?, marked in amber");
        plan.press("#run-both");
        plan.labels().await("#row-verdict", "Both gave the same \\d+ rows?.*");

        plan.window()
                .robot()
                .interact(() -> plan.<ComboBox<String>>find("#right-planner").setValue("gen4"));
        plan.labels().await("#plan-differences", "The plans are the same");
    }

    @Test
    void neverRunsAWriteToComparePlanners() throws Exception {
        plan.explain(INSERT);
        plan.press("#plan-planners-mode");
        plan.labels().await("#plan-differences", "The plans are the same");
        plan.press("#run-both");
        plan.labels().await("#row-verdict", "Only a plain read is run twice.*");
        assertThat(inserted()).isEmpty();
    }

    @Test
    void findsARowByItsKeyAndThroughALookup() {
        plan.locate("shop.customer by id", "1");
        plan.labels().await("#locate-detail", ".*166b40b44aba4bd6. 1 row there has this value.");
        assertThat(plan.labels().texts("#locate-answer")).containsExactly("Shard -80");
        plan.press("Open a query for it");
        assertThat(plan.opened).containsExactly("shop: SELECT * FROM `customer` WHERE `id` = 1");

        plan.locate("shop.profile by username", "JÜRGEN1");
        plan.labels().await("#locate-detail", "The lookup table profile_username gives .*166b40b44aba4bd6. 1 row .*");
        plan.locate("shop.profile by username", "x' OR '1");
        plan.labels().await(".state-title", "The lookup table has no entry for this value");
        plan.locate("shop.customer by id", "1 OR 1");
        plan.labels().await(".state-detail", "id is a bigint.*");
    }

    @Test
    void onOneShardThePlanIsThatShardsAndNoOtherIsReached(ClusterConnection cluster) throws Exception {
        try (PlanWindow shard = new PlanWindow(cluster, "shop:80-")) {
            shard.explain("SELECT COUNT(*) FROM customer");
            assertThat(shard.labels().texts(".plan-reach")).containsExactly("1 of 2 shards in shop:  80-");
            shard.analyze("SELECT COUNT(*) FROM customer");
            shard.labels().await(".state-detail", ".*on a target that names shards.*");
        }
    }

    @Test
    void saysWhyThereIsNoPlan() {
        plan.explainOnly("DROP TABLE customer");
        plan.labels().await(".state-detail", "Only SELECT.*");
        plan.explainOnly("SELECT * FROM nowhere");
        plan.labels().await(".state-detail", ".*nowhere.*");
    }
}
