package org.shardscope.app.workbench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.TreeView;
import javafx.scene.input.ContextMenuEvent;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.stage.Window;
import org.fxmisc.richtext.CodeArea;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.actions.AuditEntry;
import org.shardscope.app.actions.AuditLog;
import org.shardscope.app.admin.AdminDriver;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.LayoutFaults;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Question;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.Proposal;
import org.shardscope.app.workbench.api.SqlOpener;
import org.shardscope.app.workbench.store.SavedTab;
import org.shardscope.app.workbench.store.SavedTabs;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;

/** Drives the Workbench on the local cluster. */
@ExtendWith(SampleCluster.class)
class WorkbenchWindowTest {
    private ClusterConnection connection;
    private Bench bench;

    @TempDir
    private Path folder;

    @BeforeEach
    void open(ClusterConnection cluster) throws TimeoutException {
        connection = Bench.like(cluster, folder.resolve("data"));
        bench = new Bench(connection);
    }

    @AfterEach
    void close() {
        bench.close();
    }

    private String direct(String target, String sql) throws SqlFailure {
        try (SqlSession session = connection.client().openSession(target)) {
            return session.query(sql).column(0).getFirst();
        }
    }

    @Test
    void runsTheStatementTheSelectionOrTheScriptAndUnderlinesAnError() {
        bench.type("SELECT 'first';\nSELECT name, email, '' FROM customer WHERE id = 15;\nSELECT 'third';");
        Bench.act(() -> bench.editor().moveTo(1, 3));
        bench.push("Shortcut+Enter");
        assertThat(bench.row(0)).containsExactly("Sam McDonald", "∅", "");

        bench.said();
        Bench.act(() -> bench.editor().selectRange(1, 0, 2, 14));
        bench.press("#run");
        assertThat(bench.said()).endsWith("2 of 2 statements done");
        assertThat(bench.row(0)).containsExactly("third");
        assertThat(bench.labels.texts("#result .tab-label"))
                .containsExactlyInAnyOrder("Result 1", "Result 2", "Messages", "Plan");

        assertThat(bench.run("SELECT 1;\nSELECT id, nothing FROM customer;\nSELECT 3"))
                .contains("statement 2 of 3: 1 ran before it");
        assertThat(bench.underlined()).isEqualTo("nothing");
        assertThat(bench.run("SELECT id,\nFROM customer")).startsWith("Error 1064");
        assertThat(bench.underlined()).isEqualTo("FROM");

        bench.type("SELECT * FROM customer");
        bench.push("Shortcut+E");
        bench.labels.await("#plan .label", ".*Scatter.*");
    }

    @Test
    void completesFindsAndRemembers() {
        bench.type("SELECT  FROM orders o LIMIT 1");
        Bench.act(() -> bench.editor().moveTo(7));
        bench.robot.write("o.pl");
        AtomicLong askAgain = new AtomicLong(System.nanoTime() + TimeUnit.SECONDS.toNanos(10));
        // The list closes whenever the window's focus changes, so it is asked for again until it has been used.
        bench.await("the completed name", () -> {
            boolean offered = bench.robot.lookup("#completions .suggestion").queryAllAs(Label.class).stream()
                    .anyMatch(name -> name.getText().equals("placed_at"));
            if (offered) {
                bench.editor()
                        .fireEvent(new KeyEvent(KeyEvent.KEY_PRESSED, "", "", KeyCode.TAB, false, false, false, false));
            } else if (System.nanoTime() > askAgain.get()) {
                askAgain.set(System.nanoTime() + TimeUnit.SECONDS.toNanos(10));
                bench.editor()
                        .fireEvent(
                                new KeyEvent(KeyEvent.KEY_PRESSED, "", "", KeyCode.SPACE, false, true, false, false));
            }
            return offered;
        });
        assertThat(bench.text()).isEqualTo("SELECT o.placed_at FROM orders o LIMIT 1");

        bench.command("find replace");
        bench.fill("#find", "PLACED_AT");
        bench.fill("#replacement", "status");
        bench.press("#replace-all");
        bench.press("#run");
        assertThat(bench.said()).startsWith("1 row");
        bench.run("CREATE USER me IDENTIFIED BY 'hunter2'");

        bench.push("Ctrl+H");
        bench.labels.await("#history .label", "CREATE USER me IDENTIFIED BY <hidden>");
        bench.fill("#history-search", "orders STATUS");
        bench.await(
                "one entry",
                () -> bench.node("#history", ListView.class).getItems().size() == 1);
        bench.push("Enter", "Enter");
        bench.labels.await("#tabs .tab-label", "Query 2");
        assertThat(bench.text()).isEqualTo("SELECT o.status FROM orders o LIMIT 1\n");
    }

