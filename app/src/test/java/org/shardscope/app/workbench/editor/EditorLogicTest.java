package org.shardscope.app.workbench.editor;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import javafx.scene.control.IndexRange;
import org.fxmisc.richtext.model.StyleSpans;
import org.junit.jupiter.api.Test;
import org.shardscope.app.sqltext.Secrets;
import org.shardscope.app.ui.syntax.Highlighter;
import org.shardscope.app.workbench.schema.SchemaSource;
import org.shardscope.app.workbench.schema.TableDetails;
import org.shardscope.client.schema.SchemaInspector.Listed;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Script;

class EditorLogicTest {
    private static final SchemaSource SCHEMA = new SchemaSource() {
        private final Map<String, List<String>> columns = Map.of(
                "customer",
                List.of("id", "name", "order"),
                "orders",
                List.of("id", "customer_id"),
                "note",
                List.of("body"));

        @Override
        public List<String> keyspaces() {
            return List.of("shop", "other");
        }

        @Override
        public List<Listed> tables(String keyspace) {
            return (keyspace.equals("shop") ? Stream.of("customer", "orders") : Stream.of("note"))
                    .map(name -> new Listed(name, false))
                    .toList();
        }

        @Override
        public TableDetails details(String keyspace, String table) {
            return new TableDetails(
                    new TableStructure(
                            table,
                            0,
                            columns.get(table).stream()
                                    .map(name -> new TableStructure.Column(
                                            name, "int", "int", 0, "", true, false, false, Optional.empty()))
                                    .toList(),
                            List.of()),
                    List.of());
        }
    };

    private static List<String> complete(String marked) {
        return new Completer(SCHEMA, "shop")
                .at(marked.replace("|", ""), marked.indexOf('|'), Dialect.MYSQL).list().stream()
                        .map(Completer.Suggestion::text)
                        .toList();
    }

    @Test
    void completesColumnsThroughAliases() {
        assertThat(complete("SELECT o.| FROM customer c JOIN orders AS o ON")).containsExactly("id", "customer_id");
        assertThat(complete("SELECT * FROM orders o, customer c WHERE c.o|")).containsExactly("`order`");
        assertThat(complete("SELECT * FROM customer c; SELECT c.| FROM other.note c"))
                .containsExactly("body");
        assertThat(complete("UPDATE orders SET id|")).containsExactly("id", "customer_id");
        assertThat(complete("INSERT INTO customer (id, na|")).containsExactly("name");
        assertThat(complete("SELECT shop.orders.cu|")).containsExactly("customer_id");
    }

    @Test
    void aListThatIsBehindTheTypingGivesWhatFits() {
        List<Completer.Suggestion> list = new Completer(SCHEMA, "shop")
                .at("SELECT c. FROM customer c", 9, Dialect.MYSQL)
                .list();
        assertThat(Completer.fitting(list.getFirst(), list, "na"))
                .map(Completer.Suggestion::text)
                .contains("name");
        assertThat(Completer.fitting(list.getLast(), list, "")).contains(list.getLast());
        assertThat(Completer.fitting(list.getFirst(), list, "zz")).isEmpty();
    }

    @Test
    void completesTablesKeyspacesAndKeywords() {
        assertThat(complete("SELECT id FROM |")).containsExactly("customer", "orders", "shop", "other");
        assertThat(complete("SELECT 1 FROM customer c, or|")).containsExactly("orders");
        assertThat(complete("SELECT 1 FROM other.|")).containsExactly("note");
        assertThat(complete("USE s|")).containsExactly("shop");
        assertThat(complete("sel|")).containsExactly("SELECT");
        assertThat(complete("SELECT 'na|' FROM customer")).isEmpty();
        assertThat(complete("SELECT 1 FROM customer -- na|")).isEmpty();
    }

    @Test
    void anyTextIsHighlightedCompletedAndSearchedForSecrets() {
        SplittableRandom random = new SplittableRandom(1);
        List<String> bits = List.of(
                "'",
                "\"",
                "`",
                "\\",
                "/*",
                "*/",
                "!",
                "-- ",
                "#",
                ";",
                "\n",
                " ",
                "a",
                "1",
                ".",
                ",",
                "from ",
                "delimiter ",
                "set password ",
                "=",
                "\uFEFF");
        for (int i = 0; i < 3000; i++) {
            String text = random.ints(random.nextInt(10), 0, bits.size())
                    .mapToObj(bits::get)
                    .collect(joining());
            int from = random.nextInt(text.length() + 1);
            assertThat(Highlighter.spans(
                                    text,
                                    Script.locate(text, Dialect.MYSQL, ";"),
                                    Dialect.MYSQL,
                                    new IndexRange(from, text.length()))
                            .length())
                    .as("%s", text)
                    .isEqualTo(text.length() - from);
            assertThat(text.substring(0, from))
                    .endsWith(new Completer(SCHEMA, "shop")
                            .at(text, from, Dialect.MYSQL)
                            .typed());
            assertThat(Secrets.hideAllThatMayBeSecret(text)).isNotNull();
        }
    }

    @Test
    void coloursTokensByTheEnginesLexer() {
        String text = "SELECT f(1), 'a' -- b\nFROM t;";
        StyleSpans<Collection<String>> spans = Highlighter.spans(
                text, Script.locate(text, Dialect.MYSQL, ";"), Dialect.MYSQL, new IndexRange(0, text.length()));
        assertThat(spans.styleStream().flatMap(Collection::stream))
                .containsExactly(
                        "sql-keyword", "sql-function", "sql-number", "sql-string", "sql-comment", "sql-keyword");
    }

    @Test
    void coloursADelimiterLineButNotOneInAComment() {
        String text = "/*\ndelimiter x\n*/\nDELIMITER //\n";
        StyleSpans<Collection<String>> spans = Highlighter.spans(
                text, Script.locate(text, Dialect.MYSQL, ";"), Dialect.MYSQL, new IndexRange(0, text.length()));
        assertThat(spans.stream().filter(span -> span.getStyle().contains("sql-keyword")))
                .extracting(span -> span.getLength())
                .containsExactly("DELIMITER //".length());
    }
}
