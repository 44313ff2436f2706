package org.shardscope.app.workbench.editor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class SqlStatementTest {
    private static List<String> split(String script) {
        return SqlStatement.split(script).stream().map(SqlStatement::sql).toList();
    }

    /** The bar stands for the caret. */
    private static String atCaret(String marked) {
        String script = marked.replace("|", "");
        return SqlStatement.at(script, SqlStatement.split(script), marked.indexOf('|'))
                .map(SqlStatement::sql)
                .orElse("");
    }

    @Test
    void semicolonsInQuotesAndCommentsEndNothing() {
        String tricky = "SELECT ';', 'it''s;', 'a\\';', \";\", `a\\`, `;` /* ; */ # ;\n -- ;\n, 1--1";
        assertThat(split(tricky + "; SELECT 2")).containsExactly(tricky, "SELECT 2");
    }

    @Test
    void commentsAloneAreNoStatementButVersionCommentsAre() {
        assertThat(split(";; -- a\n/* b */; /*!40101 SET x=1 */;")).containsExactly("/*!40101 SET x=1 */");
    }

    @Test
    void pastedTextMayHaveABomAndCrlf() {
        assertThat(split("\uFEFFSELECT 1; -- one\r\nSELECT 2;\r\n")).containsExactly("SELECT 1", "SELECT 2");
    }

    @Test
    void theCaretNeverPicksTheNextStatementFromTheLineOfThePrevious() {
        assertThat(atCaret("SELECT 1;|DELETE")).isEqualTo("SELECT 1");
        assertThat(atCaret("SELECT 1; -- note|\nDELETE")).isEqualTo("SELECT 1");
        assertThat(atCaret("SELECT 1;\n|\nDELETE")).isEqualTo("SELECT 1");
        assertThat(atCaret("DELETE;\n|  SELECT 2")).isEqualTo("SELECT 2");
        assertThat(atCaret("DELETE;\n-- ab|out\nSELECT 2")).isEqualTo("-- about\nSELECT 2");
        assertThat(atCaret("-- nothing|")).isEmpty();
    }

    @Test
    void readsTheTargetOfUse() {
        assertThat(SqlStatement.split("use `shop:-80`; USE shop@replica; SELECT 1").stream()
                        .flatMap(statement -> statement.usedTarget().stream()))
                .containsExactly("shop:-80", "shop@replica");
    }

    @Test
    void highlightsAnyTextToItsEnd() {
        SplittableRandom random = new SplittableRandom(1);
        String alphabet = "'\"`\\/*-#;!\n a1.";
        for (int i = 0; i < 2000; i++) {
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(12), 0, alphabet.length()).forEach(index -> text.append(alphabet.charAt(index)));
            assertThat(Highlighter.spans(text.toString()).length())
                    .as("%s", text)
                    .isEqualTo(text.length());
        }
    }
}