    @Test
    void theTreeShowsWhatATableIsMadeOf() {
        assertThat(bench.describe("shop", "profile", "username"))
                .contains("generated varchar(30), stored as nullif(extractvalue(");
        assertThat(bench.describe("shop", "orders", "Indexes", "PRIMARY")).contains("unique on customer_id, id");
        assertThat(bench.unfold("shop", "orders", "Vindexes")
                        .getChildren()
                        .getFirst()
                        .getValue())
                .asString()
                .contains("on customer_id", "primary");

        bench.push("Shortcut+P");
        bench.fill("#schema-filter", "PRODU");
        bench.await("one table", () -> bench.node("#schema", TreeView.class).getExpandedItemCount() == 2);
        bench.push("Enter", "Enter");
        bench.labels.await("#result-summary", "\\d+ rows .*");
        bench.press("#open-as-sql");
        assertThat(bench.text()).isEqualTo("SELECT *\nFROM product\nORDER BY `id`\nLIMIT 500;\n");
    }

    @Test
    void thePickerSetsTheTargetAndFollowsUse() throws SqlFailure {
        bench.choose("#shard", "-80");
        assertThat(bench.value("SELECT COUNT(*) FROM customer"))
                .isEqualTo(direct("shop:-80", "SELECT COUNT(*) FROM customer"))
                .isNotEqualTo(direct("shop", "SELECT COUNT(*) FROM customer"));
        bench.choose("#tablet-type", "replica");
        assertThat(bench.run("UPDATE customer SET city = city WHERE id = 0")).startsWith("Error 1290");
        bench.run("USE shop");
        assertThat(List.of(bench.chosen("#keyspace"), bench.chosen("#shard"), bench.chosen("#tablet-type")))
                .containsExactly("shop", "All shards", "primary");
    }

    @Test
    void aTransactionIsShownAndItsLossCannotBeMissed() throws SqlFailure {
        String city = direct("shop", "SELECT city FROM customer WHERE id = 1");
        String change = "UPDATE customer SET city = 'Elsewhere' WHERE id = 1";
        bench.press("#begin");
        bench.labels.await("#transaction", "Transaction open");
        assertThat(bench.run(change)).contains("1 row affected");
        assertThat(Bench.fx(bench.window.screen()::unsavedWork))
                .get()
                .asString()
                .contains("open transaction");
        bench.press("#roll-back");
        bench.labels.await("#transaction", "No transaction");

        String id = bench.value("USE `shop@primary`; BEGIN; " + change + "; SELECT CONNECTION_ID()");
        try (SqlSession other = connection.client().openSession("")) {
            other.execute("KILL " + id, 0);
            Bench.eventually(
                    "it gone", () -> !other.query("SHOW PROCESSLIST").column(0).contains(id));
        }
        assertThat(bench.run(change + "; COMMIT"))
                .contains("The open transaction was lost", "reconnects to shop@primary");
        bench.labels.await("#transaction", "Transaction lost");
        assertThat(bench.run(change)).startsWith("Not run");
        assertThat(bench.run("COMMIT")).startsWith("Not run");
        bench.press("#roll-back");
        bench.labels.await("#transaction", "No transaction");
        assertThat(bench.value("SELECT city FROM customer WHERE id = 1")).isEqualTo(city);
    }

    @Test
    void aQueryCanNameItsConnections() throws SqlFailure {
        String shop = SqlSession.quoteName(connection.name()) + ".shop.";
        assertThat(bench.value("SELECT COUNT(*) FROM " + shop + "customer c JOIN " + shop
                        + "orders o ON o.customer_id = c.id WHERE c.id < 50"))
                .isEqualTo(direct("shop", "SELECT COUNT(*) FROM orders WHERE customer_id < 50"));
        bench.labels.await("#messages .state-detail", ".*Not one snapshot.*");
    }

