package org.shardscope.app.collation.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.shardscope.app.collation.Run.collate;

import org.junit.jupiter.api.Test;
import org.shardscope.app.collation.Run;

class CollateCommandTest {
    private static Run piped(String input, String... arguments) {
        return Run.withInput(input.getBytes(UTF_8), arguments);
    }

    private static void assertRefused(Run run, String... words) {
        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.err()).contains(words);
    }

    @Test
    void listsEachServersCollations() {
        assertThat(collate("list").out().lines()).hasSize(286).contains("utf8mb4_0900_ai_ci");
        assertThat(collate("list", "--server", "mariadb").out().lines())
                .contains("utf8mb4_uca1400_ai_ci")
                .doesNotContain("utf8mb4_0900_ai_ci");
    }

    @Test
    void comparesArgumentsAsTheyAre() {
        assertThat(collate("compare", "Maße", "Masse")).isEqualTo(new Run(0, "0\n", ""));
        assertThat(collate("compare", "--collation", "utf8mb4_general_ci", "Maße", "Masse"))
                .isEqualTo(new Run(0, "-1\n", ""));
        assertThat(collate("compare", "--collation=utf8mb4_bin", "a\\t", "a").out())
                .isEqualTo("1\n");
        assertThat(collate("compare", "--collation=utf8mb4_bin", "--escapes", "a\\t", "a")
                        .out())
                .isEqualTo("-1\n");
        assertThat(collate("compare", "--", "-h", "@b").out()).isEqualTo("-1\n");
        assertThat(collate("compare", "", "").out()).isEqualTo("0\n");
    }

    @Test
    void weighsEachLineWhateverItsEnding() {
        Run expected = new Run(0, "00410020\n\n0053\n0041\n0042\n", "");
        assertThat(piped("a \n\nß\na\nb\n", "weights", "--collation", "utf8mb4_general_ci"))
                .isEqualTo(expected);
        assertThat(piped("\uFEFFa \r\n\r\nß\r\na\rb", "weights", "--collation", "utf8mb4_general_ci"))
                .isEqualTo(expected);
    }

    @Test
    void sortsStably() {
        assertThat(piped("csak\nÁ\ncukor\na\nA\n", "sort", "--collation", "utf8mb4_hu_0900_ai_ci"))
                .isEqualTo(new Run(0, "Á\na\nA\ncukor\ncsak\n", ""));
        assertThat(piped("", "sort").out()).isEmpty();
    }

    @Test
    void saysWhenTheCharsetLacksACharacter() {
        Run run = piped("a\nő\n", "weights", "--collation", "latin1_bin");
        assertThat(run.out()).isEqualTo("61\n3F\n");
        assertThat(run.err()).contains("Line 2: latin1 cannot hold ő (U+0151)");
    }

    @Test
    void refusesWrongInputByName() {
        assertRefused(
                collate("compare", "--collation", "utf8mb4_genral_ci", "a", "b"), "Near names: utf8mb4_general_ci");
        assertRefused(collate("sort", "--collation", "utf8mb4_nopad_bin"), "though MariaDB has");
        assertRefused(collate("list", "--server", "oracle"), "mysql or mariadb");
        assertRefused(Run.withInput("a\nMaße\n".getBytes(ISO_8859_1), "sort"), "Line 2 is not UTF-8");
        assertRefused(collate("compare", "a"), "Missing required parameter");
        assertRefused(collate(), "Missing required subcommand");
        assertRefused(collate("audit", "--database", "d"), "--dir, --endpoints, --kube-context and --host");
        assertRefused(collate("audit", "--database", "d", "--password", "secret"), "Unknown option");
    }

    @Test
    void helpGivesTheExitCodes() {
        assertThat(collate("migration", "--help").out()).contains("--to", "SHARDSCOPE_PASSWORD", "Exit codes");
        assertThat(collate("compare", "--help").out()).contains("\\u{1F600}");
    }
}
