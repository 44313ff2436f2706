package org.shardscope.app.schema.diagram;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import javafx.geometry.Bounds;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.shape.Polyline;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.shardscope.app.admin.AdminDriver;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.LayoutFaults;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.app.testing.ScreenWindow;
import org.shardscope.app.ui.picture.Png;
import org.shardscope.app.ui.picture.ZoomView;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.schema.SchemaScript;
import org.shardscope.engine.sql.Dialect;

class DiagramTest {
    private static KeyspaceMap map(String schema, String rules) {
        String vschema = """
                {"sharded": true, "tables": {%s}, "vindexes": {"h": {"type": "xxhash"}, "other": {"type": "hash"},
                 "by_email": {"type": "lookup_unique", "params": {"table": "ks.email_lookup", "from": "email", "to": "keyspace_id"}}}}""".formatted(rules);
        return new KeyspaceMap(
                SchemaScript.of(schema, Dialect.MYSQL).tables(),
                VSchema.parse(vschema).toProto(),
                "ks");
    }

    private static String by(String table, String column, String vindex) {
        return "\"%s\": {\"column_vindexes\": [{\"column\": \"%s\", \"name\": \"%s\"}]}"
                .formatted(table, column, vindex);
    }

    @Test
    void tablesAreGroupedByTheKeyThatKeepsThemTogether() {
        KeyspaceMap map = map(
                """
                CREATE TABLE customer (id INT PRIMARY KEY, email TEXT, country_id INT, referrer INT, FOREIGN KEY (referrer) REFERENCES customer (id));
                CREATE TABLE orders (id INT PRIMARY KEY, customer_id INT);
                CREATE TABLE line (order_id INT, customer_id INT, product_id INT);
                CREATE TABLE review (customer_id INT);
                CREATE TABLE product (id INT PRIMARY KEY);
                CREATE TABLE countries (id INT PRIMARY KEY);
                CREATE TABLE email_lookup (email TEXT, keyspace_id BLOB);
                CREATE TABLE forgotten (id INT);""",
                String.join(
                        ",",
                        by("customer", "id", "h").replace("}]", "}, {\"column\": \"email\", \"name\": \"by_email\"}]"),
                        by("orders", "customer_id", "h"),
                        by("line", "customer_id", "h"),
                        by("review", "customer_id", "other"),
                        by("product", "id", "h"),
                        by("email_lookup", "email", "h"),
                        "\"countries\": {\"type\": \"reference\"}"));

        assertThat(map.groups(map.around("")))
                .extracting(group -> group.title() + " " + group.tables())
                .containsExactlyInAnyOrder(
                        "Together by customer_id (xxhash) [customer, orders, line]",
                        "Each by its own key [product, review]",
                        "On every shard [countries]",
                        "Lookups [email_lookup]",
                        "Not in the VSchema [forgotten]");
        assertThat(map.relations())
                .extracting(relation -> relation.table() + " " + relation.parent() + " " + relation.reach())
                .containsExactlyInAnyOrder(
                        "customer email_lookup LOOKUP",
                        "customer customer CROSSING",
                        "customer countries LOCAL",
                        "orders customer LOCAL",
                        "line orders LOCAL",
                        "line customer LOCAL",
                        "line product CROSSING",
                        "review customer CROSSING");
        assertThat(map.around("PROD")).containsExactly("line", "product");
    }

    @Test
    @ExtendWith(SampleCluster.class)
    void aHundredTablesAreDrawnWithNoLineOrCardOverACard(ClusterConnection anyConnection) throws Exception {
        List<String> roots = List.of("customer", "merchant", "warehouse", "product", "campaign", "ticket", "invoice");
        List<String> parts = List.of(
                "address", "note", "event", "setting", "payment", "message", "audit", "tag", "file", "contact",
                "score");
        StringBuilder schema = new StringBuilder();
        List<String> rules = new ArrayList<>();
        Random random = new Random(1);
        for (int i = 0; i < 100; i++) {
            String root = roots.get(i < roots.size() ? i : Math.min(random.nextInt(7), random.nextInt(7)));
            String table = i < roots.size() ? root : root + "_" + parts.get(i % parts.size()) + i;
            String other = roots.get(random.nextInt(7));
            schema.append("CREATE TABLE %s (id BIGINT PRIMARY KEY, %s%s made DATETIME, body TEXT);"
                    .formatted(
                            table,
                            table.equals(root) ? "" : root + "_id BIGINT,",
                            other.equals(root) || i % 4 > 0 ? "" : other + "_id BIGINT,"));
            rules.add(by(table, table.equals(root) ? "id" : root + "_id", "h"));
        }
        KeyspaceMap map = map(schema.toString(), String.join(",", rules));
        try (ScreenWindow window = new ScreenWindow(anyConnection, _ -> {
            ZoomView view = new ZoomView(new DiagramView(map, map.around("")), "diagram", 0);
            return () -> view;
        })) {
            Scene scene = window.stage().getScene();
            assertThat(LayoutFaults.in(scene)).isEmpty();
            LayoutFaults.photograph(scene, "a hundred tables");
            List<Bounds> cards = scene.getRoot().lookupAll(".table-card").stream()
                    .map(Node::getBoundsInParent)
                    .toList();
            assertThat(cards)
                    .hasSize(100)
                    .allMatch(card -> cards.stream().filter(card::intersects).count() == 1);
            Set<Node> lines = scene.getRoot().lookupAll(".diagram > .relation > Polyline");
            assertThat(lines).hasSameSizeAs(map.relations());
            for (Node line : lines) {
                List<Double> at = ((Polyline) line).getPoints();
                for (int i = 2; i + 5 < at.size(); i += 2) {
                    Bounds stretch =
                            new Polyline(at.get(i), at.get(i + 1), at.get(i + 2), at.get(i + 3)).getLayoutBounds();
                    assertThat(cards.stream().noneMatch(stretch::intersects))
                            .as("%s", at)
                            .isTrue();
                }
            }
            if (System.getProperty("screenshots") instanceof String folder) {
                Png.write(
                        AdminDriver.onFx(() -> scene.lookup(".diagram").snapshot(null, null)),
                        Path.of(folder, "hundred-diagram.png"));
            }
        }
    }
}