    @Test
    void cancelStopsTheQueryOnTheShards() throws SqlFailure {
        String running =
                "SELECT COUNT(*) FROM information_schema.processlist WHERE info LIKE CONCAT('%sleep(', '777)%')";
        Callable<Integer> onShards =
                () -> Integer.parseInt(direct("shop:-80", running)) + Integer.parseInt(direct("shop:80-", running));
        bench.start("SELECT id FROM customer WHERE SLEEP(777) = id; SELECT 'never'");
        Bench.eventually("it on a shard", () -> onShards.call() > 0);
        bench.push("Esc");
        assertThat(bench.said()).contains("0 of 2 statements done");
        Bench.eventually("it gone from the shards", () -> onShards.call() == 0);
        assertThat(bench.value("SELECT 'again'")).isEqualTo("again");
    }

    @Test
    void tabsAndFilesLoseNothing() throws Exception {
        Path file = Files.writeString(folder.resolve("report.sql"), "\uFEFF-- é\r\nSELECT 1;\r\n");
        bench.dialogs.choose(file);
        bench.push("Shortcut+O");
        bench.labels.await("#tabs .tab-label", "report.sql");
        bench.type(bench.text() + "SELECT 2;\n");
        bench.push("Shortcut+W");
        bench.await("the question", () -> bench.dialogs.questions().size() == 1);
        bench.labels.await("#tabs .tab-label", "report.sql \\*");
        bench.push("Shortcut+S");
        bench.labels.await("#tabs .tab-label", "report.sql");
        assertThat(Files.readString(file)).isEqualTo("\uFEFF-- é\r\nSELECT 1;\r\nSELECT 2;\r\n");

        Bench.act(() -> ((SqlOpener) bench.window.screen()).open("SELECT", "shop:80-@replica"));
        bench.type("SELECT 'typed just before a crash'");
        // The first window is never told to close, so only what it wrote unasked can come back.
        Bench.eventually("the text on disk", () -> {
            List<SavedTab> drafts =
                    new SavedTabs(folder.resolve("data/workbench/tabs")).read().drafts();
            return drafts.size() == 3
                    && drafts.getLast().text().contains("crash")
                    && drafts.get(1).text().contains("SELECT 2")
                    && drafts.get(1).file().holds(drafts.get(1).text());
        });
        try (Bench next = new Bench(connection)) {
            assertThat(next.text()).isEqualTo("SELECT 'typed just before a crash'");
            assertThat(next.chosen("#shard") + "@" + next.chosen("#tablet-type"))
                    .isEqualTo("80-@replica");
            assertThat(next.labels.texts("#tabs .tab-label"))
                    .containsExactlyInAnyOrder("Query 1", "report.sql", "Query 2");
        }
    }

    @Test
    void productionRefusesWritesUntilUnlockedAndThenAsks() throws Exception {
        ClusterConnection production = Connections.production(connection, folder.resolve("production"));
        String lines = direct("shop", "SELECT COUNT(*) FROM order_line");
        try (ClusterClient _ = production.client();
                Bench locked = new Bench(production)) {
            assertThat(locked.run("VEXPLAIN TRACE DELETE FROM order_line"))
                    .startsWith("Not run")
                    .contains("read-only", "VEXPLAIN TRACE runs its statement");
            assertThat(locked.value("SELECT COUNT(*) FROM order_line")).isEqualTo(lines);

            Bench.act(() -> production.setReadOnly(false));
            assertThat(locked.run("BEGIN; DELETE FROM order_line; USE `shop:-80`; TRUNCATE order_line"))
                    .contains("You chose not to run it.", "0 of 4");
            assertThat(locked.dialogs.questions())
                    .singleElement()
                    .extracting(Question::detail)
                    .asString()
                    .contains("has no WHERE. Target: shop\n", "TRUNCATE cannot be rolled back. Target: shop:-80");
            locked.dialogs.answer(true);
            assertThat(locked.run("BEGIN; DELETE FROM order_line")).contains("2 of 2");
            assertThat(locked.dialogs.questions()).hasSize(2);

            Bench.act(() -> production.setReadOnly(true));
            assertThat(locked.run("COMMIT")).contains("began before the connection became read-only");
            locked.press("#roll-back");
            assertThat(locked.value("SELECT COUNT(*) FROM order_line")).isEqualTo(lines);

            Bench.act(() -> production.setReadOnly(false));
            locked.run("/* Ann's job */ UPDATE customer SET city = 'hunter2' WHERE id = 987654");
            locked.run("INSERT INTO customer (id, hunter) VALUES (987654, 'hunter2')");
            assertThat(AuditLog.of(production).read().entries().reversed())
                    .extracting(entry -> entry.title() + ": " + entry.consequence() + ": "
                            + entry.outcome().orElseThrow().message())
                    .containsExactly(
                            "Run DELETE on shop: DELETE FROM order_line: " + Words.count(Long.parseLong(lines), "row")
                                    + " affected.",
                            "Run COMMIT on shop: COMMIT: This transaction began before the connection became read-only. Roll it back, or allow changes again.",
                            "Run ROLLBACK on shop: ROLLBACK: 0 rows affected.",
                            "Run UPDATE on shop: UPDATE customer SET city = ? WHERE id = ?: 0 rows affected.",
                            "Run INSERT on shop: INSERT INTO customer (id, hunter) VALUES (?, ?): Error 1054.");
        }
    }

    @Test
    void productionAsksBeforeADirectAlterAndOffersToRunItOnline() throws Exception {
        ClusterConnection production = Connections.production(connection, folder.resolve("production"));
        production.setReadOnly(false);
        try (ClusterClient _ = production.client();
                Bench open = new Bench(production)) {
            String alter = "ALTER TABLE product COMMENT 'changed online'";
            open.start(alter);
            open.await("the offer", () -> !open.dialogs.forms().isEmpty());
            Bench.act(open.dialogs.forms().getLast()::dismiss);
            assertThat(open.said()).contains("You chose not to run it.");

            assertThat(open.run(alter + "; SELECT 1")).contains("You chose not to run it.");
            assertThat(open.dialogs.questions().getLast().detail())
                    .contains("may block writes", "run its statement alone");

            String id = open.runOnline(alter);
            assertThat(open.value("SELECT @@ddl_strategy")).isEqualTo("direct");
            try (SqlSession session = connection.client().openSession("shop")) {
                Bench.eventually(
                        "it complete",
                        () -> session.query("SHOW VITESS_MIGRATIONS LIKE '" + id + "'").rows().stream()
                                .allMatch(row -> row.contains("complete")));
                assertThat(session.query("SHOW CREATE TABLE product").column(1).getFirst())
                        .contains("changed online");
                session.execute("ALTER TABLE product COMMENT ''", 0);
            }
            assertThat(AuditLog.of(production).read().entries())
                    .singleElement()
                    .extracting(AuditEntry::title)
                    .isEqualTo("Run ALTER online on shop");
        }
    }

    @Test
    void everyTypeSurvivesEditing() throws Exception {
        try (GridChecks checks = new GridChecks(bench, connection, "shop")) {
            checks.everyTypeSurvives(folder);
        }
    }

    @Test
    void anEditOverwritesNoChange() throws Exception {
        try (GridChecks checks = new GridChecks(bench, connection, "shop")) {
            checks.noChangeIsOverwritten();
        }
    }

    @Test
    void pagesMissNoRowAndResultsSortByCollation() throws Exception {
        try (GridChecks checks = new GridChecks(bench, connection, "shop")) {
            checks.pagesMissNoRow();
        }
    }

    @Test
    void foreignKeysLeadBothWays() throws Exception {
        try (GridChecks checks = new GridChecks(bench, connection, "shop")) {
            checks.foreignKeysLeadBothWays();
        }
    }

    @Test
    void formattingKeepsTheCaretInItsStatementAndOneUndoTakesItBack() {
        String typed = "select id from customer where id=1;   select id from customer where id=2;";
        bench.type(typed);
        CodeArea editor = AdminDriver.onFx(() -> bench.node("#sql", CodeArea.class));
        Bench.act(() -> editor.moveTo(typed.lastIndexOf("select")));

        bench.command("format");
        bench.await("formatted", () -> editor.getText().endsWith("id = 1;\nSELECT id\nFROM customer\nWHERE id = 2;"));
        bench.await(
                "the caret", () -> editor.getCaretPosition() == editor.getText().lastIndexOf("SELECT"));
        Bench.act(editor::undo);
        assertThat(bench.text()).isEqualTo(typed);
    }

    @Test
    void editsOnProductionAreRefusedUntilUnlockedAndThenAudited() throws Exception {
        ClusterConnection production = Connections.production(connection, folder.resolve("production"));
        String city = direct("shop", "SELECT city FROM customer WHERE id = 2");
        try (ClusterClient _ = production.client();
                Bench locked = new Bench(production)) {
            GridUser user = new GridUser(locked);
            user.query("SELECT id, city FROM customer WHERE id = 2");
            user.type(0, 1, "hunter2");
            assertThat(user.problem()).contains("read-only");
            Bench.act(() -> production.setReadOnly(false));
            for (String value : List.of("hunter2", city)) {
                user.type(0, 1, value);
                user.commit();
                assertThat(direct("shop", "SELECT city FROM customer WHERE id = 2"))
                        .isEqualTo(value);
            }
            assertThat(locked.dialogs.questions().getLast().typedName()).contains("Orders");
            assertThat(AuditLog.of(production).read().entries().reversed().subList(0, 2))
                    .extracting(AuditEntry::consequence)
                    .containsExactly("UPDATE shop.customer SET city = ? WHERE id = ?", "COMMIT");
            locked.choose("#shard", "-80");
            assertThat(user.whyNot("SELECT * FROM customer LIMIT 1")).contains("Choose “All shards”");
        }
    }

    @Test
    void nothingIsCutWhileRowsAreBrowsedAndEdited() {
        Scene scene = bench.window.stage().getScene();
        Bench.act(() -> Look.apply(scene, Boolean.getBoolean("dark")));
        BiConsumer<Scene, String> check = (shown, name) -> {
            bench.labels.settle();
            LayoutFaults.photograph(shown, name);
            assertThat(LayoutFaults.in(shown)).as(name).isEmpty();
        };
        Supplier<Scene> dialog =
                () -> Bench.fx(() -> Window.getWindows().getLast().getScene());
        GridUser user = new GridUser(bench);
        user.browse("shop", "customer");
        user.after(() -> user.clickHeader("name"));
        user.type(1, 1, "Changed Name");
        user.goTo(3, 0);
        bench.push("Delete");
        user.goTo(5, 2);
        bench.push("F2");
        bench.await("the cell's editor", () -> bench.node("#cell-editor", Node.class) != null);
        check.accept(scene, "editing");
        bench.push("Esc", "Shortcut+I");
        user.type(500, 0, "x");
        check.accept(scene, "adding");
        bench.push("Esc", "Tab");
        assertThat(Bench.fx(scene::getFocusOwner).getId()).isEqualTo("result-grid");
        Bench.act(() -> scene.getFocusOwner()
                .fireEvent(new ContextMenuEvent(ContextMenuEvent.CONTEXT_MENU_REQUESTED, 0, 0, 300, 100, true, null)));
        assertThat(Bench.fx(dialog.get()::getHeight)).isLessThan(550);
        check.accept(dialog.get(), "menu");
        Bench.act(dialog.get().getWindow()::hide);
        bench.push("Shortcut+R", "Enter");
        bench.press("#edit-value");
        bench.await("the viewer's editor", () -> bench.node("#apply-value", Node.class) != null);
        check.accept(scene, "one-row");
        bench.push("Esc", "Shortcut+R");
        bench.press("#discard-changes");
        user.filter("id = 42");
        bench.labels.await("#filter-reach", "One shard.*");
        bench.row(0);
        check.accept(scene, "filtered");
        Proposal filter = user.form(() -> bench.press("#filter-by-column"));
        check.accept(dialog.get(), "filter-form");
        user.after(() -> user.answer(filter, "42"));

        bench.push("Ctrl+Shift+Tab");
        Proposal values =
                user.form(() -> bench.start("SELECT * FROM customer WHERE country = :country AND id > ? LIMIT 40"));
        check.accept(dialog.get(), "parameters");
        user.after(() -> user.answer(values, "DE", "10"));
        user.answer(user.form(() -> bench.push("Shortcut+B")), "Customers by country");
        bench.labels.await("#saved-queries .label", "Customers by country");
        user.goTo(0, 0);
        bench.push("Shortcut+F");
        bench.fill("#result-search", "mu");
        user.firstColumn();
        check.accept(scene, "searching");
    }
}
